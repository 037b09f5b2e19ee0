/* Copies that are scattered, or that Vulkan cannot do as they are asked, put the same bytes in the same places. */
#include "modes.h"

enum { BUFFERS = 5, BUFFER_BYTES = 200000, CELL = 4000, SPANS = BUFFERS * BUFFER_BYTES / CELL };

/* One write, fill or copy somewhere in each cell of each buffer. Returns how many the driver was asked for. */
static uint64_t scatter_spans(pawl_device gpu, uint64_t seed) {
    uint8_t *model = random_bytes(seed, (size_t)BUFFERS * BUFFER_BYTES), *data = random_bytes(seed + 1, CELL);
    pawl_buffer buffers[BUFFERS], source = make_buffer(gpu, 0, data, CELL);
    for (size_t i = 0; i < BUFFERS; i++)
        buffers[i] = make_buffer(gpu, PAWL_BUFFER_STORAGE, model + i * BUFFER_BYTES, BUFFER_BYTES);
    finish(pawl_frame_begin(gpu));
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, "spans");
    for (size_t i = 0; i < SPANS; i++) {
        const uint32_t unit = i % 2 ? 4 : 16, size = unit * (1 + random_below(&seed, CELL / 2 / unit));
        const size_t offset = i / BUFFERS * CELL + (size_t)unit * random_below(&seed, CELL / 4 / unit);
        const uint32_t kind = random_below(&seed, 3), from = unit * random_below(&seed, 50);
        uint8_t *expected = model + i % BUFFERS * BUFFER_BYTES + offset;
        uint32_t word;
        memcpy(&word, data + from, sizeof word);
        if (kind == 0) pawl_write_buffer(pass, buffers[i % BUFFERS], offset, data + from, size);
        if (kind == 1) pawl_copy_buffer(pass, buffers[i % BUFFERS], offset, source, from, size);
        if (kind == 2) pawl_fill_buffer(pass, buffers[i % BUFFERS], offset, size, word);
        for (size_t at = 0; at < size; at++) expected[at] = data[from + (kind == 2 ? at % 4 : at)];
    }
    pawl_pass_end(pass);
    const uint64_t calls = finish_counted(gpu, frame).copy_calls;
    for (size_t i = 0; i < BUFFERS; i++) assert_buffer(buffers[i], model + i * BUFFER_BYTES, BUFFER_BYTES);
    return calls;
}

PLAIN_TEST(many_spans_take_one_dispatch) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        assert_int_equal(scatter_spans(device_in(PAWL_FAST_PATHS_OFF), seed), SPANS);
        assert_int_equal(scatter_spans(device_in(PAWL_FAST_PATHS_FORCED), seed), 1);
    }
}

PLAIN_TEST(large_and_ragged_spans_stay_copies) {
    enum { SIZE = 100001 };
    gpu = device_in(PAWL_FAST_PATHS_FORCED);
    uint8_t *bytes = random_bytes(1, SIZE), *expected = scratch(SIZE);
    pawl_buffer buffer = make_buffer(gpu, 0, expected, SIZE);
    finish(pawl_frame_begin(gpu));
    const uint32_t spans[][2] = {{0, 16}, {64, 70000}, {80000, 8}, {SIZE - 5, 5}};
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, NULL);
    for (size_t i = 0; i < LENGTH(spans); i++) {
        pawl_write_buffer(pass, buffer, spans[i][0], bytes + spans[i][0], spans[i][1]);
        memcpy(expected + spans[i][0], bytes + spans[i][0], spans[i][1]);
    }
    pawl_pass_end(pass);
    assert_int_equal(finish_counted(gpu, frame).copy_calls, 3);
    assert_buffer(buffer, expected, SIZE);
}

enum { WIDTH = 150, HEIGHT = 90, COLUMNS = 3, ROWS = 3, RECTS = COLUMNS * ROWS };

/* A rectangle somewhere in each cell of a grid, from staging or from the caller's memory. */
static uint64_t scatter_rects(pawl_device gpu, pawl_format format, bool from_host) {
    const size_t texel = pawl_format_describe(format).block_size, pitch = WIDTH * texel, size = pitch * HEIGHT;
    uint8_t *model = random_bytes(1, size), *image = random_bytes(2, size);
    pawl_texture texture = make_texture(gpu, format, WIDTH, HEIGHT, model);
    pawl_buffer host =
        pawl_buffer_create(gpu, &(pawl_buffer_desc){.size = size, .usage = PAWL_BUFFER_MAP_WRITE, .host = image});
    finish(pawl_frame_begin(gpu));
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, "rectangles");
    uint64_t seed = format;
    for (uint32_t i = 0; i < RECTS; i++) {
        pawl_region to = {.texture = texture, .x = i % COLUMNS * 50, .y = i / COLUMNS * 30};
        to.x += random_below(&seed, 9);
        to.y += random_below(&seed, 9);
        to.width = 1 + random_below(&seed, 40);
        to.height = 1 + random_below(&seed, 20);
        const size_t offset = to.y * pitch + to.x * texel;
        if (from_host) pawl_copy_to_texture(pass, to, (pawl_buffer_pixels){host, offset, pitch, 0});
        else pawl_write_texture(pass, to, (pawl_pixels){image + offset, size - offset, pitch, 0});
        for (size_t y = 0; y < to.height; y++)
            memcpy(model + offset + y * pitch, image + offset + y * pitch, to.width * texel);
    }
    pawl_pass_end(pass);
    const uint64_t calls = finish_counted(gpu, frame).copy_calls;
    pawl_buffer_destroy(host);
    assert_region(pawl_whole(texture, 0), model, size);
    return calls;
}

/* Random bytes hold NaNs, denormals and the least SNORM value, none of which a store in their own format would keep. */
PLAIN_TEST(many_rectangles_take_one_dispatch) {
    const pawl_format tried[] = {PAWL_FORMAT_R8_SNORM,      PAWL_FORMAT_R16_FLOAT,    PAWL_FORMAT_BGRA8_SRGB,
                                 PAWL_FORMAT_RGB9E5_UFLOAT, PAWL_FORMAT_RGBA16_FLOAT, PAWL_FORMAT_RGBA32_FLOAT,
                                 PAWL_FORMAT_R32_UINT};
    pawl_device off = device_in(PAWL_FAST_PATHS_OFF), forced = device_in(PAWL_FAST_PATHS_FORCED);
    for (size_t i = 0; i < LENGTH(tried); i++) {
        assert_int_equal(scatter_rects(off, tried[i], false), RECTS);
        assert_int_equal(scatter_rects(forced, tried[i], false), 1);
        assert_int_equal(scatter_rects(off, tried[i], true), RECTS);
        const bool whole_words = pawl_format_describe(tried[i]).block_size >= 4;
        assert_int_equal(scatter_rects(forced, tried[i], true), whole_words ? 1 : RECTS);
    }
}

/* Through a texture of three slices and back, with gaps between rows and slices that must keep their bytes. */
static void check_host_round_trip(pawl_device gpu, pawl_format format, size_t shift) {
    enum { SIZE = 2048, SIDE = 3 };
    const pawl_format_info info = pawl_format_describe(format);
    const size_t row = (size_t)SIDE * info.block_size, row_pitch = row + (size_t)2 * info.block_size;
    const size_t slice_pitch = (SIDE * row_pitch + (size_t)3 * info.block_size) / 4 * 4;
    uint8_t *from = random_bytes(1, SIZE + 32), *to = random_bytes(2, SIZE + 32),
            *expected = random_bytes(2, SIZE + 32);
    pawl_buffer_desc desc = {.size = SIZE, .usage = PAWL_BUFFER_MAP_WRITE, .host = from + shift};
    pawl_buffer source = pawl_buffer_create(gpu, &desc);
    desc = (pawl_buffer_desc){.size = SIZE, .usage = PAWL_BUFFER_MAP_READ, .host = to + shift};
    pawl_buffer sink = pawl_buffer_create(gpu, &desc);
    pawl_texture texture = pawl_texture_create(
        gpu, &(pawl_texture_desc){
                 .kind = PAWL_TEXTURE_2D_ARRAY, .format = format, .width = SIDE, .height = SIDE, .depth = SIDE});
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, NULL);
    pawl_copy_to_texture(pass, pawl_whole(texture, 0), (pawl_buffer_pixels){source, 16, row_pitch, slice_pitch});
    pawl_copy_to_buffer(pass, (pawl_buffer_pixels){sink, 16, row_pitch, slice_pitch}, pawl_whole(texture, 0));
    pawl_fill_buffer(pass, sink, SIZE - 8, 8, 0x04030201);
    pawl_pass_end(pass);
    finish(frame);
    void *view;
    assert_ok(pawl_buffer_map(sink, 0, PAWL_WHOLE, PAWL_FOREVER, &view));
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        const size_t at = shift + 16 + i / SIDE * slice_pitch + i % SIDE * row_pitch;
        memcpy(expected + at, from + at, row);
    }
    for (size_t i = 0; i < 8; i++) expected[shift + SIZE - 8 + i] = (uint8_t)(1 + i % 4);
    assert_memory_equal(to, expected, SIZE + 32);
    pawl_buffer_destroy(source);
    pawl_buffer_destroy(sink);
}

TEST_IN_EACH_MODE(host_memory_at_any_address_is_copied_exactly) {
    const size_t shifts[] = {0, 1, 4, 7};
    for (size_t i = 0; i < LENGTH(shifts); i++) {
        check_host_round_trip(gpu, PAWL_FORMAT_RGBA8_UNORM, shifts[i]);
        check_host_round_trip(gpu, PAWL_FORMAT_RGBA32_UINT, shifts[i]);
        check_host_round_trip(gpu, PAWL_FORMAT_D16_UNORM, shifts[i]);
    }
}

TEST_IN_EACH_MODE(blits_go_between_slices_and_layers) {
    const uint32_t *texels = random_bytes(1, 3 * sizeof(uint32_t[4]));
    pawl_texture_desc desc = {
        .kind = PAWL_TEXTURE_3D, .width = 2, .height = 2, .depth = 3, .data = texels, .data_size = 48};
    pawl_texture volume = pawl_texture_create(gpu, &desc);
    desc.kind = PAWL_TEXTURE_2D_ARRAY;
    pawl_texture layers = pawl_texture_create(gpu, &desc);
    const pawl_region slices = {volume, .x = 1, .z = 1, .width = 1, .height = 2};
    const pawl_region column = {layers, .z = 1, .width = 1, .height = 2};
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, NULL);
    pawl_blit(pass, &(pawl_blit_desc){.to = column, .from = slices, .flip_y = true});
    pawl_blit(pass, &(pawl_blit_desc){.to = slices, .from = column});
    pawl_pass_end(pass);
    finish(frame);
    const uint32_t flipped[] = {texels[7], texels[5]};
    assert_region(column, flipped, sizeof flipped);
    assert_region(slices, flipped, sizeof flipped);
}
