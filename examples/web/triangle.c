/* A triangle on a canvas, drawn from the browser's animation frames. Nothing in them waits. */
#include "triangle.frag.h"
#include "triangle.vert.h"
#include <emscripten/html5.h>
#include <pawl/pawl.h>

static pawl_device gpu;
static pawl_surface surface;
static pawl_pipeline pipeline;

static bool draw(double time, void *user) {
    static const float corners[3][5] = {{0, 0.7f, 1, 0, 0}, {-0.8f, -0.7f, 0, 1, 0}, {0.8f, -0.7f, 0, 0, 1}};
    (void)time, (void)user;
    pawl_device_poll(gpu);

    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_texture screen;
    const pawl_status status = pawl_surface_acquire(surface, frame, PAWL_NOW, &screen);
    if (status != PAWL_OK) {
        pawl_frame_discard(frame);
        return status == PAWL_PENDING; /* the GPU is behind: try again at the next frame */
    }
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.colors = {{.texture = screen, .clear = {0, 0, 0, 1}}}}) {
        pawl_bind_pipeline(pass, pipeline);
        pawl_set_vertices(pass, 0, corners, sizeof corners);
        pawl_draw(pass, 3, 1, 0, 0);
    }
    return pawl_frame_submit(frame, NULL) == PAWL_OK;
}

int main(void) {
    gpu = pawl_device_create(NULL);
    const pawl_window canvas = {.kind = PAWL_WINDOW_CANVAS, .selector = "#screen"};
    surface = pawl_surface_create(gpu, &(pawl_surface_desc){.window = canvas, .width = 1280, .height = 720});
    pawl_pipeline_desc state = {.vertex = pawl_shader_create(gpu, &triangle_vert),
                                .fragment = pawl_shader_create(gpu, &triangle_frag),
                                .colors = {{.format = pawl_surface_describe(surface).format}}};
    pipeline = pawl_pipeline_create(gpu, &state);
    if (pipeline.id) emscripten_request_animation_frame_loop(draw, NULL);
    return !pipeline.id;
}
