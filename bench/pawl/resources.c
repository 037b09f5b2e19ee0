/* Making and reading back what several workloads need. */
#include "pawl/shared.h"

pawl_ring ring;
pawl_ticket tickets[IN_FLIGHT];
pawl_texture image;
pawl_buffer buffers[BUFFERS];
pawl_pipeline pipelines[PIPELINES];

pawl_buffer new_buffer(pawl_buffer_usage usage, size_t size, const void *data) {
    return pawl_buffer_create(gpu, &(pawl_buffer_desc){.size = size, .usage = usage, .data = data});
}

pawl_buffer over_image(pawl_buffer_usage usage, void *pixels) {
    return pawl_buffer_create(gpu, &(pawl_buffer_desc){.size = IMAGE_BYTES, .usage = usage, .host = pixels});
}

pawl_texture new_texture(pawl_texture_usage usage, uint32_t w, uint32_t h, const void *data) {
    return pawl_texture_create(
        gpu,
        &(pawl_texture_desc){.width = w, .height = h, .usage = usage, .data = data, .data_size = data ? w * h * 4 : 0});
}

void fetch(pawl_buffer buffer, void *out) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_ticket ticket =
        buffer.id ? pawl_read_buffer(frame, buffer, 0, PAWL_WHOLE) : pawl_read_texture(frame, pawl_whole(image, 0));
    pawl_frame_submit(frame, NULL);
    pawl_ticket_read(ticket, out, pawl_ticket_size(ticket), PAWL_FOREVER);
}

void image_result(void *out) { fetch((pawl_buffer){0}, out); }
void buffer_result(void *out) { fetch(buffers[0], out); }

pawl_color_target cleared(pawl_texture texture, uint32_t n) {
    struct pixel c = clear_color(n);
    return (pawl_color_target){.texture = texture, .clear = {c.r / 255.0, c.g / 255.0, c.b / 255.0, c.a / 255.0}};
}

pawl_pass begin_pass(pawl_frame frame, uint32_t n) {
    return pawl_render_begin(frame, &(pawl_render_desc){.colors[0] = cleared(image, n)});
}

pawl_ticket take_ticket(uint32_t n) {
    if (pawl_ring_acquire(ring, PAWL_NOW, &tickets[n % IN_FLIGHT]) != PAWL_OK) fail("no free slot in frame %u", n);
    return tickets[n % IN_FLIGHT];
}

pawl_pipeline new_pipeline(pawl_shader fragment) {
    return pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.vertex = SHADER(vert_uniform),
                                                           .fragment = fragment,
                                                           .colors[0].format = PAWL_FORMAT_RGBA8_UNORM});
}

pawl_texture new_numbered_texture(uint32_t index) {
    struct pixel texels[TEXTURE_SIDE * TEXTURE_SIDE];
    make_texture(index, texels);
    return new_texture(PAWL_TEXTURE_SAMPLED, TEXTURE_SIDE, TEXTURE_SIDE, texels);
}

void finish_gathering(pawl_frame frame, pawl_buffer gathered, void *out) {
    pawl_frame_submit(frame, NULL);
    fetch(gathered, out);
}

const pawl_depth_state depth_test = {.format = PAWL_FORMAT_D32_FLOAT, .compare = PAWL_COMPARE_LESS, .write = true};

pawl_sampler new_sampler(pawl_wrap wrap, pawl_compare compare) {
    return pawl_sampler_create(gpu, &(pawl_sampler_desc){.min = PAWL_FILTER_NEAREST,
                                                         .mag = PAWL_FILTER_NEAREST,
                                                         .mip = PAWL_FILTER_NEAREST,
                                                         .wrap_u = wrap,
                                                         .wrap_v = wrap,
                                                         .compare = compare});
}

pawl_texture new_depth(pawl_texture_usage usage, uint32_t side) {
    return pawl_texture_create(
        gpu, &(pawl_texture_desc){.format = depth_test.format, .width = side, .height = side, .usage = usage});
}
