/* Adapters, features, limits, borrowing and statistics. */
#include "common.h"

#include "step.comp.h"

#include <ctype.h>

TEST(adapters_are_listed_best_first_and_hold_the_device) {
    const pawl_adapter used = pawl_device_adapter(gpu);
    pawl_adapter adapters[32];
    uint32_t count = 0, listed = 0;
    assert_ok(pawl_adapter_list(used.backend, NULL, 0, &count));
    assert_ok(pawl_adapter_list(used.backend, adapters, LENGTH(adapters), &listed));
    assert_int_equal(listed, count);
    assert_int_in_range(count, 1, LENGTH(adapters));
    bool found = false;
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(adapters[i].backend, used.backend);
        assert_true(!i || adapters[i].presents != adapters[i - 1].presents || adapters[i].kind <= adapters[i - 1].kind);
        found |= !strcmp(adapters[i].name, used.name) &&
                 (adapters[i].features & ~PAWL_FEATURE_BUFFER_ADDRESSES) == pawl_device_features(gpu);
    }
    assert_true(found);
    assert_refused(pawl_adapter_list(used.backend, NULL, 1, &count), "argument.null");
    assert_refused(pawl_adapter_list((pawl_backend)99, adapters, 1, &count), "argument.enum");
}

TEST(adapter_is_chosen_by_part_of_its_name_in_any_case) {
    const pawl_adapter used = pawl_device_adapter(gpu);
    char part[sizeof used.name] = "";
    for (size_t i = 1; used.name[i]; i++) part[i - 1] = (char)toupper((unsigned char)used.name[i]);
    const pawl_device device = new_device(.adapter = part, .backend = used.backend);
    const pawl_adapter chosen = pawl_device_adapter(device);
    assert_string_equal(chosen.name, used.name);
    pawl_device_destroy(device);
    assert_none(new_device(.adapter = "abacus"), "device.no-adapter");
    assert_mentions("abacus", used.name);
}

PLAIN_TEST(features_limits_and_back_ends_have_names) {
    const pawl_features last = PAWL_FEATURE_EXTERNAL_FD;
    assert_null(pawl_feature_name(last << 1));
    for (pawl_features bit = 1; bit <= last; bit <<= 1)
        for (pawl_features other = 1; other < bit && pawl_feature_name(bit); other <<= 1)
            if (pawl_feature_name(other)) assert_string_not_equal(pawl_feature_name(bit), pawl_feature_name(other));
    for (pawl_limit limit = 0; limit < PAWL_LIMIT_COUNT; limit++)
        for (pawl_limit other = 0; other < limit; other++)
            assert_string_not_equal(pawl_limit_name(limit), pawl_limit_name(other));
    assert_string_equal(pawl_feature_name(PAWL_FEATURE_TIMINGS), "timings");
    assert_string_equal(pawl_limit_name(PAWL_LIMIT_MAX_TEXTURE_2D), "max_texture_2d");
    assert_string_equal(pawl_backend_name(PAWL_BACKEND_WEBGPU), "webgpu");
    assert_null(pawl_feature_name(0));
    assert_null(pawl_feature_name(3));
    assert_null(pawl_feature_name(UINT64_C(1) << 63));
    assert_null(pawl_limit_name(PAWL_LIMIT_COUNT));
    assert_null(pawl_backend_name((pawl_backend)99));
}

TEST(missing_feature_is_refused_by_name) {
    const pawl_features missing = ~pawl_device_features(gpu), first = missing & (0 - missing);
    assert_none(new_device(.features = UINT64_C(1) << 63), "argument.mask");
    if (!pawl_feature_name(first)) skip();
    assert_none(new_device(.features = first), "device.feature");
    assert_mentions(pawl_feature_name(first));
}

static pawl_device ask_for(pawl_limit limit, uint64_t value) {
    return new_device(.limits = &(pawl_limit_request){limit, value}, .limit_count = 1);
}

TEST(all_that_the_adapter_has_can_be_required) {
    pawl_limit_request limits[PAWL_LIMIT_COUNT];
    uint32_t count = 0;
    for (pawl_limit limit = 0; limit < PAWL_LIMIT_COUNT; limit++)
        if (pawl_device_limit(gpu, limit) != PAWL_LIMIT_ABSENT)
            limits[count++] = (pawl_limit_request){limit, pawl_device_limit(gpu, limit)};
    const pawl_device device =
        new_device(.features = pawl_device_features(gpu), .limits = limits, .limit_count = count);
    assert_int_equal(pawl_device_features(device), pawl_device_features(gpu));
    pawl_device_destroy(device);
}

TEST(required_limit_of_zero_is_a_value) {
    const uint64_t side = pawl_device_limit(gpu, PAWL_LIMIT_MAX_TEXTURE_2D);
    const pawl_device device = ask_for(PAWL_LIMIT_MAX_TEXTURE_2D, 0);
    assert_int_equal(pawl_device_limit(device, PAWL_LIMIT_MAX_TEXTURE_2D), side);
    pawl_device_destroy(device);
    assert_none(ask_for(PAWL_LIMIT_MIN_STORAGE_ALIGNMENT, 0), "device.limit");
    assert_mentions("min_storage_alignment");
    assert_none(ask_for(PAWL_LIMIT_MAX_TEXTURE_2D, side + 1), "device.limit");
    assert_none(ask_for(PAWL_LIMIT_MAX_TEXTURE_2D, UINT64_C(1) << 32), "device.limit");
    assert_mentions("max_texture_2d", "4294967296");
}

TEST(device_description_is_checked) {
    assert_none(ask_for(PAWL_LIMIT_COUNT, 1), "argument.enum");
    assert_none(new_device(.backend = (pawl_backend)99), "argument.enum");
    assert_none(new_device(.fast_paths = (pawl_fast_paths)99), "argument.enum");
    assert_none(new_device(.frames_in_flight = PAWL_MAX_FRAMES_IN_FLIGHT + 1), "limit.passed");
    pawl_device_limit(gpu, PAWL_LIMIT_COUNT);
    assert_reported("argument.enum");
}

TEST(borrowed_device_does_all_but_end_or_move_it) {
    const pawl_device borrowed = pawl_device_borrow(gpu);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_copy_begin(frame, NULL);
    const pawl_device lent[] = {borrowed, pawl_device_borrow(borrowed), pawl_frame_device(frame),
                                pawl_pass_describe(pass).device};
    for (size_t i = 0; i < LENGTH(lent); i++) {
        assert_refused(pawl_device_destroy(lent[i]), "device.borrowed");
        assert_refused(pawl_device_detach(lent[i]), "device.borrowed");
        assert_refused(pawl_device_lose(lent[i]), "device.borrowed");
    }
    const pawl_buffer buffer = make_word(borrowed, 1);
    pawl_fill_buffer(pass, buffer, 0, 4, 2);
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_int_equal(read_word(buffer, 0), 2);
}

FRESH_TEST(borrowed_device_ends_with_its_owner) {
    const pawl_device borrowed = pawl_device_borrow(gpu);
    pawl_device_destroy(gpu);
    assert_none(pawl_frame_begin(borrowed), "handle.ended");
}

FRESH_TEST(statistics_count_what_the_program_holds) {
    const pawl_buffer buffer = new_buffer(.size = 1000);
    const pawl_texture texture = new_texture(.width = 8, .height = 8, .levels = 2);
    const pawl_texture view = new_view(texture, .level = 1);
    const pawl_sampler sampler = pawl_sampler_create(gpu, NULL);
    const pawl_shader shader = make_shader(gpu, &step_comp);
    const pawl_pipeline pipeline = new_pipeline(.compute = shader);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_stats held = pawl_device_stats(gpu);
    const uint32_t counts[] = {held.buffers, held.textures,  held.samplers,
                               held.shaders, held.pipelines, held.frames_open};
    assert_memory_equal(counts, ((uint32_t[]){1, 2, 1, 1, 1, 1}), sizeof counts);
    assert_int_equal(held.buffer_bytes, 1000);
    assert_int_equal(held.texture_bytes, (64 + 16) * 4);

    PAWL_COPY(pass, frame, "use") {
        pawl_fill_buffer(pass, buffer, 0, PAWL_WHOLE, 1);
    }
    pawl_buffer_destroy(buffer);
    pawl_texture_destroy(texture);
    assert_int_equal(pawl_device_stats(gpu).buffers, 0);
    assert_int_equal(pawl_device_stats(gpu).buffer_bytes, 1000);
    assert_int_equal(pawl_device_stats(gpu).texture_bytes, held.texture_bytes);

    pawl_texture_destroy(view);
    pawl_sampler_destroy(sampler);
    pawl_shader_destroy(shader);
    pawl_pipeline_destroy(pipeline);
    finish(frame);
    assert_ok(pawl_device_poll(gpu));
    const pawl_stats left = pawl_device_stats(gpu);
    assert_int_equal(left.textures + left.samplers + left.shaders + left.pipelines + left.frames_open, 0);
    assert_int_equal(left.buffer_bytes + left.texture_bytes + left.frames_in_flight, 0);
}

PLAIN_TEST(submit_keeps_frames_in_flight_within_the_bound) {
    gpu = new_device(.frames_in_flight = 2);
    const pawl_buffer buffer = new_buffer(.size = 1 << 20);
    for (uint32_t i = 0; i < 20; i++) {
        IN_COPY(pawl_fill_buffer(pass, buffer, 0, PAWL_WHOLE, i));
        assert_int_in_range(pawl_device_stats(gpu).frames_in_flight, 0, 2);
    }
    assert_int_equal(read_word(buffer, 1000), 19);
    pawl_device_destroy(gpu);
}

FRESH_TEST(destroying_a_device_takes_all_that_is_open) {
    const pawl_buffer buffer = make_word(gpu, 1), mappable = make_buffer(gpu, PAWL_BUFFER_MAP_WRITE, NULL, 4);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    void *view;
    assert_ok(pawl_buffer_map(mappable, 0, 4, PAWL_FOREVER, &view));
    IN_COMPUTE(run_on(pass, make_stepper(gpu), buffer, 1));
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_group_push(frame, "open");
    const pawl_pass pass = begin_drawing(frame, make_target(gpu, RGBA8, 4, 4));
    paint(pass, painter, RED);
    paint(begin_bundle(.layout.colors[0] = RGBA8), painter, RED);
    assert_ok(pawl_device_destroy(gpu));
    assert_refused(pawl_draw(pass, 3, 1, 0, 0), "handle.ended");
    assert_refused(pawl_frame_submit(frame, NULL), "handle.ended");
}
