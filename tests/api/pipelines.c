/* Pipelines are checked against their shaders. */
#include "common.h"

#include "attribute_uint.h"
#include "bits.frag.h"
#include "constants.comp.h"
#include "cover.vert.h"
#include "mesh.frag.h"
#include "mesh.vert.h"
#include "paint.frag.h"
#include "paint_red.frag.h"
#include "paint_two.frag.h"
#include "shared_slot.vert.h"
#include "step.comp.h"
#include "stored.frag.h"
#include "wide.comp.h"

#define STAGES(vert, frag) .vertex = make_shader(gpu, &(vert)), .fragment = make_shader(gpu, &(frag))
#define PAINTER STAGES(cover_vert, paint_frag)
#define MESH STAGES(mesh_vert, mesh_frag), .colors[0].format = RGBA8

TEST(stages_must_make_one_kind_of_pipeline) {
    const pawl_shader compute = make_shader(gpu, &step_comp), vertex = make_shader(gpu, &cover_vert);
    const uint32_t before = pawl_device_stats(gpu).pipelines;
    assert_none(new_pipeline(.label = "bare"), "pipeline.stages");
    assert_mentions("\"bare\"");
    assert_none(new_pipeline(.compute = vertex), "pipeline.stages");
    assert_none(new_pipeline(.vertex = compute, .depth.format = D32), "pipeline.stages");
    assert_none(new_pipeline(.compute = compute, .vertex = vertex), "pipeline.stages");
    assert_none(new_pipeline(.vertex = vertex, .fragment = vertex, .colors[0].format = RGBA8), "pipeline.stages");
    assert_none(new_pipeline(PAINTER), "pass.no-target");
    assert_int_equal(pawl_device_stats(gpu).pipelines, before);
}

TEST(stages_share_a_slot_that_they_declare_alike) {
    const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
    const pawl_pipeline pipeline = make_pipeline(gpu, &shared_slot_vert, &paint_frag, NULL);
    IN_RENDER(target, paint(pass, pipeline, GREEN), paint(pass, pipeline, RGBA(255, 0, 0, 0)));
    assert_texture_is(target, GREEN);
    assert_none(new_pipeline(STAGES(shared_slot_vert, stored_frag), .colors[0].format = RGBA8), "pipeline.slot-clash");
    assert_mentions("\"paint\"", "\"stored\"");
}

TEST(each_vertex_input_needs_an_attribute_of_its_type) {
    assert_none(new_pipeline(MESH, .attributes = {{PAWL_VERTEX_FLOAT3}}), "pipeline.vertex-input");
    assert_mentions("\"tint\"", "1");
    assert_none(new_pipeline(MESH, .attributes = {{PAWL_VERTEX_FLOAT3}, {PAWL_VERTEX_UINT8X4}}),
                "pipeline.vertex-input");
}

TEST(vertex_layout_is_checked) {
#define TINT_AT(...) MESH, .attributes = { {PAWL_VERTEX_FLOAT3}, {PAWL_VERTEX_FLOAT4, __VA_ARGS__} }
    assert_none(new_pipeline(TINT_AT(.offset = 14)), "pipeline.vertex-layout");
    assert_none(new_pipeline(TINT_AT(.offset = 12), .buffers[0].stride = 30), "pipeline.vertex-layout");
    assert_none(new_pipeline(TINT_AT(.offset = 12), .buffers[0].stride = 24), "pipeline.vertex-layout");
    assert_mentions("24");
    assert_none(new_pipeline(TINT_AT(.offset = UINT32_MAX - 3), .buffers[0].stride = 24), "device.limit");
    assert_none(new_pipeline(TINT_AT(.offset = 12), .buffers[0].stride = UINT32_MAX - 3), "device.limit");
    assert_none(new_pipeline(TINT_AT(.buffer = PAWL_MAX_VERTEX_BUFFERS)), "device.limit");
    assert_none(new_pipeline(MESH, .attributes = {{PAWL_VERTEX_FORMAT_COUNT}, {PAWL_VERTEX_FLOAT4}}), "argument.enum");
    assert_mentions("`attributes[0].format`");
}

TEST(each_fragment_input_needs_a_vertex_output_of_its_type) {
    assert_none(new_pipeline(STAGES(shared_slot_vert, mesh_frag), .colors[0].format = RGBA8), "pipeline.varying");
    assert_mentions("\"color\"");
    assert_none(new_pipeline(STAGES(cover_vert, mesh_frag), .colors[0].format = RGBA8), "pipeline.varying");
    assert_none(new_pipeline(STAGES(attribute_uint, mesh_frag), .colors[0].format = RGBA8), "pipeline.varying");
}

TEST(each_target_needs_an_output_of_its_type_unless_it_is_masked) {
    assert_none(new_pipeline(PAINTER, .colors[0].format = PAWL_FORMAT_RGBA8_UINT), "pipeline.output");
    assert_mentions("RGBA8_UINT");
    assert_none(new_pipeline(PAINTER, .colors = {{RGBA8}, {RGBA8}}), "pipeline.output");
    assert_none(new_pipeline(STAGES(cover_vert, paint_red_frag), .colors[0].format = RGBA8), "pipeline.output");
    assert_none(new_pipeline(.vertex = make_shader(gpu, &cover_vert), .colors[0].format = RGBA8), "pipeline.output");

    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline colourless =
        new_pipeline(.vertex = make_shader(gpu, &cover_vert), .colors[0] = {RGBA8, .masked = PAWL_CHANNEL_ALL});
    IN_RENDER(target, paint(pass, new_pipeline(STAGES(cover_vert, paint_two_frag), .colors[0].format = RGBA8), BLUE),
              paint(pass, colourless, RED));
    assert_texture_is(target, BLUE);
}

TEST(colour_state_is_checked) {
    assert_none(new_pipeline(PAINTER, .colors[0] = {RGBA8, PAWL_BLEND_ALPHA, .color.source = PAWL_FACTOR_ONE}),
                "pipeline.blend");
    assert_none(new_pipeline(STAGES(attribute_uint, bits_frag), .colors[0] = {PAWL_FORMAT_RGBA32_UINT, PAWL_BLEND_ADD}),
                "texture.format");
    assert_none(new_pipeline(PAINTER, .colors[0].format = D32), "pass.target-format");
    assert_none(new_pipeline(PAINTER, .colors[0].format = PAWL_FORMAT_BC1_UNORM), "texture.format");
    assert_none(new_pipeline(PAINTER, .colors[0].format = RGBA8, .samples = 3), "texture.samples");
    assert_none(new_pipeline(PAINTER, .colors[0] = {RGBA8, .masked = 16}), "argument.mask");
    assert_none(new_pipeline(PAINTER, .colors[0] = {RGBA8, (pawl_blend)9}), "argument.enum");
    assert_none(new_pipeline(PAINTER, .colors[0] = {RGBA8, PAWL_BLEND_CUSTOM, .alpha.target = (pawl_factor)17}),
                "argument.enum");
    assert_none(new_pipeline(PAINTER, .colors[0].format = RGBA8, .topology = (pawl_topology)5), "argument.enum");
    assert_none(new_pipeline(PAINTER, .colors[0].format = RGBA8, .cull = (pawl_cull)3), "argument.enum");
    assert_none(new_pipeline(PAINTER, .colors[0].format = RGBA8, .alpha_to_coverage = true), "pipeline.coverage");
    assert_none(new_pipeline(STAGES(cover_vert, paint_red_frag), .colors[0].format = PAWL_FORMAT_R8_UNORM, .samples = 4,
                             .alpha_to_coverage = true),
                "pipeline.coverage");
}

TEST(depth_state_is_checked) {
#define WITH_DEPTH(...) new_pipeline(PAINTER, .colors[0].format = RGBA8, .depth = {__VA_ARGS__})
    assert_none(WITH_DEPTH(D32, .write = true), "pipeline.depth");
    assert_none(WITH_DEPTH(.compare = PAWL_COMPARE_LESS), "pipeline.depth");
    assert_none(WITH_DEPTH(D32, .front.pass = PAWL_STENCIL_REPLACE), "pipeline.depth");
    assert_none(WITH_DEPTH(RGBA8), "pass.target-format");
    assert_none(WITH_DEPTH(D32, .compare = (pawl_compare)9), "argument.enum");
    assert_none(WITH_DEPTH(PAWL_FORMAT_D24_PLUS_S8, .back.fail = (pawl_stencil_op)8), "argument.enum");
    assert_none(WITH_DEPTH(D32, PAWL_COMPARE_LESS, .bias_slope = NAN), "argument.range");
}

#define SPECIALIZE(shader, ...)                                                    \
    new_pipeline(.compute = (shader), .constants = (pawl_constant[]){__VA_ARGS__}, \
                 .constant_count = LENGTH(((pawl_constant[]){__VA_ARGS__})))

TEST(constants_replace_their_defaults_in_one_pipeline_only) {
    const pawl_shader shader = make_shader(gpu, &constants_comp);
    const pawl_pipeline special = SPECIALIZE(shader, {900, 1}, {0, 4000000000}, {3, -7}, {4, 2});
    const pawl_pipeline plain = new_pipeline(.compute = shader);
    const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 16);
    IN_COMPUTE(run_on(pass, special, result, 1));
    assert_buffer(result, ((uint32_t[]){4000000000, (uint32_t)-7, 0x40000000, 1}), 16);
    IN_COMPUTE(run_on(pass, plain, result, 1));
    assert_buffer(result, ((uint32_t[]){1, (uint32_t)-2, 0x3f000000, 0}), 16);
}

TEST(constant_may_size_the_workgroup_within_the_limit) {
    const pawl_shader shader = make_shader(gpu, &wide_comp);
    const pawl_buffer count = make_word(gpu, 0);
    IN_COMPUTE(run_on(pass, SPECIALIZE(shader, {0, 24}), count, 2));
    assert_int_equal(read_word(count, 0), 48);
    assert_none(SPECIALIZE(shader, {0, 1 << 20}), "device.limit");
}

TEST(constants_are_checked) {
    const pawl_shader shader = make_shader(gpu, &constants_comp);
    assert_none(SPECIALIZE(shader, {77, 0}), "pipeline.constant");
    assert_mentions("77");
    assert_none(SPECIALIZE(shader, {0, 1}, {0, 1}), "pipeline.constant");
    const pawl_constant misfits[] = {{0, -1},         {0, 1.5},  {0, 4294967296}, {0, NAN},
                                     {3, 2147483648}, {4, 1e39}, {900, 2}};
    for (size_t i = 0; i < LENGTH(misfits); i++) assert_none(SPECIALIZE(shader, misfits[i]), "pipeline.constant");
    assert_none(SPECIALIZE(shader, {3, 2147483648}), "pipeline.constant");
    assert_mentions("\"OFFSET\"", "2147483648");
    assert_none(new_pipeline(.compute = shader, .constant_count = 1), "argument.null");
}

TEST(background_pipeline_is_checked_at_once_and_may_be_awaited_or_just_bound) {
    assert_none(new_pipeline(PAINTER, .colors[0].format = PAWL_FORMAT_RGBA8_UINT, .background = true),
                "pipeline.output");
    const pawl_shader shader = make_shader(gpu, &step_comp);
    const pawl_pipeline awaited = new_pipeline(.compute = shader, .background = true);
    const pawl_pipeline bound = new_pipeline(.compute = shader, .background = true);
    assert_ok(pawl_pipeline_destroy(new_pipeline(.compute = shader, .background = true)));
    pawl_shader_destroy(shader);
    assert_int_equal(pawl_pipeline_slot(bound, "numbers"), 0);
    assert_int_in_range(pawl_pipeline_wait(awaited, PAWL_NOW), PAWL_OK, PAWL_PENDING);
    const pawl_buffer buffer = make_word(gpu, 1);
    IN_COMPUTE(run_on(pass, bound, buffer, 1));
    assert_ok(pawl_pipeline_wait(awaited, PAWL_FOREVER));
    IN_COMPUTE(run_on(pass, awaited, buffer, 1));
    assert_int_equal(read_word(buffer, 0), 13);
    assert_ok(pawl_pipeline_wait(make_stepper(gpu), PAWL_NOW));
}

TEST(equal_pipelines_end_in_any_order_and_others_keep_their_own_state) {
    const pawl_shader vertex = make_shader(gpu, &cover_vert), fragment = make_shader(gpu, &paint_frag);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    pawl_pipeline_desc desc = {.vertex = vertex, .fragment = fragment, .colors[0].format = RGBA8};
    pawl_pipeline previous = pawl_pipeline_create(gpu, &desc);
    for (int i = 0; i < 6; i++) {
        desc.colors[0].masked = i % 3 == 2 ? PAWL_CHANNEL_R : 0;
        const pawl_pipeline next = pawl_pipeline_create(gpu, &desc);
        assert_ok(pawl_pipeline_destroy(previous));
        IN_RENDER(target, paint(pass, next, RGBA(255, 255, 0, 255)));
        assert_texture_is(target, RGBA(desc.colors[0].masked ? 0 : 255, 255, 0, 255));
        previous = next;
    }
}

TEST(pipelines_may_be_made_in_the_frame_that_uses_them) {
    const pawl_buffer buffer = make_word(gpu, 1);
    IN_COMPUTE(run_on(pass, make_stepper(gpu), buffer, 1), run_on(pass, make_stepper(gpu), buffer, 1),
               run_on(pass, make_stepper(gpu), buffer, 1));
    assert_int_equal(read_word(buffer, 0), 40);
}

FRESH_TEST(device_may_be_destroyed_while_pipelines_compile) {
    const pawl_shader shader = make_shader(gpu, &constants_comp);
    for (int i = 0; i < 12; i++)
        new_pipeline(.compute = shader, .constants = &(pawl_constant){0, i}, .constant_count = 1, .background = true);
    assert_ok(pawl_device_destroy(gpu));
}
