/* Buffers, mapping, and the caller's own memory. */
#include "common.h"

static void *map(pawl_buffer buffer, uint64_t offset, uint64_t size) {
    void *view = NULL;
    assert_ok(pawl_buffer_map(buffer, offset, size, PAWL_FOREVER, &view));
    return view;
}

TEST(buffer_of_any_size_and_usage_keeps_its_data) {
    const uint64_t sizes[] = {1, 3, 4, 255, 4097, 300001};
    const pawl_buffer_usage all =
        PAWL_BUFFER_VERTEX | PAWL_BUFFER_INDEX | PAWL_BUFFER_UNIFORM | PAWL_BUFFER_STORAGE | PAWL_BUFFER_INDIRECT;
    const pawl_buffer_usage usages[] = {0, all, PAWL_BUFFER_MAP_WRITE};
    for (size_t i = 0; i < LENGTH(sizes) * LENGTH(usages); i++) {
        const size_t size = (size_t)sizes[i / LENGTH(usages)];
        const void *data = random_bytes(i, size);
        const pawl_buffer buffer = make_buffer(gpu, usages[i % LENGTH(usages)], data, size);
        const pawl_buffer_desc desc = pawl_buffer_describe(buffer);
        assert_true(desc.size == size && desc.usage == usages[i % LENGTH(usages)] && !desc.data);
        assert_buffer(buffer, data, size);
        pawl_buffer_destroy(buffer);
    }
}

TEST(buffer_description_is_checked) {
    uint32_t memory = 0;
    const uint32_t before = pawl_device_stats(gpu).buffers;
    assert_none(new_buffer(.label = "void"), "buffer.empty");
    assert_mentions("\"void\"");
    assert_none(new_buffer(.size = 4, .usage = UINT64_C(1) << 40), "argument.mask");
    assert_none(new_buffer(.size = UINT64_MAX), "device.limit");
    assert_none(new_buffer(.size = pawl_device_limit(gpu, PAWL_LIMIT_MAX_BUFFER_SIZE) + 1), "device.limit");
    assert_none(new_buffer(.size = 4, .usage = PAWL_BUFFER_MAP_READ | PAWL_BUFFER_MAP_WRITE), "buffer.map-usage");
    assert_none(new_buffer(.size = 4, .usage = PAWL_BUFFER_MAP_WRITE | PAWL_BUFFER_VERTEX), "buffer.map-usage");
    assert_none(new_buffer(.size = 4, .usage = PAWL_BUFFER_STORAGE, .host = &memory), "buffer.host");
    assert_none(new_buffer(.size = 4, .usage = PAWL_BUFFER_MAP_READ, .host = &memory, .data = "abc"), "buffer.host");
    assert_int_equal(pawl_device_stats(gpu).buffers, before);
}

TEST(mapping_carries_bytes_both_ways_and_waits_for_the_gpu) {
    const pawl_buffer up = make_buffer(gpu, PAWL_BUFFER_MAP_WRITE, NULL, 64), middle = new_buffer(.size = 64);
    const pawl_buffer down = make_buffer(gpu, PAWL_BUFFER_MAP_READ, NULL, 64);
    uint8_t expected[64] = {0};
    for (uint8_t round = 1; round < 6; round++) {
        const size_t offset = (size_t)round * 7;
        memset(map(up, offset, 9), round, 9);
        memset(expected + offset, round, 9);
        assert_ok(pawl_buffer_unmap(up));
        IN_COPY(pawl_copy_buffer(pass, middle, 0, up, 0, PAWL_WHOLE), pawl_copy_buffer(pass, down, 0, middle, 0, 64));
        assert_memory_equal(map(down, 3, PAWL_WHOLE), expected + 3, 61);
        assert_ok(pawl_buffer_unmap(down));
    }
}

TEST(mappable_buffer_starts_as_its_data_or_as_zeros) {
    const uint8_t zeros[40] = {0}, *data = random_bytes(1, 40);
    for (pawl_buffer_usage usage = PAWL_BUFFER_MAP_READ; usage <= PAWL_BUFFER_MAP_WRITE; usage <<= 1) {
        const pawl_buffer full = make_buffer(gpu, usage, data, 40);
        assert_memory_equal(map(full, 0, 40), data, 40);
        assert_ok(pawl_buffer_destroy(full));
        assert_memory_equal(map(make_buffer(gpu, usage, NULL, 40), 0, 40), zeros, 40);
    }
}

TEST(mapping_is_checked) {
    const pawl_buffer buffer = new_buffer(.label = "up", .size = 16, .usage = PAWL_BUFFER_MAP_WRITE);
    void *view = &view;
    assert_refused(pawl_buffer_map(make_word(gpu, 1), 0, 4, PAWL_NOW, &view), "buffer.usage");
    assert_null(view);
    assert_refused(pawl_buffer_map(buffer, 12, 5, PAWL_NOW, &view), "buffer.out-of-range");
    assert_mentions("\"up\"", "12", "16");
    assert_refused(pawl_buffer_map(buffer, UINT64_MAX - 3, 8, PAWL_NOW, &view), "buffer.out-of-range");
    assert_refused(pawl_buffer_unmap(buffer), "buffer.not-mapped");
    map(buffer, 0, 16);
    assert_refused(pawl_buffer_map(buffer, 0, 4, PAWL_NOW, &view), "buffer.mapped");
    assert_ok(pawl_buffer_unmap(buffer));
    assert_refused(pawl_buffer_unmap(buffer), "buffer.not-mapped");
}

TEST(mappable_buffers_are_copied_one_way) {
    const pawl_buffer up = make_buffer(gpu, PAWL_BUFFER_MAP_WRITE, NULL, 4), buffer = make_word(gpu, 1);
    const pawl_buffer down = make_buffer(gpu, PAWL_BUFFER_MAP_READ, NULL, 4);
    REFUSED_IN_COPY("buffer.usage", pawl_copy_buffer(pass, up, 0, buffer, 0, 4));
    REFUSED_IN_COPY("buffer.usage", pawl_copy_buffer(pass, buffer, 0, down, 0, 4));
}

TEST(submit_refuses_a_frame_whose_buffer_is_mapped_then) {
    const pawl_buffer up = new_buffer(.label = "up", .size = 4, .usage = PAWL_BUFFER_MAP_WRITE);
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_frame early = pawl_frame_begin(gpu), late = pawl_frame_begin(gpu);
    PAWL_COPY(pass, early, NULL) {
        pawl_copy_buffer(pass, buffer, 0, up, 0, 4);
    }
    memcpy(map(up, 0, 4), &(uint32_t){2}, 4);
    PAWL_COPY(pass, late, NULL) {
        pawl_copy_buffer(pass, buffer, 0, up, 0, 4);
    }
    assert_spoiled(early, "buffer.mapped");
    assert_mentions("\"up\"");
    assert_int_equal(read_word(buffer, 0), 1);
    pawl_buffer_unmap(up);
    assert_submits(late);
    assert_int_equal(read_word(buffer, 0), 2);
}

TEST(host_memory_at_any_address_is_copied_and_nothing_beside_it) {
    enum { MARGIN = 8192 };
    const struct {
        size_t shift, size;
    } cases[] = {{0, 4096}, {1, 1}, {3, 4099}, {4, 8}, {4095, 70001}, {16, 3 << 20}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const size_t size = cases[i].size, all = size + 3 * MARGIN;
        uint8_t *source = random_bytes(i, all), *landing = random_bytes(99, all), *expected = random_bytes(99, all);
        uint8_t *from = source + MARGIN - (uintptr_t)source % 4096 + cases[i].shift;
        uint8_t *to = landing + MARGIN - (uintptr_t)landing % 4096 + cases[i].shift;
        const pawl_buffer up = new_buffer(.size = size, .usage = PAWL_BUFFER_MAP_WRITE, .host = from);
        const pawl_buffer down = new_buffer(.size = size, .usage = PAWL_BUFFER_MAP_READ, .host = to);
        const pawl_buffer middle = new_buffer(.size = size);
        for (int round = 0; round < 2; round++) {
            IN_COPY(pawl_copy_buffer(pass, middle, 0, up, 0, size), pawl_copy_buffer(pass, down, 0, middle, 0, size));
            memcpy(expected + (to - landing), from, size);
            assert_ptr_equal(map(down, 0, PAWL_WHOLE), to);
            assert_memory_equal(landing, expected, all);
            assert_ptr_equal(map(up, size - 1, 1), from + size - 1);
            from[size - 1]++;
            pawl_buffer_unmap(up);
            pawl_buffer_unmap(down);
        }
        pawl_buffer_destroy(up);
        pawl_buffer_destroy(down);
        pawl_buffer_destroy(middle);
    }
}

TEST(host_memory_at_an_odd_address_carries_texels_and_keeps_the_bytes_between_rows) {
    enum { PITCH = 28, SIZE = 2 * PITCH + 20 };
    uint8_t *from = (uint8_t *)random_bytes(1, SIZE + 1) + 1, *to = (uint8_t *)random_bytes(2, SIZE + 3) + 3;
    uint8_t expected[SIZE];
    memcpy(expected, to, SIZE);
    for (size_t row = 0; row < 3; row++) memcpy(expected + row * PITCH, from + row * PITCH, 20);
    const pawl_buffer up = new_buffer(.size = SIZE, .usage = PAWL_BUFFER_MAP_WRITE, .host = from);
    const pawl_buffer down = new_buffer(.size = SIZE, .usage = PAWL_BUFFER_MAP_READ, .host = to);
    const pawl_region all = pawl_whole(make_texture(gpu, RGBA8, 5, 3, NULL), 0);
    IN_COPY(pawl_copy_to_texture(pass, all, (pawl_buffer_pixels){.buffer = up, .row_pitch = PITCH}),
            pawl_copy_to_buffer(pass, (pawl_buffer_pixels){.buffer = down, .row_pitch = PITCH}, all));
    assert_memory_equal(map(down, 0, PAWL_WHOLE), expected, SIZE);
    pawl_buffer_destroy(up);
    pawl_buffer_destroy(down);
}

/* A small copy into a large buffer must not cost the whole buffer. A byte that pawl did not see written shows that. */
TEST(host_memory_is_written_only_around_what_frames_copy) {
    uint32_t *words = scratch(4096);
    const pawl_buffer buffer = new_buffer(.size = 4096, .usage = PAWL_BUFFER_MAP_READ, .host = words);
    const pawl_texture texture = make_solid(gpu, 1, 1, BLUE);
    const pawl_frame later = pawl_frame_begin(gpu);
    PAWL_COPY(pass, later, NULL) {
        pawl_copy_to_buffer(pass, (pawl_buffer_pixels){.buffer = buffer, .offset = 400}, pawl_whole(texture, 0));
    }
    words[0] = words[1023] = WHITE;
    void *view = NULL;
    IN_COPY(pawl_fill_buffer(pass, buffer, 800, 4, RED));
    assert_ok(pawl_buffer_map(buffer, 0, 0, PAWL_FOREVER, &view));
    assert_ok(pawl_buffer_unmap(buffer));
    assert_true(words[100] == 0 && words[200] == RED);
    finish(later);
    assert_true(words[100] == BLUE && words[200] == RED);

    words[200] = WHITE;
    IN_COPY(pawl_fill_buffer(pass, buffer, 1200, 4, GREEN));
    pawl_buffer_destroy(buffer);
    assert_true(words[0] == WHITE && words[200] == WHITE && words[300] == GREEN && words[1023] == WHITE);
}

TEST(host_memory_is_read_as_it_stands_at_each_submit) {
    enum { SIDE = 160, PITCH = SIDE * 4, HALF = SIDE / 2 * PITCH };
    uint8_t *memory = scratch(2 * HALF);
    const uint8_t *painted = random_bytes(1, 2 * HALF);
    const pawl_buffer up = new_buffer(.size = 2 * HALF, .usage = PAWL_BUFFER_MAP_WRITE, .host = memory);
    const pawl_buffer early = new_buffer(.size = HALF), late = new_buffer(.size = HALF);
    const pawl_texture image = make_texture(gpu, RGBA8, SIDE, SIDE, NULL);
    const pawl_frame first = pawl_frame_begin(gpu);
    PAWL_COPY(pass, first, NULL) {
        pawl_copy_buffer(pass, early, 0, up, 0, HALF);
        pawl_copy_to_texture(pass, pawl_whole(image, 0), (pawl_buffer_pixels){.buffer = up});
    }
    memcpy(map(up, 0, PAWL_WHOLE), painted, 2 * HALF);
    pawl_buffer_unmap(up);
    assert_submits(first);
    IN_COPY(pawl_copy_buffer(pass, late, 0, up, HALF, HALF));
    memset(map(up, 0, PAWL_WHOLE), 0, 2 * HALF);
    pawl_buffer_destroy(up);
    assert_buffer(early, painted, HALF);
    assert_buffer(late, painted + HALF, HALF);
    assert_region(pawl_whole(image, 0), painted, 2 * HALF);
}

TEST(host_memory_is_the_callers_again_after_destroy) {
    uint32_t *from = random_bytes(1, 1 << 20), *to = scratch(1 << 20);
    const pawl_buffer up = new_buffer(.size = 1 << 20, .usage = PAWL_BUFFER_MAP_WRITE, .host = from);
    const pawl_buffer down = new_buffer(.size = 1 << 20, .usage = PAWL_BUFFER_MAP_READ, .host = to);
    const pawl_buffer middle = new_buffer(.size = 1 << 20);
    IN_COPY(pawl_copy_buffer(pass, middle, 0, up, 0, PAWL_WHOLE), pawl_fill_buffer(pass, down, 0, PAWL_WHOLE, 7));
    pawl_buffer_destroy(up);
    pawl_buffer_destroy(down);
    memset(from, 0, 1 << 20);
    memset(to, 0, 1 << 20);
    assert_buffer(middle, random_bytes(1, 1 << 20), 1 << 20);
    assert_memory_equal(to, from, 1 << 20);
}

TEST(destroying_a_host_buffer_spoils_the_open_frames_that_use_it) {
    uint32_t memory = 5;
    const pawl_buffer up = new_buffer(.label = "mine", .size = 4, .usage = PAWL_BUFFER_MAP_WRITE, .host = &memory);
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_frame user = pawl_frame_begin(gpu), bystander = pawl_frame_begin(gpu);
    PAWL_COPY(pass, user, NULL) {
        pawl_copy_buffer(pass, buffer, 0, up, 0, 4);
    }
    assert_int_equal(pawl_buffer_destroy(up), PAWL_OK);
    assert_spoiled(user, "buffer.host-gone");
    assert_mentions("\"mine\"");
    assert_submits(bystander);
    assert_int_equal(read_word(buffer, 0), 1);
}

TEST(field_of_a_later_version_is_refused) {
    assert_none(new_buffer(.size = 4, .reserved[1] = 1), "argument.unknown-field");
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    REFUSED_IN_FRAME("argument.unknown-field",
                     begin_render(frame, .colors[0].texture = target, .colors[7].reserved[0] = 1));
}
