/* How staged bytes reach draws: by instance, as push constants, through the queue, or from mapped memory. */
#include "cover.vert.h"
#include "mesh.frag.h"
#include "paint.frag.h"
#include "palette.frag.h"
#include "shades.vert.h"
#include "shared_slot.vert.h"
#include "spy.h"

enum { DRAWS = 600 };

static uint32_t shade(uint32_t draw) { return 0xff000000 | draw * 0x3571; }

/* Each draw has a row. Every `period`th takes green from a buffer. */
static void check_rows(pawl_device gpu, pawl_pipeline pipeline, size_t size, uint32_t period) {
    const struct vec4 green[2] = {to_vec4(GREEN), to_vec4(GREEN)};
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_UNIFORM, green, sizeof green);
    const pawl_texture target = make_target(gpu, RGBA8, 1, DRAWS);
    uint32_t expected[DRAWS];
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, pipeline);
    for (uint32_t i = 0; i < DRAWS; i++) {
        const struct vec4 colors[2] = {to_vec4(shade(i))};
        expected[i] = (i + 1) % period ? shade(i) : GREEN;
        if (expected[i] == GREEN) pawl_bind_buffer(pass, 0, buffer, 0, PAWL_WHOLE);
        else pawl_set_uniforms(pass, 0, colors, size);
        pawl_set_scissor(pass, (pawl_rect){0, (int32_t)i, 1, 1});
        pawl_draw(pass, 3, 1, 0, 0);
    }
    pawl_pass_end(pass);
    spy.pushes = spy.queue_writes = 0;
    assert_submits(frame);
    assert_region(pawl_whole(target, 0), expected, sizeof expected);
}

TEST(block_that_changes_often_is_pushed_and_not_uploaded) {
    const pawl_pipeline pipeline = make_pipeline(gpu, &shared_slot_vert, &paint_frag, NULL);
    check_rows(gpu, pipeline, 16, DRAWS + 1);
    check_rows(gpu, pipeline, 16, DRAWS + 1);
    assert_int_equal(spy.pushes, DRAWS);
    assert_int_equal(spy.queue_writes, 0);
}

TEST(buffer_may_take_the_place_of_a_pushed_block) {
    const pawl_pipeline pipeline = make_painter(gpu, NULL);
    check_rows(gpu, pipeline, 16, 6);
    check_rows(gpu, pipeline, 16, 6);
    assert_int_equal(spy.pushes, DRAWS - DRAWS / 6);
}

TEST(block_with_a_computed_index_is_never_pushed) {
    check_rows(gpu, make_pipeline(gpu, &cover_vert, &palette_frag, NULL), 32, 6);
    assert_int_equal(spy.pushes, 0);
}

/* Each draw adds a shade to its row. With `interrupts`, some take the block from a buffer or need their instances. */
static void check_shades(pawl_device gpu, pawl_pipeline pipeline, bool interrupts) {
    struct shades_vert_shades block = {.flip = {{0, 1}, {1, 0}}};
    memcpy(block.colors[0], to_vec4(RGBA(0, 0, 7, 0)).v, sizeof block.colors[0]);
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_UNIFORM, &block, sizeof block);
    const pawl_buffer thrice = make_buffer(gpu, PAWL_BUFFER_INDIRECT, &(pawl_draw_args){3, 3}, sizeof(pawl_draw_args));
    const pawl_texture target = make_target(gpu, RGBA8, 1, DRAWS);
    uint32_t expected[DRAWS];
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, pipeline);
    for (uint32_t i = 0; i < DRAWS; i++) {
        const uint32_t color = RGBA(i % 80, i / 80, 0, 0), way = interrupts ? i % 7 : 0;
        block.chosen = i % LENGTH(block.colors);
        memcpy(block.colors[block.chosen], to_vec4(color).v, sizeof block.colors[0]);
        pawl_set_uniforms(pass, 0, &block, sizeof block);
        pawl_set_scissor(pass, (pawl_rect){0, (int32_t)i, 1, 1});
        if (way == 2) pawl_bind_buffer(pass, 0, buffer, 0, PAWL_WHOLE);
        if (way == 4) pawl_draw_indirect(pass, thrice, 0, 1);
        else pawl_draw(pass, 3, way == 6 ? 2 : 1, 0, i);
        expected[i] = way == 2 ? RGBA(0, 0, 7, 0) : color * (way == 4 ? 3 : way == 6 ? 2 : 1);
    }
    pawl_pass_end(pass);
    spy.pushes = spy.groups_set = 0;
    assert_submits(frame);
    assert_region(pawl_whole(target, 0), expected, sizeof expected);
}

TEST(block_of_a_vertex_shader_is_found_by_instance_with_no_call) {
    const pawl_pipeline pipeline = make_pipeline(gpu, &shades_vert, &mesh_frag,
                                                 &(pawl_pipeline_desc){.colors[0] = {RGBA8, .blend = PAWL_BLEND_ADD}});
    check_shades(gpu, pipeline, true);
    check_shades(gpu, pipeline, true);
    check_shades(gpu, pipeline, false);
    assert_int_equal(spy.pushes, 0);
    assert_int_in_range(spy.groups_set, 1, 4);
}

/* The frames leave their staging to each other, and the bundle keeps its own. */
TEST(large_staging_is_not_copied_again_by_the_queue) {
    enum { VERTICES = 3000 };
    const pawl_pipeline pipeline = make_mesh_pipeline(gpu, NULL), painter = make_painter(gpu, NULL);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    struct vertex *vertices = scratch(2 * VERTICES * sizeof *vertices);
    vertices[0].x = vertices[0].y = vertices[1].y = vertices[2].x = -1;
    vertices[1].x = vertices[2].y = 3;
    vertices[0].color = vertices[1].color = vertices[2].color = to_vec4(RED);
    const pawl_pass recording = pawl_bundle_begin(gpu, &(pawl_bundle_desc){.layout.colors[0] = RGBA8});
    draw_mesh(recording, pipeline, vertices, VERTICES);
    paint(recording, painter, GREEN);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    for (uint32_t round = 0; round < 8; round++) {
        vertices[0].color = vertices[1].color = vertices[2].color = to_vec4(shade(round));
        spy.queue_writes = 0;
        IN_RENDER(target, draw_mesh(pass, pipeline, vertices, 2 * VERTICES));
        assert_int_equal(spy.queue_writes, 0);
        assert_texture_is(target, shade(round));
        IN_RENDER(target, pawl_draw_bundle(pass, bundle));
        assert_texture_is(target, GREEN);
    }
}

/* Every tenth draw takes its block from `buffer`. The others add to the channels whose period has come. */
static void add_steps(pawl_pass pass, pawl_pipeline pipeline, pawl_buffer buffer, uint32_t draws) {
    pawl_bind_pipeline(pass, pipeline);
    for (uint32_t i = 0; i < draws; i++) {
        const struct vec4 step = to_vec4(RGBA(i % 10 == 0, i % 20 == 1, i % 30 == 2, 0));
        if (i % 10 == 9) pawl_bind_buffer(pass, 0, buffer, 0, PAWL_WHOLE);
        else pawl_set_uniforms(pass, 0, &step, sizeof step);
        pawl_draw(pass, 3, 1, 0, 0);
    }
}

TEST(bundle_has_its_blocks_pushed_once_and_leaves_the_pass_its_own) {
    const struct vec4 alpha = to_vec4(RGBA(0, 0, 0, 1));
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_UNIFORM, &alpha, sizeof alpha);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline adder = make_painter(gpu, &(pawl_pipeline_desc){.colors[0] = {RGBA8, .blend = PAWL_BLEND_ADD}});
    const pawl_pass recording = begin_bundle(.layout.colors[0] = RGBA8);
    add_steps(recording, adder, buffer, DRAWS);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    for (int round = 0; round < 2; round++) {
        spy.pushes = 0;
        IN_RENDER(target, add_steps(pass, adder, buffer, 60), pawl_draw_bundle(pass, bundle),
                  add_steps(pass, adder, buffer, 60));
        assert_texture_is(target, RGBA(72, 36, 24, 72));
        if (round == 0) assert_int_in_range(spy.pushes, DRAWS / 2, DRAWS);
        else assert_int_equal(spy.pushes, 2 * 54);
    }
}
