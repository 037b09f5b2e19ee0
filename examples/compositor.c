/* Three layers in premultiplied alpha: 4K video from the program's own memory, a 3D scene, and a UI that the CPU paints
 * and uploads only where it changed. */
#include "common/app.h"
#include "common/canvas.h"
#include "common/layer.h"
#include "common/matrix.h"
#include "compositor_video.h"
#include "knot.frag.h"
#include "knot.vert.h"

#include <math.h>
#include <stdio.h>

enum { VIDEO_BUFFERS = 2, SAMPLES = 4, KNOT_VERTICES = 6 * 256 * 16, CLIP_SECONDS = 8 };
static const uint32_t GLASS = 0x0c0c24d0, BRIGHT = 0xffffffff, DIM = 0xc0bce0ff, ACCENT = 0x5ce8d8ff;

static uint32_t decoded[VIDEO_BUFFERS][VIDEO_HEIGHT][VIDEO_WIDTH];
static pawl_buffer video_buffers[VIDEO_BUFFERS];
static uint32_t video_frames;
static pawl_texture video;
static pawl_framebuffer scene;
static pawl_pipeline knot, over;
static struct canvas ui;
static size_t ui_bytes; /* of the latest upload */

static bool start(const struct app *app) {
    for (int i = 0; i < VIDEO_BUFFERS; i++) {
        const pawl_buffer_desc desc = {
            .label = "decoded", .size = sizeof decoded[i], .usage = PAWL_BUFFER_MAP_WRITE, .host = decoded[i]};
        video_buffers[i] = pawl_buffer_create(app->gpu, &desc);
        if (!video_buffers[i].id) return false;
    }
    const pawl_texture_desc picture = {
        .label = "video", .format = PAWL_FORMAT_RGBA8_SRGB, .width = VIDEO_WIDTH, .height = VIDEO_HEIGHT, .levels = 2};
    video = pawl_texture_create(app->gpu, &picture);

    const pawl_framebuffer_desc targets = {.label = "3D",
                                           .width = 1,
                                           .height = 1,
                                           .samples = SAMPLES,
                                           .colors = {{.format = PAWL_FORMAT_RGBA8_SRGB}},
                                           .depth = {.format = PAWL_FORMAT_D32_FLOAT, .clear = 1}};
    scene = pawl_framebuffer_create(app->gpu, &targets);
    const pawl_pipeline_desc state = {
        .colors = {{.format = PAWL_FORMAT_RGBA8_SRGB}},
        .depth = {.format = PAWL_FORMAT_D32_FLOAT, .compare = PAWL_COMPARE_LESS, .write = true},
        .samples = SAMPLES};
    knot = app_pipeline(app->gpu, &knot_vert, &knot_frag, state);
    over = layer_pipeline(app->gpu, app->format);
    return true;
}

/* While the GPU still reads the next buffer, a window shows the last picture again and does not wait. */
static void update_video(const struct app *app, pawl_frame frame) {
    const pawl_buffer buffer = video_buffers[video_frames % VIDEO_BUFFERS];
    void *pixels;
    if (pawl_buffer_map(buffer, 0, PAWL_WHOLE, app->headless ? PAWL_FOREVER : PAWL_NOW, &pixels) != PAWL_OK) return;
    video_decode(pixels, app->time);
    pawl_buffer_unmap(buffer);
    video_frames++;
    PAWL_COPY(pass, frame, "video") {
        pawl_copy_to_texture(pass, pawl_whole(video, 0), (pawl_buffer_pixels){.buffer = buffer});
        pawl_generate_mipmaps(pass, video); /* for windows that are much smaller */
    }
}

static void update_scene(const struct app *app, pawl_frame frame, uint32_t side) {
    knot_vert_scene view;
    matrix_camera(view.camera, (float[]){0, 0, 13}, (float[]){0, 0, 0}, 0.6f, 1);
    matrix_turn(view.model, app->time * 0.6f, 0.3f + app->time * 0.2f);
    pawl_framebuffer_resize(scene, side, side);
    const pawl_render_desc desc = pawl_framebuffer_pass(scene, PAWL_LOAD_CLEAR, PAWL_STORE_DISCARD);
    PAWL_RENDER(pass, frame, &desc) {
        pawl_bind_pipeline(pass, knot);
        pawl_set_uniforms(pass, KNOT_VERT_SLOT_SCENE, &view, sizeof view);
        pawl_draw(pass, KNOT_VERTICES, 1, 0, 0);
    }
}

static void paint_panels(void) {
    static const struct {
        uint32_t color;
        const char *name, *note;
    } layers[] = {{0xffffffff, "interface", ""},
                  {0x5ce8d8ff, "scene", "multisampled, translucent"},
                  {0xffb070ff, "video", "3840 x 2160, host memory"}};
    canvas_box(&ui, (pawl_rect){32, 32, 320, 232}, 16, GLASS);
    canvas_text(&ui, 56, 76, 20, BRIGHT, "layers");
    for (int i = 0; i < 3; i++) {
        canvas_box(&ui, (pawl_rect){56, 104 + i * 50, 6, 34}, 3, layers[i].color);
        canvas_text(&ui, 78, 116 + i * 50, 13, BRIGHT, layers[i].name);
        canvas_text(&ui, 78, 136 + i * 50, 11, DIM, layers[i].note);
    }
    canvas_box(&ui, (pawl_rect){32, ui.height - 88, ui.width - 64, 56}, 28, GLASS);
    for (int i = 0; i < 2; i++) canvas_box(&ui, (pawl_rect){62 + i * 11, ui.height - 69, 5, 18}, 2, BRIGHT);
}

static void update_ui(const struct app *app, pawl_frame frame) {
    if (ui.width != (int)app->width || ui.height != (int)app->height) {
        pawl_texture_destroy(ui.texture);
        canvas_free(&ui);
        if (canvas_create(&ui, app->gpu, (int)app->width, (int)app->height)) paint_panels();
    }
    if (!ui.pixels) return;

    char text[48];
    const float played = fmodf(app->time, CLIP_SECONDS);
    pawl_rect track = {180, ui.height - 63, ui.width - 244, 6};
    snprintf(text, sizeof text, "%05.2f", played);
    canvas_fill(&ui, (pawl_rect){100, ui.height - 70, 64, 22}, GLASS);
    canvas_text(&ui, 104, ui.height - 54, 12, BRIGHT, text);
    canvas_fill(&ui, track, GLASS);
    canvas_box(&ui, track, 3, 0xffffff20);
    track.width = (int)((float)track.width * played / (float)CLIP_SECONDS);
    canvas_box(&ui, track, 3, ACCENT);

    snprintf(text, sizeof text, "%zu kb of damage", ui_bytes / 1000);
    canvas_fill(&ui, (pawl_rect){74, 123, 180, 19}, GLASS);
    canvas_text(&ui, 78, 136, 11, DIM, text);
    ui_bytes = canvas_upload(&ui, frame);
}

static void draw(const struct app *app, pawl_frame frame, pawl_texture screen) {
    const float width = (float)app->width, height = (float)app->height;
    const float aspect = 16.0f / 9, cover = fmaxf(width, height * aspect), side = ceilf(height * 0.85f);
    update_video(app, frame);
    update_scene(app, frame, (uint32_t)side);
    update_ui(app, frame);
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.label = "compose", .colors = {{.texture = screen}}}) {
        layer_draw(pass, over, (struct layer){.texture = video, .width = cover, .height = cover / aspect});
        layer_draw(pass, over,
                   (struct layer){
                       .texture = pawl_framebuffer_color(scene, 0), .x = roundf(width * 0.68f - side / 2), .y = 16});
        layer_draw(pass, over, (struct layer){.texture = ui.texture});
    }
}

static void stop(void) { canvas_free(&ui); }

int main(int argc, char **argv) {
    return app_run(argc, argv, &(struct app_desc){.name = "compositor", .start = start, .draw = draw, .stop = stop});
}
