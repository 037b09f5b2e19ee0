/* A sea of 10,000 columns, one draw each, that a compute pass moves and shadows, under a panel that the CPU paints. */
#include "common/app.h"
#include "common/canvas.h"
#include "common/layer.h"
#include "common/matrix.h"
#include "common/random.h"
#include "cover.vert.h"
#include "demo.comp.h"
#include "demo.frag.h"
#include "demo.vert.h"
#include "demo_assets.h"
#include "demo_sky.frag.h"

#include <math.h>
#include <stdio.h>

enum { COUNT = 10000, SAMPLES = 4, PANEL_WIDTH = 344, PANEL_HEIGHT = 176, BARS = 30 };
_Static_assert(COUNT % DEMO_COMP_WORKGROUP_X == 0, "the dispatch covers whole workgroups only");
static const uint32_t GLASS = 0x0a0e1ce0, BRIGHT = 0xffffffff, DIM = 0xb8c4dcff, FAINT = 0xb8c4dc50, GOLD = 0xffc078ff;

static struct object {
    demo_vert_object uniforms;
    enum pattern pattern;
} objects[COUNT];

static pawl_buffer vertices, indices, places, columns;
static pawl_texture patterns[PATTERN_COUNT];
static pawl_sampler tiling;
static pawl_pipeline animate, solid, sky, overlay;
static pawl_framebuffer targets;
static struct canvas panel;

/* Rows of a honeycomb that widen with the camera's view, the nearest first, which spares hidden pixels. */
static void place_objects(pawl_device gpu) {
    static float spots[COUNT][2];
    uint64_t seed = 1;
    for (int i = 0, row = 0; i < COUNT; row++) {
        const int reach = 14 + row * 9 / 16;
        for (int x = -reach; x <= reach && i < COUNT; x++, i++) {
            spots[i][0] = (float)x + (float)(row % 2) / 2;
            spots[i][1] = (float)row * -0.866f;
            const float kind = random_unit(&seed);
            const bool metal = kind < 0.05f, lamp = kind > 0.985f;
            objects[i] = (struct object){
                .uniforms = {.index = (uint32_t)i, .tone = random_unit(&seed), .metal = metal, .glow = lamp},
                .pattern = metal || lamp ? PATTERN_RINGS
                           : kind < 0.6f ? PATTERN_MARBLE
                                         : PATTERN_GRANITE};
        }
    }
    places = pawl_buffer_create(
        gpu, &(pawl_buffer_desc){.label = "places", .size = sizeof spots, .usage = PAWL_BUFFER_STORAGE, .data = spots});
    columns = pawl_buffer_create(gpu, &(pawl_buffer_desc){.label = "columns",
                                                          .size = COUNT * sizeof(demo_comp_column),
                                                          .usage = PAWL_BUFFER_STORAGE});
}

static void make_pipelines(const struct app *app) {
    pawl_pipeline_desc state = {.colors = {{.format = app->format}},
                                .depth = {.format = PAWL_FORMAT_D32_FLOAT, .compare = PAWL_COMPARE_LESS_EQUAL},
                                .samples = SAMPLES};
    sky = app_pipeline(app->gpu, &cover_vert, &demo_sky_frag, state);
    state.depth.write = true;
    state.cull = PAWL_CULL_BACK;
    solid = app_pipeline(app->gpu, &demo_vert, &demo_frag, state);
    animate = app_compute(app->gpu, &demo_comp);
    overlay = layer_pipeline(app->gpu, app->format);
}

static void paint_bar(uint32_t n, uint32_t color) {
    const int x = 24 + 10 * (int)(n % BARS), height = (int)(14 + 8 * sinf((float)n * 0.35f) * cosf((float)n * 0.13f));
    canvas_fill(&panel, (pawl_rect){x, 136, 6, 22}, GLASS);
    canvas_box(&panel, (pawl_rect){x, 158 - height, 6, height}, 3, color);
}

static bool start(const struct app *app) {
    make_column(app->gpu, &vertices, &indices);
    for (enum pattern i = 0; i < PATTERN_COUNT; i++) patterns[i] = make_pattern(app->gpu, i);
    tiling =
        pawl_sampler_create(app->gpu, &(pawl_sampler_desc){.wrap_u = PAWL_WRAP_REPEAT, .wrap_v = PAWL_WRAP_REPEAT});
    place_objects(app->gpu);
    make_pipelines(app);
    const pawl_framebuffer_desc desc = {.label = "scene",
                                        .width = app->width,
                                        .height = app->height,
                                        .samples = SAMPLES,
                                        .colors = {{.format = app->format}},
                                        .depth = {.format = PAWL_FORMAT_D32_FLOAT, .clear = 1}};
    targets = pawl_framebuffer_create(app->gpu, &desc);

    if (!canvas_create(&panel, app->gpu, PANEL_WIDTH, PANEL_HEIGHT)) return false;
    canvas_fill(&panel, (pawl_rect){0, 0, PANEL_WIDTH, PANEL_HEIGHT}, GLASS);
    canvas_text(&panel, 26, 58, 38, BRIGHT, "pawl");
    canvas_text(&panel, 24, 100, 12, BRIGHT, "10,000 objects, one draw each");
    canvas_text(&panel, 24, 122, 12, DIM, "every call checked");
    for (uint32_t n = 0; n < BARS; n++) paint_bar(n, FAINT);
    return true;
}

/* Repaints the counter and one bar: all of the panel that this frame uploads. */
static void paint_panel(const struct app *app) {
    char text[32];
    snprintf(text, sizeof text, "frame %u", app->frame + 1);
    canvas_fill(&panel, (pawl_rect){216, 40, 124, 26}, GLASS);
    canvas_text(&panel, 240, 58, 12, GOLD, text);
    paint_bar(app->frame, app->frame / BARS % 2 ? FAINT : GOLD);
}

static void draw_objects(pawl_pass pass) {
    pawl_bind_pipeline(pass, solid);
    pawl_bind_vertices(pass, 0, vertices, 0);
    pawl_bind_indices(pass, indices, 0, PAWL_INDEX_16);
    pawl_bind_buffer(pass, DEMO_VERT_SLOT_COLUMNS, columns, 0, PAWL_WHOLE);
    for (const struct object *object = objects; object < objects + COUNT; object++) {
        pawl_set_uniforms(pass, DEMO_VERT_SLOT_OBJECT, &object->uniforms, sizeof object->uniforms);
        pawl_bind_texture(pass, DEMO_FRAG_SLOT_PATTERN, patterns[object->pattern], tiling);
        pawl_draw_indexed(pass, COLUMN_INDICES, 1, 0, 0, 0);
    }
}

static void draw(const struct app *app, pawl_frame frame, pawl_texture screen) {
    demo_vert_scene scene = {.eye = {1.5f * sinf(app->time * 0.2f), 13, 10}, .time = app->time};
    matrix_camera(scene.camera, scene.eye, (float[]){0, 3, -40}, 0.66f, (float)app->width / (float)app->height);

    paint_panel(app);
    canvas_upload(&panel, frame);
    PAWL_COMPUTE(pass, frame, "animate") {
        pawl_bind_pipeline(pass, animate);
        pawl_set_uniforms(pass, DEMO_COMP_SLOT_SCENE, &scene, sizeof scene);
        pawl_bind_buffer(pass, DEMO_COMP_SLOT_PLACES, places, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, DEMO_COMP_SLOT_COLUMNS, columns, 0, PAWL_WHOLE);
        pawl_dispatch(pass, COUNT / DEMO_COMP_WORKGROUP_X, 1, 1);
    }

    pawl_framebuffer_resize(targets, app->width, app->height);
    pawl_render_desc desc = pawl_framebuffer_pass(targets, PAWL_LOAD_CLEAR, PAWL_STORE_DISCARD);
    desc.colors[0].resolve = screen;
    PAWL_RENDER(pass, frame, &desc) {
        pawl_set_uniforms(pass, DEMO_VERT_SLOT_SCENE, &scene, sizeof scene);
        draw_objects(pass);
        pawl_bind_pipeline(pass, sky);
        pawl_draw(pass, 3, 1, 0, 0);
    }
    PAWL_RENDER(pass, frame,
                &(pawl_render_desc){.label = "ui", .colors = {{.texture = screen, .load = PAWL_LOAD_KEEP}}}) {
        layer_draw(pass, overlay, (struct layer){.texture = panel.texture, .x = 32, .y = 32, .radius = 16});
    }
}

static void stop(void) { canvas_free(&panel); }

int main(int argc, char **argv) {
    const struct app_desc demo = {
        .name = "demo", .default_png = "demo.png", .start = start, .draw = draw, .stop = stop};
    return app_run(argc, argv, &demo);
}
