/* Targets beyond one layer that is written whole: slices, layers, views, and parts and aspects of depth. */
#include "common.h"

#include "cover.vert.h"
#include "layer.vert.h"
#include "paint.frag.h"
#include "view.frag.h"

#define DRAWN (PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET)
#define D32_S8 PAWL_FORMAT_D32_FLOAT_S8
#define ALWAYS_WRITES .compare = PAWL_COMPARE_ALWAYS, .write = true

enum { HALF = 0x3f000000, QUARTER = 0x3e800000 }; /* as floats */

static pawl_texture make_array(pawl_device gpu, pawl_format format) {
    return new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .format = format, .width = 4, .height = 4, .depth = 4,
                       .usage = DRAWN);
}

static void assert_layers(pawl_texture texture, const uint32_t words[4]) {
    for (uint32_t z = 0; z < 4; z++) assert_region_is(layer_of(texture, 0, z), words[z]);
}

TEST(pass_draws_into_one_slice_and_the_others_stay) {
    const pawl_texture_desc desc = {.kind = PAWL_TEXTURE_3D, .width = 4, .height = 4, .depth = 4, .usage = DRAWN};
    if (!has_features(gpu, PAWL_FEATURE_VOLUME_TARGETS)) {
        assert_none(pawl_texture_create(gpu, &desc), "device.feature");
        return;
    }
    const pawl_texture volume = pawl_texture_create(gpu, &desc);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    IN_PASS(begin_render(frame, .colors[0] = {volume, .layer = 2}), paint(pass, painter, RED));
    IN_PASS(begin_render(frame, .colors[0] = {volume, .layer = 1, .clear = {0, 1, 0, 1}}), 0);
    assert_layers(volume, (uint32_t[]){0, GREEN, RED, 0});
    REFUSED_IN_FRAME("texture.out-of-range", begin_render(frame, .colors[0] = {volume, .layer = 4}));
    REFUSED_IN_FRAME("texture.usage", begin_render(frame, .colors[0] = {volume, .store = PAWL_STORE_DISCARD}));
}

TEST(vertex_shader_picks_among_the_layers_of_a_pass) {
    const pawl_texture colors = make_array(gpu, RGBA8), depths = make_array(gpu, D32);
    if (!has_features(gpu, PAWL_FEATURE_LAYERED_TARGETS)) {
        REFUSED_IN_FRAME("device.feature", begin_render(frame, .colors[0].texture = colors, .layers = 2));
        return;
    }
    const pawl_pipeline layered = make_pipeline(
        gpu, &layer_vert, &paint_frag, &(pawl_pipeline_desc){.colors[0].format = RGBA8, .depth = {D32, ALWAYS_WRITES}});
    IN_PASS(begin_render(frame, .colors[0] = {colors, .layer = 1, .clear = {0, 0, 1, 1}},
                         .depth = {depths, .clear = 0.25f}, .layers = 3),
            bind_paint(pass, layered, RED), pawl_draw(pass, 3, 1, 0, 1));
    assert_layers(colors, (uint32_t[]){0, BLUE, RED, BLUE});
    assert_layers(depths, (uint32_t[]){QUARTER, HALF, QUARTER, 0});
    const pawl_pipeline shower = make_shower(gpu, NULL);
    const pawl_texture second = new_view(colors, .layer = 1);
    REFUSED_IN_PASS(begin_render(frame, .colors[0].texture = colors, .layers = 2), "pass.conflict",
                    show(pass, shower, second));
    REFUSED_IN_FRAME("texture.out-of-range", begin_render(frame, .colors[0] = {colors, .layer = 2}, .layers = 3));
    REFUSED_IN_FRAME("device.limit", begin_render(frame, .colors[0].texture = colors, .layers = 1 << 20));
    assert_none(new_pipeline(.vertex = make_shader(gpu, &layer_vert), .depth.format = D32, .views = 2),
                has_features(gpu, PAWL_FEATURE_MULTIVIEW) ? "pass.views" : "device.feature");
}

TEST(layer_past_the_last_reaches_nothing_outside_the_pass) {
    need_features(gpu, PAWL_FEATURE_LAYERED_TARGETS);
    need_software(gpu);
    const pawl_pipeline layered = make_pipeline(gpu, &layer_vert, &paint_frag, NULL);
    for (uint32_t layers = 1; layers <= 2; layers++) {
        const pawl_texture colors = make_array(gpu, RGBA8);
        IN_PASS(begin_render(frame, .colors[0] = {colors, .clear = {0, 0, 1, 1}}, .layers = 4), 0);
        IN_PASS(begin_render(frame, .colors[0] = {colors, .layer = 1}, .layers = layers),
                bind_paint(pass, layered, RED), pawl_draw(pass, 3, 8, 0, layers),
                pawl_draw(pass, 3, 1, 0, UINT32_MAX - 1));
        assert_region_is(layer_of(colors, 0, 0), BLUE);
        assert_region_is(layer_of(colors, 0, 1 + layers), BLUE);
    }
}

static void paint_many(pawl_pass pass, pawl_pipeline painter, uint32_t count) {
    bind_paint(pass, painter, 0);
    for (uint32_t i = 1; i <= count; i++) {
        const struct vec4 color = to_vec4(RGBA(10, i % 256, 0, 0));
        pawl_set_uniforms(pass, 0, &color, sizeof color);
        pawl_draw(pass, 3, 1, 0, 0);
    }
}

TEST(multiview_draws_go_to_every_view) {
    const pawl_texture colors = make_array(gpu, RGBA8);
    const pawl_render_desc stereo = {.colors[0] = {colors, .layer = 1}, .views = 2};
    REFUSED_IN_FRAME("pass.views", begin_render(frame, .colors[0].texture = colors, .views = PAWL_MAX_VIEWS + 1));
    REFUSED_IN_FRAME("pass.views", begin_render(frame, .colors[0].texture = colors, .views = 2, .layers = 2));
    if (!has_features(gpu, PAWL_FEATURE_MULTIVIEW)) {
        REFUSED_IN_FRAME("device.feature", pawl_render_begin(frame, &stereo));
        return;
    }
    const pawl_pipeline viewer =
        make_pipeline(gpu, &cover_vert, &view_frag, &(pawl_pipeline_desc){.colors[0].format = RGBA8, .views = 2});
    IN_PASS(pawl_render_begin(frame, &stereo), paint_many(pass, viewer, 200));
    assert_layers(colors, (uint32_t[]){0, RGBA(10, 200, 0, 0), RGBA(11, 200, 0, 0), 0});
    const pawl_pass recording = begin_bundle(.layout = {{RGBA8}, .views = 2});
    paint_many(recording, viewer, 1);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    IN_PASS(pawl_render_begin(frame, &stereo), pawl_draw_bundle(pass, bundle));
    assert_layers(colors, (uint32_t[]){0, RGBA(10, 1, 0, 0), RGBA(11, 1, 0, 0), 0});
    REFUSED_IN_RENDER(colors, "pass.layout", pawl_bind_pipeline(pass, viewer));
    REFUSED_IN_PASS(pawl_render_begin(frame, &stereo), "pass.views", pawl_occlusion_begin(pass, NULL));
    const uint32_t last = PAWL_MAX_VIEW_INSTANCES - 2; /* the validation layer counts one too many */
    IN_PASS(pawl_render_begin(frame, &stereo), bind_paint(pass, viewer, GREEN), pawl_draw(pass, 3, 1, 0, last));
    assert_layers(colors, (uint32_t[]){0, GREEN, GREEN + 1, 0});
    REFUSED_IN_PASS(pawl_render_begin(frame, &stereo), "limit.passed", paint(pass, viewer, RED),
                    pawl_draw(pass, 3, 3, 0, last));
}

TEST(depth_and_stencil_resolve) {
    need_format(gpu, D32_S8, PAWL_TEXTURE_TARGET);
    const pawl_texture samples =
        new_texture(.format = D32_S8, .width = 4, .height = 4, .samples = 4, .usage = PAWL_TEXTURE_TARGET);
    const pawl_texture array = make_array(gpu, D32_S8), other = make_target(gpu, D32, 4, 4);
    const pawl_render_desc desc = {
        .depth = {samples, .store = PAWL_STORE_DISCARD, .clear = 1, .stencil_clear = 7, .resolve = array}};
    if (!has_features(gpu, PAWL_FEATURE_DEPTH_RESOLVE)) {
        REFUSED_IN_FRAME("device.feature", pawl_render_begin(frame, &desc));
        return;
    }
    const pawl_pipeline writer =
        make_pipeline(gpu, &cover_vert, NULL, &(pawl_pipeline_desc){.depth = {D32_S8, ALWAYS_WRITES}, .samples = 4});
    IN_PASS(pawl_render_begin(frame, &desc), pawl_bind_pipeline(pass, writer), pawl_draw(pass, 3, 1, 0, 0));
    assert_layers(array, (uint32_t[]){HALF, 0, 0, 0});
    assert_region_is(((pawl_region){array, .width = 4, .height = 4, .stencil = true}), 7);
    REFUSED_IN_FRAME("pass.resolve", begin_render(frame, .depth = {samples, .resolve = other}));
    REFUSED_IN_FRAME("pass.resolve", begin_render(frame, .depth = {samples, .resolve = new_view(array, .layer = 2)}));
    REFUSED_IN_FRAME("pass.resolve", begin_render(frame, .depth.resolve = other));
}

TEST(depth_and_stencil_are_read_only_apart) {
    need_format(gpu, D32_S8, DRAWN);
    const pawl_texture color = make_target(gpu, RGBA8, 4, 4), depth = make_target(gpu, D32_S8, 4, 4);
    const pawl_stencil_face counts = {.pass = PAWL_STENCIL_INCREMENT}, equals = {PAWL_COMPARE_EQUAL};
    const pawl_pipeline_desc counting = {.colors[0].format = RGBA8,
                                         .depth = {D32_S8, PAWL_COMPARE_GREATER, .front = counts, .back = counts}};
    const pawl_pipeline counter = make_painter(gpu, &counting), shower = make_shower(gpu, &counting);
    const pawl_pipeline writer =
        make_painter(gpu, &(pawl_pipeline_desc){.colors[0].format = RGBA8,
                                                .depth = {D32_S8, ALWAYS_WRITES, .front = equals, .back = equals}});
    const pawl_render_desc keeps_depth = {.colors[0].texture = color,
                                          .depth = {depth, .stencil_clear = 4, .depth_read_only = true}};
    const pawl_render_desc keeps_stencil = {.colors[0].texture = color,
                                            .depth = {depth, .clear = 1, .stencil_read_only = true}};
    IN_PASS(begin_render(frame, .depth = {depth, .clear = 0.25f}), 0);
    IN_PASS(pawl_render_begin(frame, &keeps_depth), paint(pass, counter, RED));
    assert_texture_is(color, RED);
    if (has_features(gpu, PAWL_FEATURE_SEPARATE_ASPECTS)) {
        IN_PASS(pawl_render_begin(frame, &keeps_depth), show(pass, shower, depth));
        assert_pixel_near(read_pixel(color, 1, 1) & 0xff, 64, 1);
    } else {
        REFUSED_IN_PASS(pawl_render_begin(frame, &keeps_depth), "pass.conflict", show(pass, shower, depth));
    }
    IN_PASS(pawl_render_begin(frame, &keeps_stencil), pawl_set_stencil_reference(pass, 5), paint(pass, writer, GREEN));
    assert_texture_is(color, GREEN);
    REFUSED_IN_PASS(pawl_render_begin(frame, &keeps_depth), "pass.read-only", pawl_bind_pipeline(pass, writer));
    REFUSED_IN_PASS(pawl_render_begin(frame, &keeps_stencil), "pass.read-only", pawl_bind_pipeline(pass, counter));
}

TEST(part_of_a_depth_layer_is_read_everywhere_and_written_where_able) {
    const uint16_t depths[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    const pawl_texture from = make_texture(gpu, PAWL_FORMAT_D16_UNORM, 3, 3, depths);
    const pawl_texture to = make_texture(gpu, PAWL_FORMAT_D16_UNORM, 2, 2, NULL);
    assert_region(box(from, 1, 1, 2, 2), ((uint16_t[]){5, 6, 8, 9}), 8);
    assert_region_is(box(make_texture(gpu, D32, 2, 2, (float[]){0, 0, 0, 0.5f}), 1, 1, 1, 1), HALF);
    if (!has_features(gpu, PAWL_FEATURE_DEPTH_REGIONS)) {
        REFUSED_IN_COPY("device.feature", pawl_write_texture(pass, box(to, 1, 1, 1, 1), packed(depths, 2)));
        REFUSED_IN_COPY("device.feature", pawl_copy_texture(pass, pawl_whole(to, 0), box(from, 0, 0, 2, 2)));
        return;
    }
    IN_COPY(pawl_write_texture(pass, box(to, 1, 1, 1, 1), packed(depths, 2)),
            pawl_copy_texture(pass, box(to, 0, 0, 2, 1), box(from, 1, 2, 2, 1)));
    assert_region(pawl_whole(to, 0), ((uint16_t[]){8, 9, 0, 1}), 8);
}
