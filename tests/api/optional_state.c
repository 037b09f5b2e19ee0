/* State of pipelines, samplers and textures that only some devices have. */
#include "common.h"

#include "cover.vert.h"
#include "mesh.frag.h"
#include "mesh.vert.h"
#include "probe_2d.h"
#include "probe_sampled_uint.h"
#include "second.frag.h"

#include <stdlib.h>

#define MESH .vertex = make_shader(gpu, &mesh_vert), .fragment = make_shader(gpu, &mesh_frag), .colors[0].format = RGBA8
#define DUAL .vertex = make_shader(gpu, &cover_vert), .fragment = make_shader(gpu, &second_frag)
#define NEAREST .min = PAWL_FILTER_NEAREST, .mag = PAWL_FILTER_NEAREST, .mip = PAWL_FILTER_NEAREST

/* A triangle over 8 by 8 pixels, whose right angle is at its top left. */
static pawl_texture draw_corner(pawl_device gpu, pawl_pipeline pipeline, float from, float to) {
    const struct vec4 red = to_vec4(RED);
    const float a = from / 4 - 1, b = to / 4 - 1;
    const struct vertex corners[] = {{a, -a, 0, red}, {b, -a, 0, red}, {a, -b, 0, red}};
    const pawl_texture target = make_target(gpu, RGBA8, 8, 8);
    IN_RENDER(target, draw_mesh(pass, pipeline, corners, 3));
    return target;
}

TEST(wireframe_draws_edges_alone) {
    if (!has_features(gpu, PAWL_FEATURE_WIREFRAME)) {
        assert_none(new_pipeline(MESH, .wireframe = true), "device.feature");
        return;
    }
    pawl_pipeline_desc desc = {MESH};
    assert_int_equal(read_pixel(draw_corner(gpu, pawl_pipeline_create(gpu, &desc), 0.5f, 7.5f), 2, 2), RED);
    desc.wireframe = true;
    const pawl_texture wire = draw_corner(gpu, pawl_pipeline_create(gpu, &desc), 0.5f, 7.5f);
    assert_int_equal(read_pixel(wire, 2, 2), 0);
    assert_int_equal(read_pixel(wire, 3, 0), RED);
    assert_int_equal(read_pixel(wire, 0, 3), RED);
}

TEST(conservative_triangle_covers_a_pixel_that_it_only_touches) {
    if (!has_features(gpu, PAWL_FEATURE_CONSERVATIVE_RASTER)) {
        assert_none(new_pipeline(MESH, .conservative = true), "device.feature");
        return;
    }
    assert_texture_is(draw_corner(gpu, new_pipeline(MESH), 2.125f, 2.375f), 0);
    const pawl_texture touched = draw_corner(gpu, new_pipeline(MESH, .conservative = true), 2.125f, 2.375f);
    assert_int_equal(read_pixel(touched, 2, 2), RED);
    assert_int_equal(read_pixel(touched, 4, 4), 0);
}

TEST(wireframe_and_conservative_are_for_triangles_and_not_together) {
    assert_none(new_pipeline(MESH, .wireframe = true, .conservative = true), "pipeline.raster");
    assert_none(new_pipeline(MESH, .conservative = true, .topology = PAWL_LINES), "pipeline.raster");
}

TEST(second_source_weighs_a_blend) {
    pawl_color_state state = {RGBA8, PAWL_BLEND_CUSTOM, .color.target = PAWL_FACTOR_SECOND};
    pawl_pipeline_desc plain = {MESH};
    plain.colors[0] = state;
    assert_none(pawl_pipeline_create(gpu, &plain), "pipeline.blend");
    if (!has_features(gpu, PAWL_FEATURE_DUAL_SOURCE_BLEND)) {
        assert_none(pawl_shader_create(gpu, &second_frag), "device.feature");
        return;
    }
    const uint32_t expected[] = {RGBA(40, 30, 20, 10), RGBA(215, 225, 235, 245), RGBA(10, 10, 10, 10),
                                 RGBA(245, 245, 245, 245)};
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    for (uint32_t i = 0; i < LENGTH(expected); i++) {
        state.color.target = state.alpha.target = (pawl_factor)(PAWL_FACTOR_SECOND + i);
        const pawl_pipeline dual = new_pipeline(DUAL, .colors[0] = state);
        IN_PASS(begin_render(frame, .colors[0] = {target, .clear = {1, 1, 1, 1}}),
                paint(pass, dual, RGBA(10, 20, 30, 40)));
        assert_pixel_near(read_pixel(target, 0, 0), expected[i], 1);
    }
    assert_none(new_pipeline(DUAL, .colors = {state, {RGBA8, .masked = PAWL_CHANNEL_ALL}}), "pipeline.blend");
}

TEST(stride_of_zero_gives_every_vertex_the_same_bytes) {
    const pawl_buffer corners = make_buffer(gpu, PAWL_BUFFER_VERTEX, (float[]){-1, -1, 3, -1, -1, 3}, 24);
    const pawl_buffer colors = make_buffer(gpu, PAWL_BUFFER_VERTEX, (uint32_t[]){RED, GREEN, BLUE}, 12);
    const pawl_pipeline flat = new_pipeline(MESH, .attributes = {{PAWL_VERTEX_FLOAT2}, {PAWL_VERTEX_UNORM8X4, 1}},
                                            .buffers[1].stride = PAWL_ZERO_STRIDE);
    const char *layers = getenv("VK_INSTANCE_LAYERS");
    if (layers && strstr(layers, "VK_LAYER_PAWL_subset")) {
        assert_none(flat, "driver.unsupported");
        return;
    }
    const pawl_texture target = make_target(gpu, RGBA8, 4, 4);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass drawing = begin_drawing(frame, target);
    pawl_bind_pipeline(drawing, flat);
    pawl_bind_vertices(drawing, 0, corners, 0);
    for (uint64_t i = 0; i < 65; i++) { /* enough to merge */
        pawl_bind_vertices(drawing, 1, colors, i % 3 * 4);
        pawl_draw(drawing, 3, 1, 0, 0);
    }
    pawl_pass_end(drawing);
    finish(frame);
    assert_texture_is(target, GREEN);
}

TEST(sampler_bias_moves_the_level) {
    assert_none(new_sampler(.level_bias = NAN), "argument.range");
    if (!has_features(gpu, PAWL_FEATURE_SAMPLER_BIAS)) {
        assert_none(new_sampler(.level_bias = 1), "device.feature");
        return;
    }
    const pawl_texture levels =
        new_texture(.width = 4, .height = 1, .levels = 3, .data = (uint32_t[]){RED, RED, RED, RED, GREEN, GREEN, BLUE},
                    .data_size = 28);
    const pawl_pipeline prober = make_compute(gpu, &probe_2d);
    const uint32_t expected[] = {RED, GREEN, BLUE};
    for (int i = 0; i < 3; i++)
        assert_int_equal(
            to_color(probe(prober, levels, new_sampler(NEAREST, .level_bias = (float)(i - 1)), AT(0.5f, 0, 0, 1))),
            expected[i]);
}

TEST(border_lies_past_the_edge) {
    assert_none(new_sampler(.border = (pawl_border)3), "argument.enum");
    if (!has_features(gpu, PAWL_FEATURE_BORDER_COLOR)) {
        assert_none(new_sampler(.wrap_v = PAWL_WRAP_BORDER), "device.feature");
        return;
    }
    const pawl_texture red = make_solid(gpu, 2, 2, RED), integers = make_texture(gpu, PAWL_FORMAT_R32_UINT, 1, 1, NULL);
    const pawl_pipeline prober = make_compute(gpu, &probe_2d), of_integers = make_compute(gpu, &probe_sampled_uint);
    const uint32_t expected[] = {0, RGBA(0, 0, 0, 255), WHITE};
    for (uint32_t i = 0; i < LENGTH(expected); i++) {
        const pawl_sampler sampler = new_sampler(NEAREST, .wrap_u = PAWL_WRAP_BORDER, .border = (pawl_border)i);
        assert_int_equal(to_color(probe(prober, red, sampler, AT(1.5f, 0.5f))), expected[i]);
        assert_int_equal(to_color(probe(prober, red, sampler, AT(0.5f, 1.5f))), RED);
        REFUSED_IN_COMPUTE("bind.sampler-fit", pawl_bind_pipeline(pass, of_integers),
                           pawl_bind_texture(pass, 2, integers, sampler));
    }
}

FRESH_TEST(compressed_sides_need_not_be_whole_blocks) {
    need_features(gpu, PAWL_FEATURE_BC);
    const uint32_t blocks[] = {0xf800, 0, 0x07e0, 0}; /* red, then green */
    pawl_texture_desc desc = {.format = PAWL_FORMAT_BC1_UNORM, .width = 5, .height = 3};
    if (!has_features(gpu, PAWL_FEATURE_PARTIAL_BLOCKS)) {
        assert_none(pawl_texture_create(gpu, &desc), "texture.size");
        return;
    }
    assert_texture_is(pawl_texture_create(gpu, &desc), 0);
    desc.data = blocks;
    desc.data_size = sizeof blocks;
    const pawl_texture texture = pawl_texture_create(gpu, &desc);
    assert_region(pawl_whole(texture, 0), blocks, sizeof blocks);
    const pawl_sampler nearest = new_sampler(NEAREST);
    /* SwiftShader decodes the blocks for a draw, and not for a dispatch. */
    const pawl_pipeline shower = make_shower(gpu, NULL);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    IN_RENDER(target, show(pass, shower, texture));
    const pawl_pipeline prober = make_compute(gpu, &probe_2d);
    assert_int_equal(to_color(probe(prober, texture, nearest, AT(0.7f, 0.9f))), RED);
    assert_int_equal(to_color(probe(prober, texture, nearest, AT(0.9f, 0.9f))), GREEN);
}
