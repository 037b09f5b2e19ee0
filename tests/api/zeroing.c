/* No stale bytes. Each test first leaves rubbish in memory that the next resource is likely to get. */
#include "common.h"

#include "copy.comp.h"
#include "probe_2d.h"
#include "probe_samples.h"
#include "store.comp.h"
#include "workgroup.comp.h"

static pawl_buffer buffer_over_rubbish(pawl_device gpu, pawl_buffer_usage usage, uint64_t size) {
    const pawl_buffer old = make_buffer(gpu, usage, NULL, size);
    IN_COPY(pawl_fill_buffer(pass, old, 0, PAWL_WHOLE, 0xdeadbeef));
    pawl_buffer_destroy(old);
    settle(gpu);
    return make_buffer(gpu, usage, NULL, size);
}

static pawl_texture texture_over_rubbish(pawl_device gpu, pawl_texture_desc desc) {
    desc.width = desc.height = 8;
    const pawl_texture old = pawl_texture_create(gpu, &desc);
    for (uint32_t level = 0; level < pawl_texture_describe(old).levels; level++) {
        const pawl_region all = pawl_whole(old, level);
        IN_COPY(pawl_write_texture(pass, all, packed(random_bytes(1, region_size(all)), region_size(all))));
    }
    pawl_texture_destroy(old);
    settle(gpu);
    return pawl_texture_create(gpu, &desc);
}

static pawl_texture plain_over_rubbish(pawl_device gpu) {
    return texture_over_rubbish(gpu, (pawl_texture_desc){.usage = ANY_TEXTURE_USE});
}

TEST(new_buffer_is_zeros_to_every_reader_and_around_every_write) {
    const pawl_pipeline stepper = make_stepper(gpu);
    for (size_t size = 16; size <= 1 << 20; size *= 256) {
        uint32_t *expected = scratch(size);
        assert_buffer(buffer_over_rubbish(gpu, 0, size - 1), expected, size - 1);
        const pawl_buffer source = buffer_over_rubbish(gpu, 0, size), copy = make_word(gpu, 9);
        IN_COPY(pawl_copy_buffer(pass, copy, 0, source, size - 4, 4));
        assert_int_equal(read_word(copy, 0), 0);

        expected[0] = 1;
        const pawl_buffer stepped = buffer_over_rubbish(gpu, PAWL_BUFFER_STORAGE, size);
        IN_COMPUTE(run_on(pass, stepper, stepped, 1));
        assert_buffer(stepped, expected, size);
        const pawl_buffer written = buffer_over_rubbish(gpu, 0, size);
        IN_COPY(pawl_write_buffer(pass, written, 0, expected, 4));
        assert_buffer(written, expected, size);
    }
}

TEST(discarded_write_of_everything_does_not_count_as_one) {
    const pawl_buffer buffer = buffer_over_rubbish(gpu, 0, 64);
    const pawl_texture texture = plain_over_rubbish(gpu);
    PAWL_FRAME(frame, gpu)
        PAWL_COPY(pass, frame, NULL) {
            pawl_fill_buffer(pass, buffer, 0, PAWL_WHOLE, 1);
            write_solid(pass, pawl_whole(texture, 0), RED);
        }
    assert_buffer(buffer, scratch(64), 64);
    assert_texture_is(texture, 0);
}

TEST(read_before_a_write_of_everything_sees_zeros) {
    const pawl_buffer buffer = buffer_over_rubbish(gpu, 0, 4), before = make_word(gpu, 9);
    const pawl_texture texture = plain_over_rubbish(gpu), copy = make_solid(gpu, 8, 8, BLUE);
    IN_COPY(pawl_copy_buffer(pass, before, 0, buffer, 0, 4), pawl_fill_buffer(pass, buffer, 0, 4, 1),
            pawl_copy_texture(pass, pawl_whole(copy, 0), pawl_whole(texture, 0)),
            write_solid(pass, pawl_whole(texture, 0), RED));
    assert_int_equal(read_word(before, 0), 0);
    assert_int_equal(read_word(buffer, 0), 1);
    assert_texture_is(copy, 0);
    assert_texture_is(texture, RED);
}

TEST(new_texture_is_zeros_by_level_and_layer) {
    const pawl_texture_desc descs[] = {
        {.kind = PAWL_TEXTURE_2D_ARRAY, .depth = 4, .levels = 3},
        {.kind = PAWL_TEXTURE_3D, .depth = 8, .levels = has_features(gpu, PAWL_FEATURE_VOLUME_MIPMAPS) ? 3 : 1}};
    for (size_t i = 0; i < LENGTH(descs); i++) {
        const pawl_texture texture = texture_over_rubbish(gpu, descs[i]);
        const uint32_t written = descs[i].levels / 2;
        IN_COPY(write_solid(pass, layer_of(texture, written, 2), RED));
        for (uint32_t level = 0; level < descs[i].levels; level++)
            for (uint32_t z = 0; z < pawl_whole(texture, level).depth; z++)
                assert_region_is(layer_of(texture, level, z), level == written && z == 2 ? RED : 0);
    }
}

TEST(new_texture_is_zeros_in_every_format) {
    for (pawl_format format = 1; format < PAWL_FORMAT_COUNT; format++) {
        const pawl_format_info info = pawl_format_describe(format);
        const pawl_texture_usage usage = pawl_device_format(gpu, format).usage;
        if (!usage || (info.depth && format != PAWL_FORMAT_D16_UNORM) || 8 % info.block_width || 8 % info.block_height)
            continue;
        if (info.stencil && !has_features(gpu, PAWL_FEATURE_STENCIL_ACCESS)) continue;
        const pawl_texture texture =
            texture_over_rubbish(gpu, (pawl_texture_desc){.format = format, .usage = usage, .levels = 3});
        assert_region_is(pawl_whole(texture, 0), 0);
        assert_region_is(pawl_whole(texture, 2), 0);
        pawl_texture_destroy(texture);
    }
}

TEST(new_texture_is_zeros_to_every_reader_and_around_every_write) {
    assert_int_equal(to_color(probe(make_compute(gpu, &probe_2d), plain_over_rubbish(gpu), NO_SAMPLER, AT(0))), 0);
    const pawl_texture shown = plain_over_rubbish(gpu), target = make_target(gpu, RGBA8, 8, 8);
    IN_RENDER(target, show(pass, make_shower(gpu, NULL), shown));
    assert_texture_is(target, 0);

    const pawl_texture loaded = plain_over_rubbish(gpu);
    IN_PASS(begin_render(frame, .colors[0] = {loaded, .load = PAWL_LOAD_KEEP}), 0);
    assert_texture_is(loaded, 0);
    const pawl_texture written = plain_over_rubbish(gpu);
    IN_COPY(write_solid(pass, box(written, 0, 0, 8, 1), RED));
    assert_region_is(box(written, 0, 1, 8, 7), 0);
    const pawl_texture stored = plain_over_rubbish(gpu);
    IN_COMPUTE(pawl_bind_pipeline(pass, make_compute(gpu, &store_comp)), pawl_bind_texture(pass, 0, stored, NO_SAMPLER),
               pawl_dispatch(pass, 8, 1, 1));
    assert_region_is(box(stored, 0, 1, 8, 7), 0);
    const pawl_texture mipped = texture_over_rubbish(gpu, (pawl_texture_desc){.levels = 2});
    IN_COPY(pawl_generate_mipmaps(pass, mipped));
    assert_region_is(pawl_whole(mipped, 1), 0);
}

TEST(discarded_target_is_zeros_and_its_neighbours_stay) {
    const pawl_texture array =
        new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 4, .height = 4, .depth = 2, .usage = PAWL_TEXTURE_TARGET);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    IN_COPY(write_solid(pass, pawl_whole(array, 0), GREEN));
    const pawl_render_desc discard = {
        .colors[0] = {array, .layer = 1, .load = PAWL_LOAD_KEEP, .store = PAWL_STORE_DISCARD}};
    PAWL_FRAME(frame, gpu)
        PAWL_RENDER(pass, frame, &discard) {
            paint(pass, painter, RED);
        }
    assert_region_is(pawl_whole(array, 0), GREEN);

    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_RENDER(pass, frame, &discard) {
        paint(pass, painter, RED);
    }
    const pawl_ticket at_once = pawl_read_texture(frame, (pawl_region){array, .z = 1, .width = 1, .height = 1});
    PAWL_RENDER(pass, frame, &discard) {
        paint(pass, painter, RED);
    }
    assert_submits(frame);
    assert_int_equal(ticket_word(at_once), 0);
    assert_region_is(layer_of(array, 0, 1), 0);
    assert_region_is(layer_of(array, 0, 0), GREEN);
}

TEST(discarded_samples_are_zeros_and_their_resolve_is_kept) {
    const pawl_texture samples = new_texture(.width = 2, .height = 2, .samples = 4, .usage = PAWL_TEXTURE_TARGET);
    const pawl_texture resolved = make_target(gpu, RGBA8, 2, 2);
    IN_PASS(begin_render(frame, .colors[0] = {samples, resolved, .store = PAWL_STORE_DISCARD, .clear = {1, 0, 0, 1}}),
            0);
    assert_texture_is(resolved, RED);
    IN_PASS(begin_render(frame, .colors[0] = {samples, resolved, .load = PAWL_LOAD_KEEP}), 0);
    assert_texture_is(resolved, 0);
}

TEST(discarded_samples_are_zeros_to_a_shader) {
    need_features(gpu, PAWL_FEATURE_MULTISAMPLED_READS);
    const pawl_texture samples =
        new_texture(.width = 2, .height = 2, .samples = 4, .usage = PAWL_TEXTURE_TARGET | PAWL_TEXTURE_SAMPLED);
    IN_PASS(begin_render(frame, .colors[0] = {samples, .store = PAWL_STORE_DISCARD, .clear = {1, 0, 0, 1}}), 0);
    assert_int_equal(to_color(probe(make_compute(gpu, &probe_samples), samples, NO_SAMPLER, AT(1, 1, 0, 3))), 0);
}

TEST(depth_and_stencil_are_zeroed_apart) {
    need_features(gpu, PAWL_FEATURE_STENCIL_ACCESS);
    need_format(gpu, PAWL_FORMAT_D32_FLOAT_S8, PAWL_TEXTURE_TARGET);
    for (int round = 0; round < 2; round++) {
        const pawl_texture texture = make_target(gpu, PAWL_FORMAT_D32_FLOAT_S8, 4, 4);
        const pawl_region depth = pawl_whole(texture, 0), stencil = {texture, .width = 4, .height = 4, .stencil = true};
        IN_COPY(write_solid(pass, round ? depth : stencil, 0x3f3f3f3f));
        assert_region_is(depth, round ? 0x3f3f3f3f : 0);
        assert_region_is(stencil, round ? 0 : 0x3f);
        IN_PASS(begin_render(frame, .depth = {texture, .clear = 1, .stencil_clear = 9,
                                              .store = round ? PAWL_STORE_DISCARD : PAWL_STORE_KEEP,
                                              .stencil_store = round ? PAWL_STORE_KEEP : PAWL_STORE_DISCARD}),
                0);
        assert_region_is(depth, round ? 0 : 0x3f800000);
        assert_region_is(stencil, round ? 9 : 0);
        pawl_texture_destroy(texture);
        settle(gpu);
    }
}

TEST(shader_that_runs_past_its_buffers_reaches_no_other) {
    need_software(gpu);
    enum { COUNT = 9, REACH = 1024 };
    pawl_buffer small[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) small[i] = make_word(gpu, 100 + i);
    for (uint32_t i = 0; i < COUNT; i++) assert_int_equal(read_word(small[i], 0), 100 + i);
    const pawl_buffer seen = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, REACH * 4);
    IN_COMPUTE(pawl_bind_buffer(pass, 1, small[4], 0, PAWL_WHOLE),
               run_on(pass, make_compute(gpu, &copy_comp), seen, REACH),
               run_on(pass, make_stepper(gpu), small[4], REACH));
    uint32_t words[REACH];
    read_buffer(seen, 0, words, sizeof words);
    for (size_t i = 0; i < REACH; i++) assert_true(words[i] == 0 || words[i] == 104);
    for (uint32_t i = 0; i < COUNT; i++)
        if (i != 4) assert_int_equal(read_word(small[i], 0), 100 + i);
}

TEST(texture_shows_nothing_of_an_ended_one_of_its_shape) {
    for (int i = 0; i < 3; i++) {
        const pawl_texture texture = new_texture(.width = 4, .height = 4, .levels = 2, .usage = ANY_TEXTURE_USE);
        IN_COPY(write_solid(pass, box(texture, 0, 0, 4, 1), GREEN));
        assert_region_is(box(texture, 0, 1, 4, 3), 0);
        assert_region_is(pawl_whole(texture, 1), 0);
        IN_COPY(write_solid(pass, pawl_whole(texture, 0), RED), write_solid(pass, pawl_whole(texture, 1), RED));
        pawl_texture_destroy(texture);
        settle(gpu);
    }
}

TEST(workgroup_memory_starts_as_zeros) {
    const pawl_buffer seen = make_buffer(gpu, PAWL_BUFFER_STORAGE, random_bytes(1, 4096), 4096);
    IN_COMPUTE(run_on(pass, make_compute(gpu, &workgroup_comp), seen, 64), pawl_dispatch(pass, 64, 1, 1));
    assert_buffer(seen, scratch(4096), 4096);
}

TEST(shader_that_stores_past_its_level_and_layer_reaches_no_other) {
    need_software(gpu);
    const pawl_texture array = texture_over_rubbish(
        gpu, (pawl_texture_desc){.kind = PAWL_TEXTURE_2D_ARRAY, .depth = 2, .levels = 3, .usage = ANY_TEXTURE_USE});
    for (uint32_t level = 0; level < 3; level++) IN_COPY(write_solid(pass, pawl_whole(array, level), RED));
    IN_COMPUTE(pawl_bind_pipeline(pass, make_compute(gpu, &store_comp)),
               pawl_bind_texture(pass, 0, new_view(array, .level = 1, .levels = 1), NO_SAMPLER),
               pawl_dispatch(pass, 40, 40, 1));
    assert_region_is(pawl_whole(array, 0), RED);
    assert_region_is(layer_of(array, 1, 1), RED);
    assert_region_is(pawl_whole(array, 2), RED);
}
