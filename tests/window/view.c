#include "window/view.h"

#include "picture.frag.h"
#include "picture.vert.h"

void recolor(struct view *view) {
    static uint64_t seed = 1;
    for (size_t i = 0; i < LENGTH(view->colors); i++) view->colors[i] = random_next(&seed) | RGBA(0, 0, 0, 255);
    const bool encoded = pawl_surface_describe(view->surface).color_space == PAWL_COLOR_SRGB_ENCODED;
    pawl_texture_destroy(view->palette);
    view->palette =
        make_texture(view->gpu, encoded ? PAWL_FORMAT_RGBA8_UNORM : PAWL_FORMAT_RGBA8_SRGB, 2, 2, view->colors);
}

struct view open_view(pawl_device gpu, const pawl_surface_desc *desc, int column) {
    struct view view = {.gpu = gpu, .window = toolkit_open((pawl_rect){40 + 300 * column, 60, WIDTH, HEIGHT})};
    view.surface = toolkit_surface(gpu, view.window, desc);
    assert_made(view.surface);
    const pawl_pipeline_desc state = {.colors[0].format = pawl_surface_describe(view.surface).format};
    view.pipeline = make_pipeline(gpu, &picture_vert, &picture_frag, &state);
    recolor(&view);
    return view;
}

void close_view(struct view *view) {
    assert_ok(pawl_surface_destroy(view->surface));
    toolkit_close(view->window);
    toolkit_pump();
}

static pawl_status try_acquire(const struct view *view, pawl_frame frame, pawl_texture *texture) {
    toolkit_pump();
    const pawl_status status = pawl_surface_acquire(view->surface, frame, PAWL_FOREVER, texture);
    if (status != PAWL_PENDING) assert_ok(status);
    assert_int_equal(texture->id != 0, status == PAWL_OK);
    return status;
}

pawl_texture acquire(const struct view *view, pawl_frame frame) {
    pawl_texture texture;
    UNTIL(try_acquire(view, frame, &texture) == PAWL_OK) {}
    return texture;
}

void draw_picture(const struct view *view, pawl_frame frame, pawl_texture target) {
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, view->pipeline);
    pawl_bind_texture(pass, 0, view->palette, (pawl_sampler){0});
    pawl_draw(pass, 3, 1, 0, 0);
    assert_ok(pawl_pass_end(pass));
}

pawl_status show_frame(const struct view *view) {
    const pawl_frame frame = pawl_frame_begin(view->gpu);
    pawl_texture screen;
    const pawl_status status = try_acquire(view, frame, &screen);
    if (status == PAWL_OK) draw_picture(view, frame, screen);
    assert_submits(frame);
    return status;
}

const uint32_t *submit_and_read(pawl_frame frame, pawl_texture texture) {
    const size_t size = region_size(pawl_whole(texture, 0));
    const pawl_ticket ticket = pawl_read_texture(frame, pawl_whole(texture, 0));
    assert_submits(frame);
    uint32_t *pixels = scratch(size);
    assert_ok(pawl_ticket_read_bgra(ticket, pixels, size, PAWL_FOREVER));
    for (uint32_t *p = pixels; p < pixels + size / 4; p++) *p = RGBA(*p >> 16 & 255, *p >> 8 & 255, *p & 255, *p >> 24);
    return pixels;
}

/* The colours pass through sRGB's curve and back, which may be off by one. */
bool is_picture(const struct view *view, const uint32_t *pixels, uint32_t width, uint32_t height) {
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            if (!pixel_is_near(*pixels++, view->colors[2 * (2 * y / height) + 2 * x / width], 1)) return false;
    return width && height;
}

void assert_draws(const struct view *view) {
    const pawl_frame frame = pawl_frame_begin(view->gpu);
    const pawl_texture screen = acquire(view, frame);
    const pawl_texture_desc size = pawl_texture_describe(screen);
    draw_picture(view, frame, screen);
    assert_true(is_picture(view, submit_and_read(frame, screen), size.width, size.height));
}
