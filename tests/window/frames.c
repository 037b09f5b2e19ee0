/* What a surface's texture is to its frame: the same for every kind of window, and for none. */
#include "window/view.h"

enum { MORE_THAN_ITS_IMAGES = 8 };

static void assert_all(const uint32_t *pixels, uint32_t color) {
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) assert_int_equal(pixels[i], color);
}

static void draw_on_every_image(const struct view *view) {
    for (int i = 0; i < MORE_THAN_ITS_IMAGES; i++) assert_draws(view);
}

TEST(defaults_are_srgb_and_opaque) {
    struct view view = open_view(gpu, NULL, 0);
    const pawl_surface_info info = pawl_surface_describe(view.surface);
    assert_true(info.format == PAWL_FORMAT_BGRA8_SRGB || info.format == PAWL_FORMAT_RGBA8_SRGB);
    assert_int_equal(info.color_space, PAWL_COLOR_SRGB);
    assert_int_equal(info.alpha_mode, PAWL_ALPHA_OPAQUE);
    assert_int_equal(info.frames_in_flight, 2);

    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_texture_desc texture = pawl_texture_describe(acquire(&view, frame));
    assert_string_equal(texture.label, "picture");
    assert_int_equal(texture.format, info.format);
    assert_int_equal(texture.usage, PAWL_TEXTURE_TARGET);
    assert_int_equal(texture.width, WIDTH);
    assert_int_equal(texture.height, HEIGHT);
    assert_int_equal(pawl_surface_describe(view.surface).width, WIDTH);
    assert_submits(frame);
    close_view(&view);
}

TEST(wishes_are_granted_exactly_when_on_offer) {
    for (pawl_color_space space = PAWL_COLOR_SRGB; space <= PAWL_COLOR_HDR10; space++) {
        const pawl_surface_desc desc = {.color_space = space, .alpha_mode = PAWL_ALPHA_PREMULTIPLIED};
        struct view view = open_view(gpu, &desc, 0);
        const pawl_surface_info info = pawl_surface_describe(view.surface);
        assert_int_equal(info.color_space, info.color_spaces >> space & 1 ? space : PAWL_COLOR_SRGB);
        assert_int_equal(info.alpha_mode, info.alpha_modes >> PAWL_ALPHA_PREMULTIPLIED & 1);
        UNTIL(show_frame(&view) == PAWL_OK) {}
        close_view(&view);
    }
}

TEST(present_mode_changes_between_frames) {
    struct view view = open_view(gpu, NULL, 0);
    for (uint32_t i = 0; i < 6; i++) {
        const pawl_present_mode wish = i % 3;
        assert_ok(pawl_surface_set_present_mode(view.surface, wish));
        const pawl_surface_info info = pawl_surface_describe(view.surface);
        assert_true(info.present_modes >> info.present_mode & 1);
        assert_int_equal(info.present_mode == wish, info.present_modes >> wish & 1);
        assert_draws(&view);
    }
    close_view(&view);
}

TEST(texture_starts_as_zeros) {
    struct view view = open_view(gpu, NULL, 0);
    draw_on_every_image(&view);
    const pawl_frame frame = pawl_frame_begin(gpu);
    assert_all(submit_and_read(frame, acquire(&view, frame)), 0);
    close_view(&view);
}

TEST(partial_write_lies_among_zeros) {
    struct view view = open_view(gpu, NULL, 0);
    draw_on_every_image(&view);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_texture screen = acquire(&view, frame);
    PAWL_COPY(pass, frame, "dot") {
        pawl_write_texture(pass, (pawl_region){screen, .x = 1, .y = 2, .width = 1, .height = 1},
                           (pawl_pixels){.data = &(uint32_t){GREEN}, .size = 4});
    }
    const uint32_t *pixels = submit_and_read(frame, screen);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) assert_int_equal(pixels[i], i == 2 * WIDTH + 1 ? GREEN : 0);
    close_view(&view);
}

TEST(texture_takes_a_resolve) {
    struct view view = open_view(gpu, NULL, 0);
    const pawl_texture samples =
        pawl_texture_create(gpu, &(pawl_texture_desc){.format = pawl_surface_describe(view.surface).format,
                                                      .width = WIDTH,
                                                      .height = HEIGHT,
                                                      .samples = 4,
                                                      .usage = PAWL_TEXTURE_TARGET});
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_texture screen = acquire(&view, frame);
    const pawl_color_target target = {samples, screen, .store = PAWL_STORE_DISCARD, .clear = {1, 0, 0, 1}};
    pawl_pass_end(pawl_render_begin(frame, &(pawl_render_desc){.colors[0] = target}));
    assert_all(submit_and_read(frame, screen), RED);
    close_view(&view);
}

TEST(texture_takes_a_blit) {
    struct view view = open_view(gpu, NULL, 0);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_texture screen = acquire(&view, frame);
    PAWL_COPY(pass, frame, "stretch") {
        pawl_blit(pass, &(pawl_blit_desc){.to = pawl_whole(screen, 0),
                                          .from = pawl_whole(view.palette, 0),
                                          .filter = PAWL_FILTER_NEAREST});
    }
    assert_true(is_picture(&view, submit_and_read(frame, screen), WIDTH, HEIGHT));
    close_view(&view);
}

TEST(texture_is_copied_to_and_from) {
    struct view view = open_view(gpu, NULL, 0);
    const pawl_format format = pawl_surface_describe(view.surface).format;
    const pawl_texture before = make_target(gpu, format, WIDTH, HEIGHT),
                       after = make_target(gpu, format, WIDTH, HEIGHT);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_texture screen = acquire(&view, frame);
    draw_picture(&view, frame, before);
    PAWL_COPY(pass, frame, "through") {
        pawl_copy_texture(pass, pawl_whole(screen, 0), pawl_whole(before, 0));
        pawl_copy_texture(pass, pawl_whole(after, 0), pawl_whole(screen, 0));
    }
    assert_submits(frame);
    assert_true(is_picture(&view, submit_and_read(pawl_frame_begin(gpu), after), WIDTH, HEIGHT));
    close_view(&view);
}

TEST(keep_needs_pixels_from_this_frame) {
    struct view view = open_view(gpu, NULL, 0);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_render_desc overlay = {.label = "overlay", .colors[0] = {acquire(&view, frame), .load = PAWL_LOAD_KEEP}};
    draw_picture(&view, frame, overlay.colors[0].texture);
    pawl_pass_end(pawl_render_begin(frame, &overlay));
    assert_true(is_picture(&view, submit_and_read(frame, overlay.colors[0].texture), WIDTH, HEIGHT));

    frame = pawl_frame_begin(gpu);
    overlay.colors[0].texture = acquire(&view, frame);
    pawl_pass_end(pawl_render_begin(frame, &overlay));
    assert_spoiled(frame, "surface.keep");
    assert_mentions("\"overlay\"", "\"picture\"");
    assert_draws(&view);
    close_view(&view);
}

TEST(texture_ends_with_its_frame) {
    struct view view = open_view(gpu, NULL, 0);
    pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_texture screen = acquire(&view, frame);
    assert_submits(frame);
    for (int i = 0; i < MORE_THAN_ITS_IMAGES; i++) {
        frame = pawl_frame_begin(gpu);
        const pawl_texture next = acquire(&view, frame);
        assert_none(pawl_read_texture(frame, (pawl_region){screen, .width = 1, .height = 1}), "handle.ended");
        assert_ok(pawl_texture_destroy(screen));
        assert_int_equal(pawl_texture_describe(next).width, WIDTH);
        assert_ok(pawl_frame_discard(frame));
        assert_draws(&view);
    }
    close_view(&view);
}

TEST(texture_serves_no_view_bundle_or_other_frame) {
    struct view view = open_view(gpu, &(pawl_surface_desc){.usage = PAWL_TEXTURE_SAMPLED}, 0);
    const pawl_format format = pawl_surface_describe(view.surface).format;
    const pawl_frame frame = pawl_frame_begin(gpu), other = pawl_frame_begin(gpu);
    const pawl_texture screen = acquire(&view, frame);
    assert_none(pawl_texture_view(screen, &(pawl_view_desc){0}), "surface.borrowed");
    pawl_render_begin(other, &(pawl_render_desc){.colors[0].texture = screen});
    assert_spoiled(other, "surface.borrowed");
    assert_mentions("another frame");

    const pawl_pass bundle = pawl_bundle_begin(gpu, &(pawl_bundle_desc){.layout.colors[0] = format});
    pawl_bind_pipeline(bundle, view.pipeline);
    pawl_bind_texture(bundle, 0, screen, (pawl_sampler){0});
    pawl_draw(bundle, 3, 1, 0, 0);
    assert_none(pawl_bundle_end(bundle), "surface.borrowed");
    assert_mentions("a bundle");

    /* Its own frame may sample it. */
    const pawl_texture copy = make_target(gpu, format, WIDTH, HEIGHT);
    draw_picture(&view, frame, screen);
    draw_picture(&(struct view){.pipeline = view.pipeline, .palette = screen}, frame, copy);
    assert_true(is_picture(&view, submit_and_read(frame, copy), WIDTH, HEIGHT));
    close_view(&view);
}

TEST(one_frame_at_a_time_holds_the_texture) {
    struct view view = open_view(gpu, NULL, 0);
    const pawl_frame frame = pawl_frame_begin(gpu), other = pawl_frame_begin(gpu);
    pawl_texture screen = acquire(&view, frame);
    pawl_surface_acquire(view.surface, other, PAWL_FOREVER, &screen);
    assert_int_equal(screen.id, 0);
    assert_spoiled(other, "surface.acquired");
    pawl_surface_acquire(view.surface, frame, PAWL_FOREVER, &screen);
    assert_spoiled(frame, "surface.acquired");
    assert_draws(&view);
    close_view(&view);
}

TEST(discarded_frames_use_up_no_images) {
    struct view view = open_view(gpu, NULL, 0);
    for (int i = 0; i < 3 * MORE_THAN_ITS_IMAGES; i++) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        draw_picture(&view, frame, acquire(&view, frame));
        assert_ok(pawl_frame_discard(frame));
        if (i % 10 == 0) assert_draws(&view);
    }
    close_view(&view); /* with an image acquired */
}

TEST(acquire_without_waiting_is_pending_or_right) {
    for (uint32_t most = 1; most <= PAWL_MAX_SURFACE_FRAMES; most++) {
        struct view view = open_view(gpu, &(pawl_surface_desc){.frames_in_flight = most}, 0);
        finish(pawl_frame_begin(gpu));
        int shown = 0;
        UNTIL(shown == MORE_THAN_ITS_IMAGES) {
            const pawl_frame frame = pawl_frame_begin(gpu);
            pawl_texture screen;
            toolkit_pump();
            const pawl_status status = pawl_surface_acquire(view.surface, frame, PAWL_NOW, &screen);
            assert_int_equal(status, screen.id ? PAWL_OK : PAWL_PENDING);
            if (status == PAWL_PENDING) {
                assert_ok(pawl_frame_discard(frame));
                continue;
            }
            assert_true(pawl_device_stats(gpu).frames_in_flight < most);
            draw_picture(&view, frame, screen);
            assert_submits(frame);
            shown++;
        }
        close_view(&view);
    }
}

TEST(surface_is_destroyed_under_an_open_frame) {
    const pawl_buffer counter = make_buffer(gpu, 0, NULL, 4);
    for (int discards = 0; discards < 2; discards++) {
        struct view view = open_view(gpu, NULL, 0), other = open_view(gpu, NULL, 1);
        assert_draws(&view);
        const pawl_frame frame = pawl_frame_begin(gpu);
        draw_picture(&view, frame, acquire(&view, frame));
        draw_picture(&other, frame, acquire(&other, frame));
        close_view(&view);
        PAWL_COPY(pass, frame, "count") {
            pawl_fill_buffer(pass, counter, 0, 4, 1);
        }
        if (discards) assert_ok(pawl_frame_discard(frame));
        else assert_spoiled(frame, "surface.destroyed");
        assert_int_equal(read_word(counter, 0), 0);
        assert_draws(&other);
        close_view(&other);
    }
}

TEST(window_closes_with_frames_in_flight) {
    for (int round = 0; round < 3; round++) {
        struct view view = open_view(gpu, &(pawl_surface_desc){.frames_in_flight = PAWL_MAX_SURFACE_FRAMES}, 0);
        for (int i = 0; i < PAWL_MAX_SURFACE_FRAMES; i++) show_frame(&view);
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_texture screen = acquire(&view, frame);
        draw_picture(&view, frame, screen);
        const pawl_ticket corner = pawl_read_texture(frame, (pawl_region){screen, .width = 1, .height = 1});
        assert_submits(frame);
        close_view(&view);
        uint32_t pixel = 0;
        assert_ok(pawl_ticket_read(corner, &pixel, sizeof pixel, PAWL_FOREVER));
        assert_pixel_near(pixel & GREEN, view.colors[0] & GREEN, 1);
    }
}

FRESH_TEST(device_is_destroyed_before_its_window) {
    struct view view = open_view(gpu, NULL, 0);
    assert_draws(&view);
    show_frame(&view);
    const pawl_frame frame = pawl_frame_begin(gpu);
    draw_picture(&view, frame, acquire(&view, frame));
    assert_ok(pawl_device_destroy(gpu));
    close_view(&view);
}

FRESH_TEST(new_device_takes_the_window_after_a_loss) {
    struct view view = open_view(gpu, NULL, 0);
    assert_draws(&view);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_texture screen = acquire(&view, frame);
    assert_ok(pawl_device_lose(gpu));
    assert_spoiled(frame, "device.lost");
    frame = pawl_frame_begin(gpu);
    assert_refused(pawl_surface_acquire(view.surface, frame, PAWL_FOREVER, &screen), "device.lost");
    assert_int_equal(screen.id, 0);
    assert_ok(pawl_device_destroy(gpu));

    view.gpu = pawl_device_create(NULL);
    view.surface = toolkit_surface(view.gpu, view.window, NULL);
    frame = pawl_frame_begin(view.gpu);
    assert_all(submit_and_read(frame, acquire(&view, frame)), 0);
    assert_ok(pawl_device_destroy(view.gpu));
    close_view(&view);
}

TEST(minimised_window_gives_no_texture_until_restored) {
    if (!toolkit_can_restore()) skip();
    struct view view = open_view(gpu, NULL, 0);
    for (int round = 0; round < 2; round++) {
        assert_draws(&view);
        toolkit_minimise(view.window);
        UNTIL(show_frame(&view) == PAWL_PENDING) {}
        for (int i = 0; i < 3; i++) assert_int_equal(show_frame(&view), PAWL_PENDING);
        toolkit_restore(view.window);
    }
    assert_draws(&view);
    close_view(&view);
}

/* Each frame leaves a buffer and its staging behind, for the device to reclaim. */
static void work_beside(const struct view *view, int frames) {
    for (int i = 0; i < frames; i++) {
        const pawl_frame frame = pawl_frame_begin(view->gpu);
        const pawl_buffer buffer = make_buffer(view->gpu, PAWL_BUFFER_STORAGE, NULL, 64 << 10);
        PAWL_COPY(pass, frame, "work") {
            pawl_write_buffer(pass, buffer, 0, view->colors, sizeof view->colors);
        }
        pawl_buffer_destroy(buffer);
        finish(frame);
        toolkit_pump();
    }
}

PLAIN_TEST(memory_is_flat_beside_a_window_that_is_never_drawn_to) {
    struct view view = open_view(pawl_device_create(&(pawl_device_desc){.allocator = counted_heap()}), NULL, 0);
    work_beside(&view, 30);
    assert_ok(pawl_device_save_cache(view.gpu)); /* so that no compile allocates meanwhile */
    const pawl_stats before = pawl_device_stats(view.gpu);
    const size_t blocks = heap_live_blocks();
    work_beside(&view, 300);
    const pawl_stats after = pawl_device_stats(view.gpu);
    assert_true(heap_live_blocks() <= blocks);
    assert_true(after.buffer_bytes <= before.buffer_bytes);
    assert_true(after.staging_bytes <= before.staging_bytes);
    assert_true(after.reserved_bytes <= before.reserved_bytes);
    assert_ok(pawl_device_destroy(view.gpu));
    close_view(&view);
    assert_int_equal(heap_live_blocks(), 0);
}

PLAIN_TEST(surface_survives_running_out_of_memory) {
    const pawl_device device = pawl_device_create(&(pawl_device_desc){.allocator = counted_heap()});
    struct view view = open_view(device, NULL, 0);
    pawl_status status = PAWL_ERROR_MEMORY;
    for (size_t allowed = 0; status == PAWL_ERROR_MEMORY; allowed++) {
        assert_ok(pawl_surface_destroy(view.surface));
        const pawl_frame frame = pawl_frame_begin(device);
        pawl_texture screen;
        heap_fail_after(allowed);
        view.surface = toolkit_surface(device, view.window, NULL);
        status = view.surface.id ? pawl_surface_acquire(view.surface, frame, PAWL_FOREVER, &screen) : PAWL_ERROR_MEMORY;
        heap_fail_after(SIZE_MAX);
        assert_int_equal(take_errors("memory.exhausted"), status == PAWL_ERROR_MEMORY);
        if (view.surface.id) assert_int_equal(pawl_frame_status(frame), status == PAWL_PENDING ? PAWL_OK : status);
        assert_ok(pawl_frame_discard(frame));
        if (view.surface.id) assert_draws(&view);
    }
    assert_ok(pawl_device_destroy(device));
    close_view(&view);
    assert_int_equal(heap_live_blocks(), 0);
}
