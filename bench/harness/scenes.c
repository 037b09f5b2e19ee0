#include "harness/scenes.h"

struct scenes scenes;

static void put_quad(uint16_t *out, uint32_t corner, uint32_t row) {
    const uint32_t corners[] = {0, 1, row, row, 1, row + 1};
    for (size_t i = 0; i < COUNT(corners); i++) out[i] = (uint16_t)(corner + corners[i]);
}

static struct grid make_grid(uint32_t quads, uint32_t tint) {
    uint32_t row = quads + 1;
    struct grid grid = {.vertex_bytes = row * row * (uint32_t)sizeof(struct vertex), .index_count = quads * quads * 6};
    grid.index_bytes = grid.index_count * sizeof(uint16_t);
    struct vertex *vertex = grid.vertices = allocate(grid.vertex_bytes);
    for (uint32_t y = 0; y < row; y++)
        for (uint32_t x = 0; x < row; x++)
            *vertex++ = (struct vertex){(float)x / (float)quads, (float)y / (float)quads, unorm(tint)};
    grid.indices = allocate(grid.index_bytes);
    for (uint32_t i = 0; i < quads * quads; i++)
        put_quad(grid.indices + (size_t)i * 6, i / quads * row + i % quads, row);
    return grid;
}

/* Puts the unit square on one cell of a target that is `cells` wide and high. Its depth rises by `slope` across it. */
static struct object place_object(uint32_t cell, uint32_t cells, float depth, float slope, struct pixel c) {
    struct point at = {cell % cells, cell / cells};
    float size = 2 / (float)cells;
    return (struct object){{{size, 0, slope, 0},
                            {0, -size, 0, 0},
                            {0, 0, 1, 0},
                            {(float)at.x * size - 1, 1 - (float)at.y * size, depth, 1}},
                           {unorm(c.r), unorm(c.g), unorm(c.b), unorm(c.a)}};
}

static struct pixel add_pixels(struct pixel a, struct pixel b) {
    return make_pixel(a.r + b.r, a.g + b.g, a.b + b.b, a.a + b.a);
}

/* As post.frag, `passes` times. No pass loses information, so a wrong texel anywhere in the chain shows at its end. */
static size_t expect_post(struct pixel *pixels, uint32_t side, uint32_t passes) {
    size_t size = (size_t)side * side * sizeof *pixels;
    struct pixel *before = allocate(size);
    for (uint32_t pass = 0; pass < passes; pass++) {
        struct post post = post_step(pass);
        memcpy(before, pixels, size);
        for (uint32_t i = 0; i < side * side; i++) {
            struct pixel other =
                before[(i / side + (uint32_t)post.step[1]) % side * side + (i + (uint32_t)post.step[0]) % side];
            pixels[i] = add_pixels(before[i], add_pixels(other, other));
        }
    }
    free(before);
    return size;
}

size_t expect_small_passes(struct pixel *out, uint32_t n) {
    memcpy(out, bench.source[n % 2], SMALL_BYTES);
    return expect_post(out, SMALL_SIDE, bench.count);
}

/* ---- scene: object i fills cell i, and shades its neighbour's if it is near the light ---- */

enum { CELL_SIDE = 8, CELLS = SCENE_SIDE / CELL_SIDE };

static bool casts_shadow(uint32_t n, uint32_t i) { return draw_color(n, i).g % 2; }
static uint32_t mesh_tint(uint32_t i) { return i % 127; }

void make_scene(void) {
    static const uint32_t quads[] = {1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8, 8, 12, 16}; /* mostly small, as props are */
    scenes.grids = allocate(bench.count * sizeof(struct grid));
    for (uint32_t i = 0; i < bench.count; i++) scenes.grids[i] = make_grid(quads[mix(i) % COUNT(quads)], mesh_tint(i));
    scenes.materials = allocate(MATERIALS * sizeof(struct material));
    for (uint32_t i = 0; i < MATERIALS; i++)
        scenes.materials[i] =
            (struct material){.tint = {unorm(noise_pixel(i).r / 2)}, .gloss = {unorm(noise_pixel(i).g / 2)}};
    for (uint32_t n = 0; n < 2; n++) {
        scenes.seen[n] = allocate(bench.count * sizeof(struct object));
        scenes.lit[n] = allocate(bench.count * sizeof(struct object));
        for (uint32_t i = 0; i < bench.count; i++) {
            scenes.seen[n][i] = place_object(i, CELLS, 0.5F, 0, draw_color(n, i));
            scenes.lit[n][i] = place_object(i ^ 1, CELLS, casts_shadow(n, i) ? 0.25F : 0.75F, 0, draw_color(n, i));
        }
    }
}

/* As lit.frag. */
static struct pixel object_pixel(uint32_t n, uint32_t i) {
    uint32_t material = i / MATERIAL_RUN;
    struct pixel m = noise_pixel(material);
    return make_pixel(draw_color(n, i).r, material, m.r / 2 + m.g / 2,
                      mesh_tint(i) + (casts_shadow(n, i ^ 1) ? 0 : 128));
}

size_t expect_scene(struct pixel *out, uint32_t n) {
    for (uint32_t i = 0; i < SCENE_SIDE * SCENE_SIDE; i++) {
        uint32_t cell = i / SCENE_SIDE / CELL_SIDE * CELLS + i % SCENE_SIDE / CELL_SIDE;
        out[i] = cell < bench.count ? object_pixel(n, cell) : clear_color(n);
    }
    return expect_post(out, SCENE_SIDE, POST_PASSES);
}

/* ---- gpu_bound: each layer covers the target, and is the nearest in one upright strip of it ---- */

void make_layers(void) {
    scenes.grids = allocate(sizeof(struct grid));
    scenes.grids[0] = make_grid(128, 0);
    for (uint32_t n = 0; n < 2; n++) {
        scenes.seen[n] = allocate(bench.count * sizeof(struct object));
        for (uint32_t i = 0; i < bench.count; i++) {
            float middle = ((float)i + 0.5F) / (float)bench.count; /* the layers are tangents of one parabola */
            scenes.seen[n][i] = place_object(0, 1, 0.5F + middle * middle / 2, -middle, draw_color(n, i));
        }
    }
}

/* As heavy.frag. */
size_t expect_layers(struct pixel *out, uint32_t n) {
    const struct pixel *noise = (const struct pixel *)bench.source[0];
    for (uint32_t i = 0; i < HEAVY_SIDE * HEAVY_SIDE; i++) {
        uint32_t x = i % HEAVY_SIDE, y = i / HEAVY_SIDE;
        out[i] = draw_color(n, (2 * x + 1) * bench.count / (2 * HEAVY_SIDE));
        for (uint32_t tap = 0; tap < 12; tap++)
            out[i] = add_pixels(out[i], noise[(y + tap * 3) % HEAVY_SIDE * HEAVY_SIDE + (x + tap * 5) % HEAVY_SIDE]);
    }
    return expect_post(out, HEAVY_SIDE, 1);
}

/* ---- ui: a widget is a row of glyphs, each one pixel wide, of which its scissor cuts the edges off ---- */

enum { WIDGET_H = 4, WIDGET_COLUMNS = TARGET / GLYPHS };

const float ui_projection[4] = {2 / (float)TARGET, -2 / (float)TARGET, -1, 1};

static struct point widget_origin(uint32_t i) {
    return (struct point){i % WIDGET_COLUMNS * GLYPHS, i / WIDGET_COLUMNS * WIDGET_H};
}

struct clip widget_clip(uint32_t i) {
    struct point at = widget_origin(i);
    return (struct clip){(int32_t)(at.x + i % 3), (int32_t)at.y + 1, GLYPHS - 3, WIDGET_H - 1};
}

void make_widgets(void) {
    uint32_t glyphs = bench.count * GLYPHS;
    scenes.glyph_indices = allocate((size_t)glyphs * 6 * sizeof(uint16_t));
    for (uint32_t i = 0; i < glyphs; i++)
        put_quad(scenes.glyph_indices + (size_t)i * 6, i % (WINDOW_WIDGETS * GLYPHS) * 4, 2);
    for (uint32_t n = 0; n < 2; n++) {
        scenes.glyphs[n] = allocate((size_t)glyphs * 4 * sizeof(struct glyph_vertex));
        for (uint32_t i = 0; i < glyphs * 4; i++) {
            uint32_t glyph = i / 4, right = i % 2, below = i / 2 % 2;
            struct point at = widget_origin(glyph / GLYPHS);
            scenes.glyphs[n][i] =
                (struct glyph_vertex){(float)(at.x + glyph % GLYPHS + right), (float)(at.y + below * WIDGET_H),
                                      (float)right, (float)below, draw_color(n, glyph)};
        }
    }
}

/* As ui.frag. */
size_t expect_widgets(struct pixel *out, uint32_t n) {
    for (uint32_t i = 0; i < TARGET * TARGET; i++) out[i] = clear_color(n);
    for (uint32_t i = 0; i < bench.count; i++) {
        struct clip clip = widget_clip(i);
        for (int32_t x = clip.x; x < clip.x + clip.width; x++) {
            struct pixel c = draw_color(n, i * GLYPHS + (uint32_t)x % GLYPHS);
            for (int32_t y = clip.y; y < clip.y + clip.height; y++)
                out[y * TARGET + x] = make_pixel(c.r, c.g, widget_atlas(i), 255);
        }
    }
    return TARGET_BYTES;
}
