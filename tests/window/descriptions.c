/* Descriptions, sizes and arguments, which need no window. */
#include "support/support.h"

static pawl_surface make_headless(pawl_device gpu) {
    return pawl_surface_create(gpu, &(pawl_surface_desc){.label = "nowhere", .width = 8, .height = 4});
}

TEST(wrong_descriptions_are_refused) {
    static char thing;
    const uint32_t too_wide = (uint32_t)pawl_device_limit(gpu, PAWL_LIMIT_MAX_TEXTURE_2D) + 1;
    const struct {
        pawl_surface_desc desc;
        const char *rule, *mention;
    } rows[] = {
        {{.width = 8}, "surface.size", "8 by 0"},
        {{.window = {PAWL_WINDOW_WAYLAND, .display = &thing, .handle = &thing}}, "surface.size", "0 by 0"},
        {{.width = too_wide, .height = 1}, "device.limit", "max_texture_2d"},
        {{.window = {PAWL_WINDOW_X11, .number = 1}}, "surface.window", "`display`"},
        {{.window = {PAWL_WINDOW_X11, .display = &thing}}, "surface.window", "`number`"},
        {{.window = {PAWL_WINDOW_WAYLAND, .display = &thing}}, "surface.window", "`handle`"},
        {{.window.kind = PAWL_WINDOW_WIN32}, "surface.window", "`handle`"},
        {{.window.kind = PAWL_WINDOW_METAL}, "surface.window", "`handle`"},
        {{.window = {PAWL_WINDOW_CANVAS, .selector = ""}}, "surface.window", "`selector`"},
        {{.window = {PAWL_WINDOW_CANVAS, .selector = memset(scratch(2000), 'a', 1999)}}, "surface.window", "1024"},
        {{.window.kind = PAWL_WINDOW_SDL}, "surface.window", "`sdl_window`"},
        {{.window.handle = &thing, .width = 1, .height = 1}, "surface.window", "HEADLESS"},
#ifdef __EMSCRIPTEN__
        {{.window = {PAWL_WINDOW_WIN32, .handle = &thing}, .width = 1, .height = 1},
         "driver.unsupported",
         "pawl_surface_create"},
#else
        {{.window = {PAWL_WINDOW_CANVAS, .selector = "#screen"}}, "driver.unsupported", "pawl_surface_create"},
#endif
        {{.window.kind = 99}, "argument.enum", "kind"},
        {{.color_space = 99}, "argument.enum", "color_space"},
        {{.present_mode = 99}, "argument.enum", "present_mode"},
        {{.alpha_mode = 99}, "argument.enum", "alpha_mode"},
        {{.usage = 1 << 9}, "argument.mask", "usage"},
        {{.frames_in_flight = PAWL_MAX_SURFACE_FRAMES + 1}, "limit.passed", "frames_in_flight"},
    };
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_none(pawl_surface_create(gpu, &rows[i].desc), rows[i].rule);
        assert_mentions(rows[i].mention);
    }
    assert_none(pawl_surface_create(gpu, NULL), "argument.null");
}

TEST(usage_must_suit_the_format) {
    if (pawl_device_format(gpu, PAWL_FORMAT_RGBA8_SRGB).usage & PAWL_TEXTURE_STORAGE) skip();
    pawl_surface_desc desc = {.width = 1, .height = 1, .usage = PAWL_TEXTURE_STORAGE};
    assert_none(pawl_surface_create(gpu, &desc), "surface.usage");
    assert_mentions("SRGB", "STORAGE");
    desc.color_space = PAWL_COLOR_SRGB_ENCODED;
    assert_int_equal(pawl_surface_describe(pawl_surface_create(gpu, &desc)).usage,
                     PAWL_TEXTURE_STORAGE | PAWL_TEXTURE_TARGET);
}

TEST(resize_counts_from_the_next_acquire) {
    const pawl_surface surface = make_headless(gpu);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_texture screen;
    assert_ok(pawl_surface_acquire(surface, frame, PAWL_NOW, &screen));
    assert_ok(pawl_surface_resize(surface, 5, 0));
    assert_int_equal(pawl_texture_describe(screen).width, 8);
    assert_submits(frame);

    frame = pawl_frame_begin(gpu);
    assert_int_equal(pawl_surface_acquire(surface, frame, PAWL_FOREVER, &screen), PAWL_PENDING);
    assert_int_equal(screen.id, 0);
    assert_ok(pawl_surface_resize(surface, 5, 7));
    assert_refused(pawl_surface_resize(surface, 1, UINT32_MAX), "device.limit");
    assert_ok(pawl_surface_acquire(surface, frame, PAWL_FOREVER, &screen));
    assert_int_equal(pawl_texture_describe(screen).height, 7);
    assert_int_equal(pawl_surface_describe(surface).width, 5);
    assert_submits(frame);
}

static void measure_and_destroy(void *user, uint32_t *width, uint32_t *height) {
    pawl_surface_destroy(*(const pawl_surface *)user);
    *width = *height = 1;
}

TEST(measured_window_takes_no_resize_and_may_call_pawl) {
    pawl_surface surface = {0};
    surface =
        pawl_surface_create(gpu, &(pawl_surface_desc){.window = {.measure = measure_and_destroy, .user = &surface}});
    assert_refused(pawl_surface_resize(surface, 2, 2), "surface.size");
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_surface_acquire(surface, frame, PAWL_NOW, &(pawl_texture){0});
    assert_spoiled(frame, "handle.ended");
}

FRESH_TEST(wrong_acquires_spoil_the_frame) {
    const pawl_surface surface = make_headless(gpu);
    pawl_texture screen;
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_surface_acquire(surface, frame, PAWL_NOW, NULL);
    assert_spoiled(frame, "argument.null");

    frame = pawl_frame_begin(gpu);
    pawl_copy_begin(frame, "open");
    pawl_surface_acquire(surface, frame, PAWL_NOW, &screen);
    assert_spoiled(frame, "frame.pass-open");
    assert_refused(pawl_surface_acquire(surface, frame, PAWL_NOW, &screen), "handle.ended");

    const pawl_device other = pawl_device_create(NULL);
    frame = pawl_frame_begin(other);
    pawl_surface_acquire(surface, frame, PAWL_NOW, &screen);
    assert_spoiled(frame, "handle.foreign");
    assert_ok(pawl_device_destroy(other));

    frame = pawl_frame_begin(gpu);
    for (int i = 0; i < PAWL_MAX_FRAME_SURFACES; i++)
        assert_ok(pawl_surface_acquire(make_headless(gpu), frame, PAWL_NOW, &screen));
    pawl_surface_acquire(surface, frame, PAWL_NOW, &screen);
    assert_spoiled(frame, "limit.passed");
}

TEST(destroyed_surface_is_an_ended_handle) {
    const pawl_surface surface = make_headless(gpu);
    assert_refused(pawl_surface_set_present_mode(surface, 99), "argument.enum");
    assert_ok(pawl_surface_destroy(surface));
    assert_ok(pawl_surface_destroy(surface));
    assert_refused(pawl_surface_resize(surface, 1, 1), "handle.ended");
    assert_mentions(" surface ");
    assert_int_equal(pawl_surface_describe(surface).format, PAWL_FORMAT_NONE);
    assert_reported("handle.ended");
}
