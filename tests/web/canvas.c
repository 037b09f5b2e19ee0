/* What only a canvas does. window/frames.c runs on canvases too. */
#include "web/toolkit.h"
#include "window/view.h"

#include <emscripten.h>
#include <emscripten/html5.h>

static void assert_shown(const struct view *view, uint32_t width, uint32_t height) {
    UNTIL(show_frame(view) == PAWL_OK) continue;
    assert_true(is_picture(view, canvas_pixels(view->window, width, height), width, height));
}

TEST(canvas_shows_the_picture_in_both_colour_spaces) {
    for (pawl_color_space space = PAWL_COLOR_SRGB; space <= PAWL_COLOR_SRGB_ENCODED; space++) {
        struct view view = open_view(gpu, &(pawl_surface_desc){.color_space = space}, 0);
        assert_int_equal(pawl_surface_describe(view.surface).color_space, space);
        assert_shown(&view, WIDTH, HEIGHT);
        close_view(&view);
    }
}

TEST(surface_with_a_size_gives_it_to_the_canvas) {
    struct view view = open_view(gpu, &(pawl_surface_desc){.width = 20, .height = 10}, 0);
    assert_shown(&view, 20, 10);
    assert_ok(pawl_surface_resize(view.surface, 40, 30));
    assert_shown(&view, 40, 30);
    close_view(&view);
}

TEST(canvas_resized_during_a_frame_costs_only_that_present) {
    struct view view = open_view(gpu, NULL, 0);
    const pawl_frame frame = pawl_frame_begin(gpu);
    draw_picture(&view, frame, acquire(&view, frame));
    toolkit_resize(view.window, 10, 8);
    finish(frame);
    assert_shown(&view, 10, 8);
    close_view(&view);
}

TEST(destroying_the_surface_unconfigures_the_canvas_and_leaves_the_device) {
    struct view view = open_view(gpu, NULL, 0);
    assert_shown(&view, WIDTH, HEIGHT);
    assert_true(canvas_is_configured(view.window));
    assert_ok(pawl_surface_destroy(view.surface));
    assert_false(canvas_is_configured(view.window));

    view.surface = toolkit_surface(gpu, view.window, NULL);
    recolor(&view);
    assert_shown(&view, WIDTH, HEIGHT);
    close_view(&view);
}

TEST(canvas_texture_is_never_destroyed) {
    struct view view = open_view(gpu, NULL, 0);
    EM_ASM({
        const destroy = GPUTexture.prototype.destroy;
        const take = GPUCanvasContext.prototype.getCurrentTexture;
        const borrowed = new WeakSet();
        globalThis.borrowedDestroyed = 0;
        GPUCanvasContext.prototype.getCurrentTexture = function() {
            const texture = take.call(this);
            borrowed.add(texture);
            return texture;
        };
        GPUTexture.prototype.destroy = function() {
            globalThis.borrowedDestroyed += borrowed.has(this);
            destroy.call(this);
        };
    });
    assert_shown(&view, WIDTH, HEIGHT);
    close_view(&view);
    assert_int_equal(EM_ASM_INT({ return globalThis.borrowedDestroyed; }), 0);
}

TEST(selector_must_name_a_canvas) {
    static const char *const selectors[] = {"#absent", "body", "][", ""};
    for (size_t i = 0; i < LENGTH(selectors); i++) {
        const pawl_window window = {.kind = PAWL_WINDOW_CANVAS, .selector = selectors[i]};
        assert_int_equal(pawl_surface_create(gpu, &(pawl_surface_desc){.window = window}).id, 0);
        assert_int_equal(drop_errors(), 1);
        if (*selectors[i]) assert_mentions("no canvas", selectors[i]);
    }
}

static bool count_frame(double time, void *count) {
    (void)time;
    return ++*(unsigned *)count < 1000;
}

TEST(plain_loop_presents_once_in_each_animation_frame) {
    static unsigned frames;
    enum { PRESENTS = 10 };
    struct view view = open_view(gpu, NULL, 0);
    finish(pawl_frame_begin(gpu)); /* pawl paces only a program that it has seen wait */
    emscripten_request_animation_frame_loop(count_frame, &frames);
    for (int presents = 0; presents < PRESENTS;) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        pawl_texture screen;
        presents += pawl_surface_acquire(view.surface, frame, PAWL_FOREVER, &screen) == PAWL_OK;
        assert_submits(frame);
    }
    assert_true(frames >= PRESENTS - 1);
    frames = 1000;
    close_view(&view);
}
