/* What reaches the screen. */
#include "window/desktop.h"

TEST(default_adapter_presents_with_vsync) {
    assert_true(pawl_device_adapter(gpu).presents);
    struct view view = open_view(gpu, NULL, 0);
    assert_int_equal(pawl_surface_describe(view.surface).present_mode, PAWL_PRESENT_VSYNC);
    close_view(&view);
}

TEST(picture_appears_in_both_srgb_spaces) {
    for (pawl_color_space space = PAWL_COLOR_SRGB; space <= PAWL_COLOR_SRGB_ENCODED; space++) {
        struct view view = open_view(gpu, &(pawl_surface_desc){.color_space = space}, 0);
        assert_int_equal(pawl_surface_describe(view.surface).color_space, space);
        assert_appears(&view);
        /* One frame is enough, with nothing after it to push it out. */
        recolor(&view);
        assert_ok(show_frame(&view));
        UNTIL(screen_shows(&view)) {}
        close_view(&view);
    }
}

TEST(undrawn_texture_appears_black) {
    struct view view = open_view(gpu, NULL, 0);
    for (int i = 0; i < 8; i++) show_frame(&view);
    assert_appears(&view);
    const pawl_frame frame = pawl_frame_begin(gpu);
    acquire(&view, frame);
    assert_submits(frame);
    UNTIL(screen_is(&view, RGBA(0, 0, 0, 255))) {}
    close_view(&view);
}

TEST(destroyed_texture_is_still_presented) {
    struct view view = open_view(gpu, NULL, 0);
    assert_appears(&view);
    recolor(&view);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_texture screen = acquire(&view, frame);
    draw_picture(&view, frame, screen);
    assert_ok(pawl_texture_destroy(screen));
    assert_submits(frame);
    UNTIL(screen_shows(&view)) {}
    close_view(&view);
}

TEST(discarded_frame_leaves_the_screen_alone) {
    struct view view = open_view(gpu, NULL, 0);
    assert_appears(&view);
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass_end(begin_drawing(frame, acquire(&view, frame)));
    assert_ok(pawl_frame_discard(frame));
    for (int i = 0; i < 20; i++) {
        finish(pawl_frame_begin(gpu));
        assert_true(screen_shows(&view));
    }
    /* The image that it left behind is of no use at the new size. */
    toolkit_resize(view.window, 2 * WIDTH, HEIGHT);
    UNTIL(toolkit_rect(view.window).width == 2 * WIDTH) toolkit_pump();
    assert_appears(&view);
    close_view(&view);
}

TEST(window_is_resized_every_frame_minimised_and_restored) {
    if (!toolkit_can_restore()) skip();
    struct view view = open_view(gpu, NULL, 0);
    assert_appears(&view);
    uint64_t seed = 17;
    int shown = 0;
    enum { FRAMES = 60 };
    for (int i = 0; i < FRAMES; i++) {
        toolkit_resize(view.window, 64 + 2 * (int)random_below(&seed, 100), 48 + 2 * (int)random_below(&seed, 100));
        shown += show_frame(&view) == PAWL_OK;
    }
    assert_int_in_range(shown, FRAMES / 2, FRAMES);
    toolkit_resize(view.window, 300, 280);
    recolor(&view);
    UNTIL(toolkit_rect(view.window).width == 300 && screen_shows(&view)) show_frame(&view);

    toolkit_minimise(view.window);
    UNTIL(show_frame(&view) == PAWL_PENDING && !screen_shows(&view)) {}
    toolkit_restore(view.window);
    recolor(&view);
    assert_appears(&view);
    assert_int_equal(pawl_surface_describe(view.surface).height, 280);
    close_view(&view);
}

TEST(first_frame_after_each_resize_fills_the_window) {
    struct view view = open_view(gpu, NULL, 0);
    assert_appears(&view);
    for (int width = 120; width < 200; width += 16) {
        toolkit_resize(view.window, width, 300 - width);
        UNTIL(toolkit_rect(view.window).width == width) toolkit_pump();
        recolor(&view);
        assert_ok(show_frame(&view));
        UNTIL(screen_shows(&view)) {}
    }
    close_view(&view);
}

TEST(native_window_is_resized_by_hand) {
    struct view view = open_view(gpu, NULL, 0);
    pawl_surface_desc desc = {.window = toolkit_describe(view.window), .width = WIDTH, .height = HEIGHT};
    assert_int_equal(desc.window.kind, desktop_kind());
    desc.window.measure = NULL;
    assert_ok(pawl_surface_destroy(view.surface));
    view.surface = pawl_surface_create(gpu, &desc);
    assert_appears(&view);
    toolkit_resize(view.window, 2 * WIDTH, HEIGHT);
    UNTIL(toolkit_rect(view.window).width == 2 * WIDTH) show_frame(&view);
    assert_ok(pawl_surface_resize(view.surface, 2 * WIDTH, HEIGHT));
    assert_appears(&view);
    close_view(&view);
}

/* Wayland does not say that a window is minimised, and a driver's vsync would wait for it for ever. */
TEST(minimised_window_stalls_no_loop) {
    struct view view = open_view(gpu, NULL, 0);
    assert_appears(&view);
    toolkit_minimise(view.window);
    int pending = 0;
    UNTIL(pending == 40) pending += show_frame(&view) == PAWL_PENDING;
    struct view other = open_view(gpu, NULL, 1);
    UNTIL(screen_shows(&other)) {
        show_frame(&view);
        show_frame(&other);
    }
    close_view(&other);
    close_view(&view);
}

TEST(vsync_on_wayland_holds_back_a_frame_that_is_early) {
    if (desktop_kind() != PAWL_WINDOW_WAYLAND) skip();
    struct view view = open_view(gpu, NULL, 0);
    assert_appears(&view);
    pawl_status status = PAWL_OK;
    UNTIL(status == PAWL_PENDING) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        draw_picture(&view, frame, acquire(&view, frame));
        finish(pawl_frame_begin(gpu)); /* so that there is room for it */
        status = pawl_frame_try_submit(frame, PAWL_NOW, NULL);
        if (status == PAWL_PENDING) assert_submits(frame);
    }
    close_view(&view);
}

TEST(two_windows_share_a_frame_and_close_apart) {
    if (desktop_kind() == PAWL_WINDOW_WAYLAND) skip(); /* which may put one over the other */
    struct view left = open_view(gpu, NULL, 0), right = open_view(gpu, NULL, 1);
    UNTIL(screen_shows(&left) && screen_shows(&right)) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_texture first = acquire(&left, frame), second = acquire(&right, frame);
        draw_picture(&right, frame, second);
        draw_picture(&left, frame, first);
        assert_submits(frame);
    }
    close_view(&left);
    recolor(&right);
    assert_appears(&right);
    close_view(&right);
}

TEST(window_takes_one_surface_at_a_time) {
    struct view view = open_view(gpu, NULL, 0);
    assert_appears(&view);
    assert_none(toolkit_surface(gpu, view.window, NULL), "surface.window");
    assert_none(toolkit_surface(gpu, NULL, NULL),
                desktop_kind() == PAWL_WINDOW_WIN32 ? "surface.window" : "argument.null");
    assert_ok(pawl_surface_destroy(view.surface));
    view.surface = toolkit_surface(gpu, view.window, NULL);
    recolor(&view);
    assert_appears(&view);
    close_view(&view);
}
