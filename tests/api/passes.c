/* Render passes and their targets. */
#include "common.h"

#include "cover.vert.h"
#include "paint_two.frag.h"
#include "probe_2d.h"
#include "probe_uint.h"

static pawl_texture make_multisampled(pawl_device gpu, pawl_format format, uint32_t side) {
    return new_texture(.format = format, .width = side, .height = side, .samples = 4, .usage = PAWL_TEXTURE_TARGET);
}

TEST(clear_is_exact_in_each_type_of_format) {
    const struct {
        pawl_format format;
        pawl_color clear;
        uint32_t word;
    } cases[] = {{RGBA8, {0.2, 0.4, 0.6, 1}, 0xff996633},
                 {PAWL_FORMAT_BGRA8_UNORM, {1, 0, 0, 0.2}, 0x33ff0000},
                 {PAWL_FORMAT_RGBA8_SRGB, {0.21586, 0, 1, 0.2}, 0x33ff0080},
                 {PAWL_FORMAT_R32_UINT, {.r = 4294967295}, 0xffffffff},
                 {PAWL_FORMAT_R32_SINT, {.r = -16777217}, 0xfeffffff},
                 {PAWL_FORMAT_RG16_SINT, {.r = -32768, .g = 5}, 0x00058000},
                 {PAWL_FORMAT_RG16_FLOAT, {.r = -2, .g = 4}, 0x4400c000}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const pawl_texture target = make_target(gpu, cases[i].format, 4, 4);
        IN_PASS(begin_render(frame, .colors[0] = {target, .clear = cases[i].clear}), 0);
        assert_texture_is(target, cases[i].word);
    }
}

TEST(pass_keeps_or_clears_one_level_and_layer) {
    const pawl_texture cube =
        new_texture(.kind = PAWL_TEXTURE_CUBE, .width = 4, .height = 4, .levels = 2, .usage = PAWL_TEXTURE_TARGET);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    IN_COPY(write_solid(pass, pawl_whole(cube, 0), BLUE), write_solid(pass, pawl_whole(cube, 1), GREEN));
    for (pawl_load load = PAWL_LOAD_CLEAR; load <= PAWL_LOAD_KEEP; load++) {
        IN_PASS(begin_render(frame, .colors[0] = {cube, .level = 1, .layer = 4 + load, .load = load}),
                pawl_set_scissor(pass, (pawl_rect){1, 0, 1, 1}), paint(pass, painter, RED));
        const uint32_t rest = load == PAWL_LOAD_KEEP ? GREEN : 0;
        assert_region(layer_of(cube, 1, 4 + load), ((uint32_t[]){rest, RED, rest, rest}), 16);
    }
    assert_region_is(layer_of(cube, 1, 3), GREEN);
    assert_region_is(pawl_whole(cube, 0), BLUE);
}

TEST(empty_target_slots_keep_the_indices_after_them) {
    const pawl_texture first = make_target(gpu, RGBA8, 2, 2), third = make_target(gpu, PAWL_FORMAT_BGRA8_UNORM, 2, 2);
    pawl_pipeline_desc state = {.colors = {[0].format = RGBA8, [2].format = PAWL_FORMAT_BGRA8_UNORM}};
    const pawl_pipeline both = make_pipeline(gpu, &cover_vert, &paint_two_frag, &state);
    state.colors[0].format = PAWL_FORMAT_NONE;
    const pawl_pipeline last = make_pipeline(gpu, &cover_vert, &paint_two_frag, &state);
    pawl_pass_info info;
    IN_PASS(begin_render(frame, .colors = {[0].texture = first, [2].texture = third}), info = pawl_pass_describe(pass),
            paint(pass, both, RGBA(1, 2, 3, 4)));
    assert_texture_is(first, RGBA(1, 2, 3, 4));
    assert_texture_is(third, RGBA(2, 3, 4, 1));
    const pawl_pass_layout layout = {{[0] = RGBA8, [2] = PAWL_FORMAT_BGRA8_UNORM}, .samples = 1};
    assert_memory_equal(&info.layout, &layout, sizeof layout);
    assert_true(info.width == 2 && info.height == 2 && !info.depth_read_only);

    IN_PASS(begin_render(frame, .colors[2].texture = third), paint(pass, last, RGBA(5, 6, 7, 8)));
    assert_texture_is(third, RGBA(6, 7, 8, 5));
    REFUSED_IN_RENDER(third, "pass.layout", pawl_bind_pipeline(pass, last));
}

TEST(one_of_several_multisampled_targets_is_resolved_alone) {
    const pawl_texture resolved = make_target(gpu, RGBA8, 2, 2);
    const pawl_pipeline pipeline = make_pipeline(
        gpu, &cover_vert, &paint_two_frag,
        &(pawl_pipeline_desc){.colors = {{RGBA8}, {RGBA8, .masked = PAWL_CHANNEL_ALL}, {RGBA8}}, .samples = 4});
    for (uint32_t slot = 1; slot <= 2; slot++) {
        pawl_render_desc desc = {.colors[1].clear = {0, 1, 0, 1}};
        for (size_t i = 0; i < 3; i++) desc.colors[i].texture = make_multisampled(gpu, RGBA8, 2);
        desc.colors[slot].resolve = resolved;
        IN_PASS(pawl_render_begin(frame, &desc), paint(pass, pipeline, RGBA(1, 2, 3, 4)));
        assert_texture_is(resolved, slot == 1 ? GREEN : RGBA(4, 3, 2, 1));
    }
}

TEST(resolve_is_the_mean_of_samples_that_last_between_passes) {
    const pawl_texture samples = make_multisampled(gpu, RGBA8, 1), resolved = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline pipeline =
        make_mesh_pipeline(gpu, &(pawl_pipeline_desc){.colors[0].format = RGBA8, .samples = 4});
    const struct vec4 white = to_vec4(WHITE);
    const struct vertex left_half[] = {{0, -4, 0, white}, {0, 4, 0, white}, {-8, 0, 0, white}};
    IN_RENDER(samples, draw_mesh(pass, pipeline, left_half, 3));
    IN_PASS(begin_render(frame, .colors[0] = {samples, resolved, .load = PAWL_LOAD_KEEP}), 0);
    assert_pixel_near(read_pixel(resolved, 0, 0), RGBA(128, 128, 128, 128), 1);
}

TEST(resolve_lands_in_the_level_and_layer_of_a_view) {
    const pawl_texture samples = make_multisampled(gpu, RGBA8, 2), other = make_multisampled(gpu, RGBA8, 2);
    for (uint32_t way = 0; way < 4; way++) {
        const uint32_t level = way % 2, layer = 1 - level;
        const pawl_texture array =
            new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 2u << level, .height = 2u << level, .depth = 2,
                        .levels = 2, .usage = PAWL_TEXTURE_TARGET);
        const pawl_texture view = pawl_texture_view(array, &(pawl_view_desc){.level = level, .layer = layer});
        IN_PASS(begin_render(frame,
                             .colors = {{samples, view, .clear = {0, 1, 0, 1}}, {way / 2 ? other : (pawl_texture){0}}}),
                0);
        assert_texture_is(view, GREEN);
        assert_region_is(box(array, 0, 0, 2, 2), 0);
    }
}

TEST(alpha_decides_coverage) {
    const pawl_texture samples = make_multisampled(gpu, RGBA8, 1), resolved = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline painter =
        make_painter(gpu, &(pawl_pipeline_desc){.colors[0].format = RGBA8, .samples = 4, .alpha_to_coverage = true});
    IN_PASS(begin_render(frame, .colors[0] = {samples, resolved}), paint(pass, painter, GREEN),
            paint(pass, painter, RGBA(255, 0, 0, 0)));
    assert_texture_is(resolved, GREEN);
}

TEST(depth_stencil_texture_is_sampled_as_its_depth_and_a_view_as_its_stencil) {
    const pawl_pipeline depths = make_compute(gpu, &probe_2d), stencils = make_compute(gpu, &probe_uint);
    for (pawl_format format = PAWL_FORMAT_D16_UNORM; format <= PAWL_FORMAT_D32_FLOAT_S8; format++) {
        if (!pawl_device_format(gpu, format).usage) continue;
        const pawl_texture texture = make_target(gpu, format, 2, 2), copy = make_target(gpu, format, 2, 2);
        IN_PASS(begin_render(frame, .depth = {texture, .clear = 0.25f, .stencil_clear = 77}), 0);
        IN_COPY(pawl_copy_texture(pass, pawl_whole(copy, 0), pawl_whole(texture, 0)));
        assert_float_equal(probe(depths, copy, NO_SAMPLER, AT(0)).v[0], 0.25f, 0.0001f);
        if (!pawl_format_describe(format).stencil || !has_features(gpu, PAWL_FEATURE_STENCIL_ACCESS)) continue;
        const pawl_texture view = new_view(copy, .stencil = true);
        assert_float_equal(probe(stencils, view, NO_SAMPLER, AT(0)).v[0], 77, 0);
        assert_true(pawl_whole(view, 0).stencil && !pawl_whole(copy, 0).stencil);
    }
}

TEST(read_only_depth_is_kept_tested_and_sampled_but_not_written) {
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_R8_UNORM, 1, 1), depth = make_target(gpu, D32, 1, 1);
    pawl_pipeline_desc state = {.colors[0].format = PAWL_FORMAT_R8_UNORM, .depth = {D32, PAWL_COMPARE_LESS}};
    const pawl_pipeline shower = make_shower(gpu, &state), tester = make_painter(gpu, &state);
    state.depth.write = true;
    const pawl_pipeline writer = make_painter(gpu, &state);
    pawl_render_desc desc = {.colors[0].texture = target,
                             .depth = {depth, .store = PAWL_STORE_DISCARD, .read_only = true}};
    IN_PASS(begin_render(frame, .depth = {depth, .clear = 0.6f}), 0);
    IN_PASS(pawl_render_begin(frame, &desc), show(pass, shower, depth), paint_at(pass, tester, RED, 0.7f));
    assert_texture_is(target, 153);
    assert_region(pawl_whole(depth, 0), &(float){0.6f}, 4);
    REFUSED_IN_PASS(pawl_render_begin(frame, &desc), "pass.read-only", paint(pass, writer, RED));
    desc.depth = (pawl_depth_target){depth, .load = PAWL_LOAD_KEEP};
    REFUSED_IN_PASS(pawl_render_begin(frame, &desc), "pass.conflict", show(pass, shower, depth));
    assert_mentions("read_only");
}

TEST(pass_may_sample_other_parts_of_its_target_only) {
    const pawl_texture array =
        new_texture(.label = "pages", .kind = PAWL_TEXTURE_2D_ARRAY, .width = 2, .height = 2, .depth = 2, .levels = 2,
                    .usage = PAWL_TEXTURE_TARGET | PAWL_TEXTURE_SAMPLED);
    const pawl_texture top = new_view(array, .levels = 1), second = new_view(array, .layer = 1);
    const pawl_pipeline shower = make_shower(gpu, NULL);
    IN_COPY(write_solid(pass, pawl_whole(top, 0), RED));
    IN_PASS(begin_render(frame, .colors[0] = {array, .level = 1}), show(pass, shower, top));
    IN_RENDER(second, show(pass, shower, new_view(array, .level = 1)));
    assert_region_is(pawl_whole(array, 0), RED);
    REFUSED_IN_RENDER(array, "pass.conflict", show(pass, shower, top));
    assert_mentions("\"pages\"");
    const pawl_texture chain =
        new_texture(.width = 2, .height = 2, .levels = 2, .usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET);
    REFUSED_IN_PASS(begin_render(frame, .colors[0] = {chain, .level = 1}), "pass.conflict", show(pass, shower, chain));
    assert_mentions("pawl_texture_view");
    REFUSED_IN_FRAME("pass.conflict", begin_render(frame, .colors = {{array, .layer = 1}, {second}}));
}

TEST(pipeline_must_match_the_layout_of_its_pass) {
    const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
    const pawl_pipeline painter = make_painter(gpu, &(pawl_pipeline_desc){.label = "plain", .colors[0].format = RGBA8});
    REFUSED_IN_RENDER(make_target(gpu, PAWL_FORMAT_RGBA8_SRGB, 2, 2), "pass.layout", pawl_bind_pipeline(pass, painter));
    assert_mentions("\"plain\"", "RGBA8_UNORM", "RGBA8_SRGB");
    REFUSED_IN_RENDER(make_multisampled(gpu, RGBA8, 2), "pass.layout", pawl_bind_pipeline(pass, painter));
    REFUSED_IN_PASS(begin_render(frame, .colors[0].texture = target, .depth.texture = make_target(gpu, D32, 2, 2)),
                    "pass.layout", pawl_bind_pipeline(pass, painter));
}

#define REFUSED_TARGETS(rule, ...) REFUSED_IN_FRAME(rule, begin_render(frame, __VA_ARGS__))

TEST(targets_are_checked) {
    const pawl_texture color = make_target(gpu, RGBA8, 4, 4), depth = make_target(gpu, D32, 4, 4);
    const pawl_texture small = new_texture(.label = "small", .width = 4, .height = 2, .usage = PAWL_TEXTURE_TARGET);
    REFUSED_TARGETS("pass.no-target", .label = "empty");
    assert_mentions("\"empty\"");
    REFUSED_TARGETS("texture.usage", .colors[0].texture = make_solid(gpu, 4, 4, RED));
    REFUSED_TARGETS("pass.target-format", .colors[0].texture = depth);
    REFUSED_TARGETS("pass.target-format", .depth.texture = color);
    REFUSED_TARGETS("pass.targets-differ", .colors = {{color}, {small}});
    assert_mentions("\"small\"");
    REFUSED_TARGETS("pass.targets-differ", .colors[0].texture = make_multisampled(gpu, RGBA8, 4),
                    .depth.texture = depth);
    REFUSED_TARGETS("texture.out-of-range", .colors[0] = {color, .level = 1});
    REFUSED_TARGETS("texture.out-of-range", .depth = {depth, .layer = 1});
    REFUSED_TARGETS("argument.enum", .colors[0] = {color, .load = (pawl_load)2});
    REFUSED_TARGETS("argument.enum", .depth = {depth, .store = (pawl_store)2});
    REFUSED_TARGETS("pass.clear", .depth = {depth, .clear = 1.5f});
    REFUSED_TARGETS("pass.clear", .depth = {depth, .clear = NAN});
    REFUSED_TARGETS("pass.clear", .colors[0] = {make_target(gpu, PAWL_FORMAT_R8_UINT, 4, 4), .clear.r = 256});
    REFUSED_TARGETS("pass.clear", .colors[0] = {make_target(gpu, PAWL_FORMAT_R32_UINT, 4, 4), .clear.r = -1});
}

TEST(resolves_are_checked) {
    const pawl_texture samples = make_multisampled(gpu, RGBA8, 4), single = make_target(gpu, RGBA8, 4, 4);
    const pawl_format whole = PAWL_FORMAT_RGBA8_UINT;
    REFUSED_TARGETS("pass.resolve", .colors[0] = {make_target(gpu, RGBA8, 4, 4), single});
    REFUSED_TARGETS("pass.resolve", .colors[0] = {samples, make_multisampled(gpu, RGBA8, 4)});
    REFUSED_TARGETS("pass.resolve", .colors[0] = {samples, make_target(gpu, RGBA8, 2, 4)});
    REFUSED_TARGETS("pass.resolve", .colors[0] = {samples, make_target(gpu, PAWL_FORMAT_BGRA8_UNORM, 4, 4)});
    if (pawl_device_format(gpu, whole).samples & 4)
        REFUSED_TARGETS("pass.resolve", .colors[0] = {make_multisampled(gpu, whole, 4), make_target(gpu, whole, 4, 4)});
    REFUSED_TARGETS("pass.resolve", .colors = {{samples}, {.resolve = single}});
    REFUSED_TARGETS("pass.conflict", .colors = {{samples, single}, {make_multisampled(gpu, RGBA8, 4), single}});
}

TEST(every_format_and_sample_count_that_the_device_reports_can_be_cleared) {
    for (pawl_format format = 1; format < PAWL_FORMAT_S8; format++) {
        const pawl_format_caps caps = pawl_device_format(gpu, format);
        if (!(caps.usage & PAWL_TEXTURE_TARGET)) continue;
        const pawl_texture single = make_target(gpu, format, 2, 2);
        IN_PASS(begin_render(frame, .colors[0] = {single, .clear = {1, 1, 1, 1}}), 0);
        const size_t size = region_size(pawl_whole(single, 0));
        void *ones = scratch(size);
        read_texture(single, ones, size);
        assert_memory_not_equal(ones, scratch(size), size);
        for (uint32_t samples = 2; samples <= caps.samples && caps.blends; samples *= 2) {
            if (!(caps.samples & samples)) continue;
            const pawl_texture many = new_texture(.format = format, .width = 2, .height = 2, .samples = samples,
                                                  .usage = PAWL_TEXTURE_TARGET);
            const pawl_texture resolved = make_target(gpu, format, 2, 2);
            IN_PASS(begin_render(frame, .colors[0] = {many, resolved, .clear = {1, 1, 1, 1}}), 0);
            assert_region(pawl_whole(resolved, 0), ones, size);
        }
    }
}

/* ---- Memoryless targets ---- */

#define MEMORYLESS .width = 4, .height = 4, .usage = PAWL_TEXTURE_TARGET | PAWL_TEXTURE_MEMORYLESS

TEST(memoryless_targets_serve_within_each_pass) {
    const pawl_texture result = make_target(gpu, RGBA8, 4, 4);
    for (uint32_t samples = 1; samples <= 4; samples *= 4) {
        const pawl_texture depth = new_texture(MEMORYLESS, .format = D32, .samples = samples);
        const pawl_color_target color = samples == 1 ? (pawl_color_target){result}
                                                     : (pawl_color_target){new_texture(MEMORYLESS, .samples = samples),
                                                                           result, .store = PAWL_STORE_DISCARD};
        const pawl_pipeline painter = make_painter(
            gpu, &(pawl_pipeline_desc){.colors[0].format = RGBA8,
                                       .samples = samples,
                                       .depth = {.format = D32, .compare = PAWL_COMPARE_LESS, .write = true}});
        for (int turn = 0; turn < 2; turn++) {
            const uint32_t nearest = turn ? GREEN : BLUE;
            IN_PASS(begin_render(frame, .colors[0] = color, .depth = {depth, .store = PAWL_STORE_DISCARD, .clear = 1}),
                    paint_at(pass, painter, nearest, 0.5f), paint_at(pass, painter, RED, 0.75f));
            assert_texture_is(result, nearest);
        }
    }
}

TEST(memoryless_texture_is_never_loaded_stored_or_copied) {
    const char *rule = "texture.memoryless";
    assert_none(new_texture(.width = 4, .height = 4, .usage = PAWL_TEXTURE_MEMORYLESS), rule);
    assert_none(new_texture(MEMORYLESS | PAWL_TEXTURE_SAMPLED), rule);
    assert_none(new_texture(MEMORYLESS, .data = (uint32_t[16]){0}, .data_size = 64), rule);
    const pawl_texture color = new_texture(MEMORYLESS, .levels = 2),
                       depth = new_texture(MEMORYLESS, .format = PAWL_FORMAT_D24_PLUS_S8);
    const pawl_texture view = new_view(color, .levels = 1), samples = make_multisampled(gpu, RGBA8, 4);
    const pawl_store discard = PAWL_STORE_DISCARD;
    REFUSED_IN_FRAME(rule, begin_render(frame, .colors[0] = {view}));
    REFUSED_IN_FRAME(rule, begin_render(frame, .colors[0] = {color, .load = PAWL_LOAD_KEEP, .store = discard}));
    REFUSED_IN_FRAME(rule, begin_render(frame, .colors[0] = {samples, color, .store = discard}));
    REFUSED_IN_FRAME(rule, begin_render(frame, .depth = {depth, .store = discard}));
    REFUSED_IN_FRAME(rule, begin_render(frame, .depth = {depth, .stencil_store = discard}));
    REFUSED_IN_FRAME(
        rule, begin_render(frame, .depth = {depth, .store = discard, .stencil_store = discard, .read_only = true}));
    REFUSED_IN_FRAME(rule, pawl_read_texture(frame, pawl_whole(view, 0)));
    REFUSED_IN_COPY(rule, write_solid(pass, pawl_whole(color, 0), RED));
    REFUSED_IN_COPY(rule, pawl_generate_mipmaps(pass, color));
}
