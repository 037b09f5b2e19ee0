#include "support/support.h"

#include <pawl/extend.h>

#include <stdlib.h>

bool has_features(pawl_device gpu, pawl_features features) { return pawl_has(pawl_device_features(gpu), features); }

void need_features(pawl_device gpu, pawl_features features) {
    if (!has_features(gpu, features)) skip();
}

bool is_blind(void) { return getenv("PAWL_TEST_BLIND"); }

void need_software(pawl_device gpu) {
    if (!is_blind() && pawl_device_adapter(gpu).kind != PAWL_ADAPTER_SOFTWARE) skip();
}

void need_format(pawl_device gpu, pawl_format format, pawl_texture_usage usage) {
    if (!pawl_has(pawl_device_format(gpu, format).usage, usage)) skip();
}

void need_limit(pawl_device gpu, pawl_limit limit, uint64_t at_least) {
    const uint64_t value = pawl_device_limit(gpu, limit);
    if (value != PAWL_LIMIT_ABSENT && value < at_least) skip();
}

pawl_buffer make_buffer(pawl_device gpu, pawl_buffer_usage usage, const void *data, uint64_t size) {
    const pawl_buffer buffer =
        pawl_buffer_create(gpu, &(pawl_buffer_desc){.label = "buffer", .size = size, .usage = usage, .data = data});
    assert_made(buffer);
    return buffer;
}

static size_t packed_size(pawl_format format, uint32_t width, uint32_t height) {
    const pawl_format_info info = pawl_format_describe(format);
    const size_t across = (width + info.block_width - 1) / info.block_width;
    return across * ((height + info.block_height - 1) / info.block_height) * info.block_size;
}

static pawl_texture create_texture(pawl_device gpu, const pawl_texture_desc *desc) {
    const pawl_texture texture = pawl_texture_create(gpu, desc);
    assert_made(texture);
    return texture;
}

pawl_texture make_texture(pawl_device gpu, pawl_format format, uint32_t width, uint32_t height, const void *data) {
    return create_texture(gpu, &(pawl_texture_desc){.label = "texture",
                                                    .format = format,
                                                    .width = width,
                                                    .height = height,
                                                    .data = data,
                                                    .data_size = data ? packed_size(format, width, height) : 0});
}

pawl_texture make_target(pawl_device gpu, pawl_format format, uint32_t width, uint32_t height) {
    return create_texture(
        gpu, &(pawl_texture_desc){.label = "target",
                                  .format = format,
                                  .width = width,
                                  .height = height,
                                  .usage = PAWL_TEXTURE_TARGET |
                                           (pawl_device_format(gpu, format).usage & PAWL_TEXTURE_SAMPLED)});
}

pawl_shader make_shader(pawl_device gpu, const pawl_shader_desc *desc) {
    const pawl_shader shader = pawl_shader_create(gpu, desc);
    assert_made(shader);
    return shader;
}

static pawl_pipeline create_pipeline(pawl_device gpu, const pawl_pipeline_desc *desc) {
    const pawl_pipeline pipeline = pawl_pipeline_create(gpu, desc);
    pawl_shader_destroy(desc->compute);
    pawl_shader_destroy(desc->vertex);
    pawl_shader_destroy(desc->fragment);
    assert_made(pipeline);
    return pipeline;
}

pawl_pipeline make_compute(pawl_device gpu, const pawl_shader_desc *shader) {
    return create_pipeline(gpu, &(pawl_pipeline_desc){.compute = make_shader(gpu, shader)});
}

pawl_pipeline make_pipeline(pawl_device gpu, const pawl_shader_desc *vertex, const pawl_shader_desc *fragment,
                            const pawl_pipeline_desc *state) {
    pawl_pipeline_desc desc = state ? *state : (pawl_pipeline_desc){.colors[0].format = PAWL_FORMAT_RGBA8_UNORM};
    desc.vertex = make_shader(gpu, vertex);
    if (fragment) desc.fragment = make_shader(gpu, fragment);
    return create_pipeline(gpu, &desc);
}

pawl_pass begin_drawing(pawl_frame frame, pawl_texture target) {
    return pawl_render_begin(frame, &(pawl_render_desc){.label = "drawing", .colors[0].texture = target});
}

void look_up_entries(pawl_pass pass, pawl_pipeline reader, pawl_table table, pawl_buffer words) {
    pawl_bind_pipeline(pass, reader);
    pawl_bind_buffer(pass, 0, words, 0, PAWL_WHOLE);
    pawl_bind_table(pass, 1, table);
    pawl_dispatch(pass, 1, 1, 1);
}

void finish(pawl_frame frame) {
    pawl_fence fence;
    assert_ok(pawl_frame_submit(frame, &fence));
    assert_ok(pawl_fence_wait(fence, PAWL_FOREVER));
}

static void collect(pawl_frame frame, pawl_ticket ticket, void *out, size_t size) {
    assert_submits(frame);
    assert_uint_equal(pawl_ticket_size(ticket), size);
    assert_ok(pawl_ticket_read(ticket, out, size, PAWL_FOREVER));
}

void read_buffer(pawl_buffer buffer, uint64_t offset, void *out, size_t size) {
    const pawl_frame frame = pawl_frame_begin(pawl_handle_device(buffer.id));
    collect(frame, pawl_read_buffer(frame, buffer, offset, size), out, size);
}

uint32_t read_word(pawl_buffer buffer, uint32_t index) {
    uint32_t word;
    read_buffer(buffer, (uint64_t)index * sizeof word, &word, sizeof word);
    return word;
}

void read_region(pawl_region region, void *out, size_t size) {
    const pawl_frame frame = pawl_frame_begin(pawl_handle_device(region.texture.id));
    collect(frame, pawl_read_texture(frame, region), out, size);
}

void read_texture(pawl_texture texture, void *out, size_t size) { read_region(pawl_whole(texture, 0), out, size); }

uint32_t read_pixel(pawl_texture texture, uint32_t x, uint32_t y) {
    uint32_t pixel;
    read_region((pawl_region){.texture = texture, .x = x, .y = y, .width = 1, .height = 1}, &pixel, sizeof pixel);
    return pixel;
}

static pawl_format region_format(pawl_region region) {
    return region.stencil ? PAWL_FORMAT_S8 : pawl_texture_describe(region.texture).format;
}

size_t region_size(pawl_region region) {
    return packed_size(region_format(region), region.width, region.height) * (region.depth ? region.depth : 1);
}

static void check_bytes(const uint8_t *actual, const uint8_t *expected, size_t size, const char *file, int line) {
    if (is_blind()) return;
    for (size_t i = 0; i < size; i++)
        if (actual[i] != expected[i])
            fail_at(file, line, "Byte %zu of %zu is 0x%02x, not 0x%02x.", i, size, actual[i], expected[i]);
}

void check_buffer(pawl_buffer buffer, const void *bytes, size_t size, const char *file, int line) {
    uint8_t *actual = scratch(size);
    read_buffer(buffer, 0, actual, size);
    check_bytes(actual, bytes, size, file, line);
}

void check_region(pawl_region region, const void *bytes, size_t size, const char *file, int line) {
    uint8_t *actual = scratch(size);
    read_region(region, actual, size);
    check_bytes(actual, bytes, size, file, line);
}

void check_region_is(pawl_region region, uint32_t word, const char *file, int line) {
    const size_t size = region_size(region), texel = pawl_format_describe(region_format(region)).block_size;
    uint8_t *expected = scratch(size);
    for (size_t i = 0; i < size; i++) expected[i] = (uint8_t)(word >> i % texel % 4 * 8);
    check_region(region, expected, size, file, line);
}

bool pixel_is_near(uint32_t actual, uint32_t expected, int tolerance) {
    for (int shift = 0; shift < 32; shift += 8)
        if (abs((int)(actual >> shift & 0xff) - (int)(expected >> shift & 0xff)) > tolerance) return false;
    return true;
}

void check_pixel(uint32_t actual, uint32_t expected, int tolerance, const char *file, int line) {
    if (!is_blind() && !pixel_is_near(actual, expected, tolerance))
        fail_at(file, line, "The pixel is 0x%08x, not near 0x%08x.", (unsigned)actual, (unsigned)expected);
}
