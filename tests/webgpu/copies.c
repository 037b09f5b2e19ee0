/* What WebGPU has no command for, and blits by drawing. */
#include "common.h"
#include "cover.vert.h"
#include "halves.comp.h"
#include "halves.frag.h"

enum { HALF = 256 };

TEST(dispatches_read_one_range_of_a_buffer_and_write_another) {
    const pawl_pipeline pipeline = make_compute(gpu, &halves_comp);
    const pawl_buffer both =
        make_buffer(gpu, PAWL_BUFFER_STORAGE | PAWL_BUFFER_UNIFORM | PAWL_BUFFER_INDIRECT, NULL, 3 * HALF);
    IN_COPY(pawl_fill_buffer(pass, both, 2 * HALF, 12, 1));
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_compute_begin(frame, "turns");
    pawl_group_push(frame, "around the copies");
    pawl_bind_pipeline(pass, pipeline);
    for (uint64_t i = 0; i < 5; i++) {
        pawl_bind_buffer(pass, 0, both, i % 2 * HALF, 4);
        pawl_bind_buffer(pass, 1, both, (i + 1) % 2 * HALF, 4);
        if (i < 3) pawl_dispatch(pass, 1, 1, 1);
        else pawl_dispatch_indirect(pass, both, 2 * HALF);
    }
    pawl_group_pop(frame);
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_int_equal(read_word(both, 0), 5);
    assert_int_equal(read_word(both, HALF / 4), 4);
}

TEST(draws_read_one_range_of_a_buffer_and_write_another) {
    need_features(gpu, PAWL_FEATURE_FRAGMENT_WRITES);
    const pawl_pipeline pipeline = make_pipeline(gpu, &cover_vert, &halves_frag, NULL);
    const pawl_buffer both = make_buffer(gpu, PAWL_BUFFER_STORAGE | PAWL_BUFFER_UNIFORM, NULL, 2 * HALF);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_frame frame = pawl_frame_begin(gpu);
    for (uint64_t i = 0; i < 3; i++) {
        const pawl_pass pass = begin_drawing(frame, target);
        pawl_bind_pipeline(pass, pipeline);
        pawl_bind_buffer(pass, 0, both, i % 2 * HALF, 4);
        pawl_bind_buffer(pass, 1, both, (i + 1) % 2 * HALF, 4);
        pawl_draw(pass, 3, 1, 0, 0);
        pawl_pass_end(pass);
    }
    assert_submits(frame);
    assert_int_equal(read_word(both, 0), 3);
}

TEST(large_odd_ranges_are_read_and_filled_exactly) {
    enum { SIZE = (5 << 19) + 3 };
    uint8_t *bytes = random_bytes(3, SIZE), *got = scratch(SIZE);
    const pawl_buffer buffer = make_buffer(gpu, 0, bytes, SIZE);
    IN_COPY(pawl_fill_buffer(pass, buffer, 8, 600000, 0x07070707));
    memset(bytes + 8, 7, 600000);
    read_buffer(buffer, 1, got, SIZE - 1);
    assert_memory_equal(got, bytes + 1, SIZE - 1);
}

TEST(depth_and_stencil_of_odd_widths_go_both_ways) {
    enum { WIDTH = 7, HEIGHT = 5 };
    need_format(gpu, PAWL_FORMAT_D32_FLOAT_S8, PAWL_TEXTURE_TARGET);
    float depths[WIDTH * HEIGHT];
    for (size_t i = 0; i < LENGTH(depths); i++) depths[i] = (float)i / 37;
    const uint8_t *bytes = random_bytes(4, 2 * LENGTH(depths));
    const pawl_region narrow = pawl_whole(make_target(gpu, PAWL_FORMAT_D16_UNORM, WIDTH, HEIGHT), 0);
    const pawl_region depth = pawl_whole(make_target(gpu, PAWL_FORMAT_D32_FLOAT_S8, WIDTH, HEIGHT), 0);
    pawl_region stencil = depth;
    stencil.stencil = true;
    IN_COPY(pawl_write_texture(pass, stencil, packed(bytes, LENGTH(depths))),
            pawl_write_texture(pass, depth, packed(depths, sizeof depths)),
            pawl_write_texture(pass, narrow, packed(bytes, 2 * LENGTH(depths))));
    assert_region(depth, depths, sizeof depths);
    assert_region(stencil, bytes, LENGTH(depths));
    assert_region(narrow, bytes, 2 * LENGTH(depths));
}

TEST(mappable_buffer_keeps_the_bytes_that_a_copy_leaves_alone) {
    uint8_t host[16] = {0};
    const pawl_buffer from = make_buffer(gpu, 0, "abc", 3);
    const pawl_buffer to =
        pawl_buffer_create(gpu, &(pawl_buffer_desc){.size = sizeof host, .usage = PAWL_BUFFER_MAP_READ, .host = host});
    void *view = NULL;
    for (int round = 'x'; round <= 'z'; round++) {
        assert_ok(pawl_buffer_map(to, 0, PAWL_WHOLE, PAWL_FOREVER, &view));
        memset(view, round, sizeof host);
        assert_ok(pawl_buffer_unmap(to));
        IN_COPY(pawl_copy_buffer(pass, to, 4, from, 0, PAWL_WHOLE));
        IN_COPY(pawl_copy_buffer(pass, to, 8, from, 0, PAWL_WHOLE));
    }
    assert_ok(pawl_buffer_map(to, 0, PAWL_WHOLE, PAWL_FOREVER, &view));
    assert_memory_equal(host, "zzzzabczabczzzzz", sizeof host);
    assert_ok(pawl_buffer_destroy(to));
}

/* ---- Blits ---- */

TEST(blit_goes_through_views_in_the_twin_format) {
    const pawl_texture from = make_texture(gpu, RGBA8, 1, 1, &(uint32_t){RGBA(188, 188, 188, 255)});
    const pawl_texture linear = make_texture(gpu, RGBA8, 2, 2, NULL), encoded = make_target(gpu, RGBA8, 2, 2);
    IN_COPY(pawl_blit(pass, &(pawl_blit_desc){.to = pawl_whole(linear, 0),
                                              .from = pawl_whole(new_view(from, .format = PAWL_FORMAT_RGBA8_SRGB), 0)}),
            pawl_blit(pass, &(pawl_blit_desc){.to = pawl_whole(new_view(encoded, .format = PAWL_FORMAT_RGBA8_SRGB), 0),
                                              .from = pawl_whole(linear, 0)}));
    assert_pixel_near(read_pixel(linear, 1, 1), RGBA(128, 128, 128, 255), 1);
    assert_pixel_near(read_pixel(encoded, 1, 1), RGBA(188, 188, 188, 255), 1);
}

TEST(pass_with_drawn_blits_keeps_its_groups_and_is_timed_as_one) {
    need_features(gpu, PAWL_FEATURE_TIMINGS);
    const pawl_texture texture = new_texture(.width = 64, .height = 64, .levels = 4);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_copy_begin(frame, "levels");
    pawl_group_push(frame, "outer");
    write_solid(pass, pawl_whole(texture, 0), GREEN);
    pawl_generate_mipmaps(pass, new_view(texture, .format = PAWL_FORMAT_RGBA8_SRGB));
    pawl_group_pop(frame);
    pawl_pass_end(pass);
    pawl_pass_end(pawl_compute_begin(frame, "next"));
    const pawl_ticket ticket = pawl_read_timings(frame);
    assert_submits(frame);
    pawl_timing timings[2];
    assert_int_equal(pawl_ticket_size(ticket), sizeof timings);
    assert_ok(pawl_ticket_read(ticket, timings, sizeof timings, PAWL_FOREVER));
    assert_string_equal(timings[0].label, "levels");
    assert_true(timings[0].end_ns > 0 && timings[0].end_ns <= timings[1].begin_ns);
    assert_region_is(pawl_whole(texture, 3), GREEN);
}

TEST(small_buffer_that_follows_one_of_its_kind_has_none_of_its_bytes) {
    for (uint32_t round = 1; round <= 3; round++) {
        const pawl_buffer buffer = new_buffer(.size = 10, .usage = PAWL_BUFFER_STORAGE);
        assert_buffer(buffer, (uint8_t[10]){0}, 10);
        IN_COPY(pawl_write_buffer(pass, buffer, 0, random_bytes(round, 10), 10));
        assert_buffer(buffer, random_bytes(round, 10), 10);
        pawl_buffer_destroy(buffer);
        settle(gpu);
    }
}

TEST(narrow_texture_is_written_in_one_copy) {
    const void *texels = random_bytes(1, 5 * 64 * 4);
    const pawl_texture texture = make_texture(gpu, RGBA8, 5, 64, NULL);
    settle(gpu);
    const uint64_t before = pawl_device_stats(gpu).copy_calls;
    IN_COPY(pawl_write_texture(pass, pawl_whole(texture, 0), packed(texels, 5 * 64 * 4)));
    assert_int_equal(pawl_device_stats(gpu).copy_calls - before, 1);
    assert_region(pawl_whole(texture, 0), texels, 5 * 64 * 4);
}
