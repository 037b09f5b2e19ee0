/* What shaders are given, and what they may do with it. */
#include "common.h"

#include "arrays.comp.h"
#include "bump.comp.h"
#include "copy.comp.h"
#include "cover.vert.h"
#include "grid.comp.h"
#include "halve.comp.h"
#include "large_block.comp.h"
#include "matrix.comp.h"
#include "paint.frag.h"
#include "probe_2d.h"
#include "probe_uint.h"
#include "stamp.vert.h"
#include "store.comp.h"
#include "stored.frag.h"
#include "tally.frag.h"

TEST(each_dispatch_sees_what_the_one_before_wrote) {
    const pawl_buffer ping = make_word(gpu, 0), pong = make_word(gpu, 0);
    const pawl_pipeline stepper = make_stepper(gpu), copier = make_compute(gpu, &copy_comp);
    uint32_t expected = 0;
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, "chain") {
        for (int i = 0; i < 20; i++) {
            run_on(pass, stepper, i % 2 ? pong : ping, 1);
            pawl_dispatch(pass, 1, 1, 1);
            pawl_bind_buffer(pass, 1, i % 2 ? pong : ping, 0, PAWL_WHOLE);
            run_on(pass, copier, i % 2 ? ping : pong, 1);
            expected = (expected * 3 + 1) * 3 + 1;
        }
    }
    assert_submits(frame);
    assert_int_equal(read_word(ping, 0), expected);
}

TEST(dispatch_runs_its_grid_directly_or_from_what_a_dispatch_wrote) {
    const pawl_pipeline grid = make_compute(gpu, &grid_comp);
    const uint32_t expected[] = {4 * 1 * 7 * 24, 4 * 2, 1 * 3, 7 * 4, 5};
    const pawl_buffer direct = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 40),
                      indirect = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 40);
    const pawl_buffer args = make_buffer(gpu, PAWL_BUFFER_STORAGE | PAWL_BUFFER_INDIRECT, (uint32_t[]){9, 1, 0, 2}, 16);
    IN_COMPUTE(run_on(pass, make_stepper(gpu), args, 4), run_on(pass, grid, direct, 0), pawl_dispatch(pass, 4, 1, 7),
               pawl_bind_buffer(pass, 0, indirect, 0, PAWL_WHOLE), pawl_dispatch_indirect(pass, args, 4));
    assert_buffer(direct, expected, sizeof expected);
    assert_buffer(indirect, expected, sizeof expected);
}

TEST(dispatch_past_the_limit_is_refused_or_if_indirect_runs_nothing) {
    need_software(gpu);
    const uint64_t limit = pawl_device_limit(gpu, PAWL_LIMIT_MAX_WORKGROUPS);
    if (limit >= UINT32_MAX) skip();
    const pawl_pipeline stepper = make_stepper(gpu);
    const pawl_buffer buffer = make_word(gpu, 1);
    REFUSED_IN_COMPUTE("device.limit", run_on(pass, stepper, buffer, (uint32_t)limit + 1));
    const pawl_buffer args = make_buffer(gpu, PAWL_BUFFER_INDIRECT, (uint32_t[]){(uint32_t)limit + 1, 1, 1}, 12);
    IN_COMPUTE(run_on(pass, stepper, buffer, 0), pawl_dispatch_indirect(pass, args, 0));
    assert_int_equal(read_word(buffer, 0), 1);
}

TEST(ranges_of_one_buffer_bind_apart) {
    const uint32_t step = (uint32_t)pawl_device_limit(gpu, PAWL_LIMIT_MIN_STORAGE_ALIGNMENT), words = step / 4;
    uint32_t *model = random_bytes(1, 3 * step);
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, model, 3 * step);
    const pawl_pipeline copier = make_compute(gpu, &copy_comp);
    IN_COMPUTE(pawl_bind_pipeline(pass, copier), pawl_bind_buffer(pass, 0, buffer, step, step),
               pawl_bind_buffer(pass, 1, buffer, 2 * step, PAWL_WHOLE), pawl_dispatch(pass, words, 1, 1));
    memcpy(model + words, model + 2 * words, step);
    assert_buffer(buffer, model, 3 * step);
}

TEST(uniforms_last_across_pipelines_and_take_turns_with_buffers) {
    const uint32_t step = (uint32_t)pawl_device_limit(gpu, PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT) * 4;
    const pawl_texture target = make_target(gpu, RGBA8, 4, 1);
    const pawl_pipeline painter = make_painter(gpu, NULL), other = make_painter(gpu, NULL);
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_UNIFORM, NULL, step + 16);
    struct vec4 color = to_vec4(GREEN);
    IN_COPY(pawl_write_buffer(pass, buffer, step, &color, sizeof color));
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    color = to_vec4(RED);
    pawl_set_uniforms(pass, 0, &color, sizeof color);
    color = to_vec4(BLUE);
    for (int32_t x = 0; x < 4; x++) {
        pawl_set_scissor(pass, (pawl_rect){x, 0, 1, 1});
        pawl_bind_pipeline(pass, x ? other : painter);
        if (x == 2) pawl_bind_buffer(pass, 0, buffer, step, 16);
        if (x == 3) pawl_set_uniforms(pass, 0, &color, sizeof color);
        pawl_draw(pass, 3, 1, 0, 0);
    }
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_region(pawl_whole(target, 0), ((uint32_t[]){RED, RED, GREEN, BLUE}), 16);
}

/* Long stretches of changes, of repeats and of both, with binds that change nothing among them. */
TEST(each_draw_has_the_latest_uniforms_however_often_they_repeat) {
    enum { DRAWS = 1500, STRETCH = 300 };
    const pawl_texture target = make_target(gpu, RGBA8, DRAWS, 1);
    const pawl_pipeline painters[] = {make_painter(gpu, NULL), make_painter(gpu, NULL)};
    uint32_t *expected = scratch(DRAWS * sizeof *expected);
    uint64_t seed = 1;
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    for (uint32_t x = 0, shade = 0; x < DRAWS; x++) {
        shade += x / STRETCH % 2 ? 1 : random_below(&seed, 2);
        expected[x] = RGBA(shade % 3, 0, 0, 255);
        const struct vec4 color = to_vec4(expected[x]);
        pawl_set_scissor(pass, (pawl_rect){(int32_t)x, 0, 1, 1});
        pawl_bind_pipeline(pass, painters[random_below(&seed, 8) == 0]);
        pawl_set_uniforms(pass, 0, &color, sizeof color);
        pawl_draw(pass, 3, 1, 0, 0);
    }
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_region(pawl_whole(target, 0), expected, DRAWS * sizeof *expected);
}

TEST(large_uniform_block_arrives_whole_or_names_the_limit) {
    enum { ROWS = 517, SIZE = ROWS * 16 };
    if (pawl_device_limit(gpu, PAWL_LIMIT_MAX_UNIFORM_SIZE) < SIZE) {
        assert_none(new_pipeline(.compute = make_shader(gpu, &large_block_comp)), "device.limit");
        assert_mentions("max_uniform_size", "8272");
        return;
    }
    const pawl_pipeline pipeline = make_compute(gpu, &large_block_comp);
    const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, SIZE);
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, "more than one block of staging") {
        for (uint64_t seed = 0; seed < 20; seed++) {
            pawl_set_uniforms(pass, 1, random_bytes(seed, SIZE), SIZE);
            run_on(pass, pipeline, result, ROWS);
        }
    }
    assert_submits(frame);
    assert_buffer(result, random_bytes(19, SIZE), SIZE);
}

TEST(uniforms_past_the_limit_are_refused) {
    const size_t size = (size_t)pawl_device_limit(gpu, PAWL_LIMIT_MAX_UNIFORM_SIZE) + 16;
    REFUSED_IN_COMPUTE("device.limit", pawl_set_uniforms(pass, 0, scratch(size), size));
    assert_mentions("max_uniform_size");
}

TEST(block_of_the_wrong_size_is_refused_with_both_sizes_and_its_name) {
    const pawl_pipeline pipeline = make_compute(gpu, &matrix_comp);
    const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 16);
    const float turn[16] = {1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0};
    REFUSED_IN_COMPUTE("draw.block-size", pawl_set_uniforms(pass, 1, turn, 36), run_on(pass, pipeline, result, 1));
    assert_mentions("36", "48", "\"normals\"");
    REFUSED_IN_COMPUTE("draw.block-size", pawl_set_uniforms(pass, 1, turn, 64), run_on(pass, pipeline, result, 1));
    REFUSED_IN_COMPUTE("draw.block-size", pawl_set_uniforms(pass, 1, turn, 48), run_on(pass, pipeline, result, 1),
                       pawl_set_uniforms(pass, 1, turn, 16), pawl_dispatch(pass, 1, 1, 1));
    REFUSED_IN_COMPUTE("draw.block-size", pawl_set_uniforms(pass, 1, turn, 48),
                       run_on(pass, pipeline, make_word(gpu, 0), 1));
    REFUSED_IN_COMPUTE("draw.block-size",
                       pawl_bind_buffer(pass, 1, make_buffer(gpu, PAWL_BUFFER_UNIFORM, turn, 32), 0, PAWL_WHOLE),
                       run_on(pass, pipeline, result, 1));
    assert_buffer(result, scratch(16), 16);
    IN_COMPUTE(pawl_set_uniforms(pass, 1, turn, 48), run_on(pass, pipeline, result, 1));
    assert_buffer(result, ((float[]){741, 852, 963, 0}), 16);
}

TEST(missing_binding_is_named) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1), texture = make_solid(gpu, 1, 1, RED);
    const pawl_pipeline shower = make_shower(gpu, &(pawl_pipeline_desc){.label = "terrain", .colors[0].format = RGBA8});
    const pawl_pipeline painter = make_painter(gpu, NULL);
    REFUSED_IN_RENDER(target, "draw.missing-binding", show(pass, shower, texture), pawl_bind_pipeline(pass, shower),
                      pawl_draw(pass, 3, 1, 0, 0));
    assert_mentions("pawl_draw: ", "\"terrain\"", "\"height_map\"", "slot 2");
    REFUSED_IN_RENDER(target, "draw.missing-binding", pawl_bind_pipeline(pass, painter), pawl_draw(pass, 0, 0, 0, 0));
    assert_mentions("\"paint\"", "slot 0");

    const pawl_frame frame = pawl_frame_begin(gpu);
    for (int i = 0; i < 2; i++) {
        const pawl_pass pass = begin_drawing(frame, target);
        if (i == 0) bind_paint(pass, painter, RED);
        pawl_bind_pipeline(pass, painter);
        pawl_draw(pass, 3, 1, 0, 0);
        pawl_pass_end(pass);
    }
    assert_spoiled(frame, "draw.missing-binding");
    assert_texture_is(target, 0);
}

TEST(binds_and_draws_need_a_pipeline_and_its_slots) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1), texture = make_solid(gpu, 1, 1, RED);
    const pawl_pipeline shower = make_shower(gpu, NULL);
    REFUSED_IN_RENDER(target, "bind.no-pipeline", pawl_bind_texture(pass, 2, texture, NO_SAMPLER));
    assert_mentions("\"drawing\"");
    REFUSED_IN_RENDER(target, "bind.no-pipeline", pawl_draw(pass, 3, 1, 0, 0));
    REFUSED_IN_COMPUTE("bind.no-pipeline", pawl_dispatch(pass, 1, 1, 1));
    const uint32_t unknown[] = {0, 66, PAWL_SLOT(1, 2), PAWL_ELEMENT(2, 1), PAWL_SLOT_NONE};
    for (size_t i = 0; i < LENGTH(unknown); i++)
        REFUSED_IN_RENDER(target, "bind.unknown-slot", pawl_bind_pipeline(pass, shower),
                          pawl_bind_texture(pass, unknown[i], texture, NO_SAMPLER));
    assert_int_equal(pawl_pipeline_slot(shower, "height_map"), 2);
    assert_int_equal(pawl_pipeline_slot(shower, "height"), PAWL_SLOT_NONE);
}

TEST(buffer_must_fit_its_block) {
    const pawl_pipeline stepper = make_stepper(gpu);
    const pawl_buffer storage = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 1024);
    const pawl_buffer uniform = new_buffer(.label = "constants", .size = 16, .usage = PAWL_BUFFER_UNIFORM);
    REFUSED_IN_COMPUTE("buffer.usage", run_on(pass, stepper, uniform, 1));
    assert_mentions("\"constants\"", "STORAGE");
    REFUSED_IN_COMPUTE("buffer.usage", run_on(pass, stepper, new_buffer(.size = 16), 1));
    REFUSED_IN_COMPUTE("buffer.out-of-range", pawl_bind_buffer(pass, 0, storage, 512, 516));
    REFUSED_IN_COMPUTE("buffer.alignment", pawl_bind_pipeline(pass, stepper), pawl_bind_buffer(pass, 0, storage, 2, 16),
                       pawl_dispatch(pass, 1, 1, 1));
    REFUSED_IN_COMPUTE("buffer.usage", run_on(pass, stepper, storage, 1), pawl_dispatch_indirect(pass, uniform, 0));
}

TEST(texture_must_fit_its_slot) {
    const pawl_pipeline prober = make_compute(gpu, &probe_2d), storer = make_compute(gpu, &store_comp);
    const uint32_t samples = has_features(gpu, PAWL_FEATURE_MULTISAMPLED_READS) ? 4 : 1;
    const pawl_texture misfits[] = {
        new_texture(.label = "misfit", .width = 1, .height = 1, .kind = PAWL_TEXTURE_CUBE),
        new_texture(.label = "misfit", .width = 1, .height = 1, .format = PAWL_FORMAT_R32_UINT),
        new_texture(.label = "misfit", .width = 1, .height = 1, .samples = samples,
                    .usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET)};
    for (size_t i = 0; i < LENGTH(misfits) - (samples == 1); i++) {
        REFUSED_IN_COMPUTE("bind.texture-fit", pawl_bind_pipeline(pass, prober),
                           pawl_bind_texture(pass, 2, misfits[i], NO_SAMPLER));
        assert_mentions("\"misfit\"", "\"image\"");
    }
    const pawl_texture other_format =
        new_texture(.width = 1, .height = 1, .format = PAWL_FORMAT_R32_FLOAT, .usage = PAWL_TEXTURE_STORAGE);
    REFUSED_IN_COMPUTE("bind.texture-fit", pawl_bind_pipeline(pass, storer),
                       pawl_bind_texture(pass, 0, other_format, NO_SAMPLER));
    REFUSED_IN_COMPUTE("bind.texture-fit", pawl_bind_pipeline(pass, prober),
                       pawl_bind_texture(pass, 2, other_format, NO_SAMPLER));
    REFUSED_IN_COMPUTE("bind.texture-fit", pawl_bind_pipeline(pass, storer),
                       pawl_bind_texture(pass, 0, make_solid(gpu, 1, 1, 0), NO_SAMPLER));
}

TEST(storage_textures_are_written_read_and_then_sampled) {
    const pawl_texture picture = new_texture(.width = 3, .height = 2, .usage = ANY_TEXTURE_USE);
    const pawl_texture counts =
        new_texture(.format = PAWL_FORMAT_R32_UINT, .width = 2, .height = 2, .usage = ANY_TEXTURE_USE);
    IN_COMPUTE(pawl_bind_pipeline(pass, make_compute(gpu, &store_comp)),
               pawl_bind_texture(pass, 0, picture, NO_SAMPLER), pawl_dispatch(pass, 3, 2, 1),
               pawl_bind_pipeline(pass, make_compute(gpu, &bump_comp)), pawl_bind_texture(pass, 0, counts, NO_SAMPLER),
               pawl_dispatch(pass, 2, 2, 1), pawl_dispatch(pass, 2, 1, 1));
    assert_int_equal(to_color(probe(make_compute(gpu, &probe_2d), picture, NO_SAMPLER, AT(1, 1))), RGBA(2, 1, 7, 255));
    assert_region(pawl_whole(counts, 0), ((uint32_t[]){2, 2, 1, 1}), 16);
    assert_float_equal(probe(make_compute(gpu, &probe_uint), counts, NO_SAMPLER, AT(1, 0)).v[0], 2, 0);
}

static pawl_status halve(pawl_pass pass, pawl_texture smaller, pawl_texture larger) {
    pawl_bind_texture(pass, 0, smaller, NO_SAMPLER);
    pawl_bind_texture(pass, 1, larger, NO_SAMPLER);
    return pawl_dispatch(pass, pawl_whole(smaller, 0).width, 1, 1);
}

TEST(dispatch_may_write_one_level_and_sample_another) {
    const pawl_texture chain =
        new_texture(.label = "chain", .width = 4, .height = 1, .levels = 3, .usage = ANY_TEXTURE_USE);
    const pawl_pipeline pipeline = make_compute(gpu, &halve_comp);
    pawl_texture levels[3];
    for (uint32_t i = 0; i < 3; i++) levels[i] = new_view(chain, .level = i, .levels = 1);
    IN_COPY(write_solid(pass, pawl_whole(chain, 0), BLUE));
    IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), halve(pass, levels[1], levels[0]),
               halve(pass, levels[2], levels[1]));
    assert_region_is(pawl_whole(chain, 2), BLUE);
    REFUSED_IN_COMPUTE("pass.conflict", pawl_bind_pipeline(pass, pipeline), halve(pass, levels[1], chain));
    assert_mentions("\"chain\"");
}

TEST(arrays_of_textures_and_buffers_bind_by_element) {
    need_features(gpu, PAWL_FEATURE_BINDING_ARRAYS);
    const uint32_t colors[] = {RED, GREEN, BLUE, WHITE, RGBA(1, 2, 3, 4)};
    const pawl_pipeline pipeline = make_compute(gpu, &arrays_comp);
    struct vec4 values[5];
    const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof values);
    for (uint32_t bound = 4; bound <= 5; bound++) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_pass pass = pawl_compute_begin(frame, NULL);
        pawl_bind_pipeline(pass, pipeline);
        for (uint32_t i = 0; i < 3; i++)
            pawl_bind_texture(pass, PAWL_ELEMENT(1, i), make_solid(gpu, 1, 1, colors[i]), NO_SAMPLER);
        for (uint32_t i = 3; i < bound; i++) {
            const struct vec4 value = to_vec4(colors[i]);
            pawl_bind_buffer(pass, PAWL_ELEMENT(2, i - 3), make_buffer(gpu, PAWL_BUFFER_STORAGE, &value, 16), 0, 16);
        }
        pawl_bind_buffer(pass, 0, result, 0, PAWL_WHOLE);
        pawl_dispatch(pass, 1, 1, 1);
        pawl_pass_end(pass);
        if (bound == 4) assert_spoiled(frame, "draw.missing-binding");
        else assert_submits(frame);
    }
    read_buffer(result, 0, values, sizeof values);
    for (size_t i = 0; i < LENGTH(colors); i++) assert_int_equal(to_color(values[i]), colors[i]);
}

TEST(fragment_shaders_write_storage_that_no_other_draw_of_the_pass_reads) {
    need_features(gpu, PAWL_FEATURE_FRAGMENT_WRITES);
    const pawl_texture target = make_target(gpu, RGBA8, 4, 4);
    const pawl_buffer tally = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 16);
    const pawl_pipeline writer = make_pipeline(gpu, &cover_vert, &tally_frag, NULL);
    const pawl_pipeline reader = make_pipeline(gpu, &cover_vert, &stored_frag, NULL);
    IN_RENDER(target, pawl_bind_pipeline(pass, writer), pawl_bind_buffer(pass, 0, tally, 0, 16),
              pawl_draw(pass, 3, 2, 0, 0));
    assert_int_equal(read_word(tally, 0), 32);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_buffer(pass, 0, tally, 0, 16);
    for (int i = 0; i < 2; i++) {
        pawl_bind_pipeline(pass, i ? reader : writer);
        pawl_draw(pass, 3, 1, 0, 0);
    }
    pawl_pass_end(pass);
    assert_spoiled(frame, "pass.conflict");
    assert_int_equal(read_word(tally, 0), 32);
}

TEST(vertex_shaders_write_storage_in_each_draw_of_a_run_or_are_refused) {
    enum { DRAWS = 20, WORDS = 3 * DRAWS + 1 };
    if (!has_features(gpu, PAWL_FEATURE_VERTEX_WRITES)) {
        assert_none(pawl_shader_create(gpu, &stamp_vert), "device.feature");
        assert_mentions("vertex_writes");
        return;
    }
    const pawl_buffer stamps = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, WORDS * sizeof(uint32_t));
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, make_target(gpu, RGBA8, 4, 4));
    bind_paint(pass, make_pipeline(gpu, &stamp_vert, &paint_frag, NULL), RED);
    pawl_bind_buffer(pass, 2, stamps, 0, PAWL_WHOLE);
    for (uint32_t i = 0; i < DRAWS; i++) {
        pawl_set_uniforms(pass, 1, (uint32_t[]){3 * i, 100 * (i + 1)}, 2 * sizeof(uint32_t));
        pawl_draw(pass, 3, 1, 0, 0);
    }
    pawl_pass_end(pass);
    PAWL_COMPUTE(after, frame, "after") {
        run_on(after, make_stepper(gpu), stamps, WORDS);
    }
    assert_submits(frame);
    uint32_t expected[WORDS];
    for (uint32_t i = 0; i < WORDS; i++) expected[i] = 3 * (i < 3 * DRAWS ? 100 * (i / 3 + 1) + i % 3 : 0) + 1;
    assert_buffer(stamps, expected, sizeof expected);
}
