/* The inputs and the expected pictures of scene, gpu_bound, small_passes and ui. Their shaders compute whole numbers,
 * and no edge or depth crossing lies on a pixel's centre, so every driver must give the same bytes. */
#ifndef BENCH_SCENES_H
#define BENCH_SCENES_H

#include "harness/inputs.h"

enum { SCENE_SIDE = 512, MATERIAL_RUN = 20, MATERIALS = OBJECTS / MATERIAL_RUN, POST_PASSES = 4 };
enum { HEAVY_SIDE = 1024, HEAVY_BYTES = HEAVY_SIDE * HEAVY_SIDE * 4 };
enum { SMALL_SIDE = 16, SMALL_BYTES = SMALL_SIDE * SMALL_SIDE * 4 };
enum { GLYPHS = 8, WIDGET_VERTICES = GLYPHS * 4, WIDGET_INDICES = GLYPHS * 6, WINDOW_WIDGETS = 50, ATLASES = 2 };

/* The unit square, cut into triangles. */
struct grid {
    struct vertex *vertices;
    uint16_t *indices;
    uint32_t vertex_bytes, index_bytes, index_count;
};

/* The uniform blocks of object.vert, of lit.frag and of post.frag. */
struct object {
    float transform[4][4], color[4];
};
struct material {
    float tint[4], gloss[4];
};
struct post {
    int32_t step[4];
};

struct glyph_vertex {
    float x, y, u, v;
    struct pixel color;
};
struct clip {
    int32_t x, y, width, height;
};

enum {
    WIDGET_VERTEX_BYTES = WIDGET_VERTICES * sizeof(struct glyph_vertex),
    WIDGET_INDEX_BYTES = WIDGET_INDICES * sizeof(uint16_t)
};

/* Frame n uses element n % 2 of each pair. */
extern struct scenes {
    struct grid *grids;             /* scene: one for each object; gpu_bound: one for all */
    struct object *seen[2];         /* from the camera */
    struct object *lit[2];          /* from the light */
    struct material *materials;     /* each serves MATERIAL_RUN objects in a row */
    struct glyph_vertex *glyphs[2]; /* of all the widgets */
    uint16_t *glyph_indices;        /* of all the widgets, counted from their window's first vertex */
} scenes;

extern const float ui_projection[4];

void make_scene(void);
void make_layers(void);
void make_widgets(void);

static inline struct post post_step(uint32_t pass) {
    return (struct post){{(int32_t)(pass % 7 + 1), (int32_t)(pass % 5)}};
}
static inline uint32_t widget_atlas(uint32_t i) { return i / 10 % ATLASES; }
struct clip widget_clip(uint32_t i);

/* Each writes the picture of frame n and returns its size. */
size_t expect_scene(struct pixel *out, uint32_t n);
size_t expect_layers(struct pixel *out, uint32_t n);
size_t expect_small_passes(struct pixel *out, uint32_t n);
size_t expect_widgets(struct pixel *out, uint32_t n);

#endif
