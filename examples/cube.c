/* A spinning cube: vertex and index buffers, depth, culling, a uniform block and multisampling. */
#include "common/app.h"
#include "common/matrix.h"
#include "cube.frag.h"
#include "cube.vert.h"

enum { SAMPLES = 4 };

static const float corners[8][3] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                    {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
/* Two triangles a face, counter-clockwise from outside. */
static const uint16_t faces[6][6] = {{4, 5, 7, 4, 7, 6}, {1, 0, 2, 1, 2, 3}, {5, 1, 3, 5, 3, 7},
                                     {0, 4, 6, 0, 6, 2}, {6, 7, 3, 6, 3, 2}, {0, 1, 5, 0, 5, 4}};

static pawl_buffer vertices, indices;
static pawl_framebuffer targets;
static pawl_pipeline pipeline;

static bool start(const struct app *app) {
    vertices = pawl_buffer_create(
        app->gpu, &(pawl_buffer_desc){.size = sizeof corners, .usage = PAWL_BUFFER_VERTEX, .data = corners});
    indices = pawl_buffer_create(app->gpu,
                                 &(pawl_buffer_desc){.size = sizeof faces, .usage = PAWL_BUFFER_INDEX, .data = faces});

    const pawl_framebuffer_desc desc = {.label = "cube",
                                        .width = app->width,
                                        .height = app->height,
                                        .samples = SAMPLES,
                                        .colors = {{.format = app->format, .clear = {0.008, 0.01, 0.02, 1}}},
                                        .depth = {.format = PAWL_FORMAT_D32_FLOAT, .clear = 1}};
    targets = pawl_framebuffer_create(app->gpu, &desc);

    const pawl_pipeline_desc state = {
        .colors = {{.format = app->format}},
        .depth = {.format = PAWL_FORMAT_D32_FLOAT, .compare = PAWL_COMPARE_LESS, .write = true},
        .cull = PAWL_CULL_BACK,
        .samples = SAMPLES};
    pipeline = app_pipeline(app->gpu, &cube_vert, &cube_frag, state);
    return true;
}

static void draw(const struct app *app, pawl_frame frame, pawl_texture screen) {
    cube_vert_scene scene;
    matrix_camera(scene.camera, (float[]){0, 0, 7}, (float[]){0, 0, 0}, 0.6f, (float)app->width / (float)app->height);
    matrix_turn(scene.model, 0.55f + app->time * 0.7f, 0.4f + app->time * 0.3f);

    pawl_framebuffer_resize(targets, app->width, app->height);
    pawl_render_desc desc = pawl_framebuffer_pass(targets, PAWL_LOAD_CLEAR, PAWL_STORE_DISCARD);
    desc.colors[0].resolve = screen;
    PAWL_RENDER(pass, frame, &desc) {
        pawl_bind_pipeline(pass, pipeline);
        pawl_bind_vertices(pass, 0, vertices, 0);
        pawl_bind_indices(pass, indices, 0, PAWL_INDEX_16);
        pawl_set_uniforms(pass, CUBE_VERT_SLOT_SCENE, &scene, sizeof scene);
        pawl_draw_indexed(pass, 36, 1, 0, 0, 0);
    }
}

int main(int argc, char **argv) {
    return app_run(argc, argv, &(struct app_desc){.name = "cube", .start = start, .draw = draw});
}
