/* How staged bytes reach draws. */
#include "mesh.frag.h"
#include "shades.vert.h"
#include "spy.h"
#include "tangle.vert.h"
#include "tangle_new.h"
#include "tangle_plain.h"

enum { DRAWS = 600 };

static uint32_t shade(uint32_t draw) { return 0xff000000 | draw * 0x3571; }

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
    assert_submits(frame);
    assert_region(pawl_whole(target, 0), expected, sizeof expected);
}

TEST(each_kind_of_draw_gets_its_own_block) {
    const pawl_pipeline pipeline = make_pipeline(gpu, &shades_vert, &mesh_frag,
                                                 &(pawl_pipeline_desc){.colors[0] = {RGBA8, .blend = PAWL_BLEND_ADD}});
    check_shades(gpu, pipeline, true);
    check_shades(gpu, pipeline, false);
}

/* Either the pushed block or the tangle changes from draw to draw. Returns the colour. */
static uint32_t draw_tangle(pawl_pass pass, uint32_t i, bool pushes) {
    const uint32_t own = pushes ? 0 : i, chosen = own % 2, hundreds = own / 100;
    struct tangle_vert_tangle block = {.chosen = (int32_t)chosen, .lit = true, .tail = 1.0f / 255};
    block.parts[chosen].weight = (float)(own % 100) / 255;
    block.parts[2].weight = (float)hundreds / 255;
    block.parts[chosen].color[0] = block.parts[2].color[1] = 1;
    block.turn[chosen][chosen] = (float)(own % 9);
    const uint32_t alpha = pushes ? i % 200 : 5;
    if (!pushes || !i) pawl_set_uniforms(pass, 0, &block, sizeof block);
    if (pushes || !i) pawl_set_uniforms(pass, PAWL_SLOT_PUSH, (float[]){(float)alpha / 255, (float)alpha / 255}, 8);
    if (!i) pawl_set_uniforms(pass, 1, to_vec4(RGBA(0, 10, 0, 0)).v, sizeof(struct vec4));
    if (i % 100 == 0) pawl_set_indices(pass, (uint16_t[]){0, 1, 2}, 6, PAWL_INDEX_16);
    if (i % 100 == 50) pawl_set_indices(pass, (uint32_t[]){0, 1, 2}, 12, PAWL_INDEX_32);
    pawl_draw_indexed(pass, 3, 1, 0, 0, i);
    return RGBA(own % 100, hundreds + 10, own % 9, alpha);
}

TEST(blocks_and_index_types_change_with_no_compiling_in_the_submit) {
    const pawl_shader_desc *modules[] = {&tangle_vert, &tangle_plain, &tangle_new};
    const pawl_pipeline_desc strips = {.colors[0].format = RGBA8, .topology = PAWL_TRIANGLE_STRIP};
    const pawl_texture target = make_target(gpu, RGBA8, 1, DRAWS);
    uint32_t expected[DRAWS];
    for (size_t way = 0; way < 2 * LENGTH(modules); way++) {
        const pawl_pipeline pipeline = make_pipeline(gpu, modules[way / 2], &mesh_frag, &strips);
        const pawl_pass recording = begin_bundle(.layout.colors[0] = RGBA8);
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_pass pass = begin_drawing(frame, target);
        pawl_bind_pipeline(pass, pipeline);
        pawl_bind_pipeline(recording, pipeline);
        for (uint32_t i = 0; i < DRAWS; i++) {
            pawl_set_scissor(pass, (pawl_rect){0, (int32_t)i, 1, 1});
            expected[i] = draw_tangle(pass, i, way % 2);
            draw_tangle(recording, i, way % 2);
        }
        pawl_pass_end(pass);
        const pawl_bundle bundle = pawl_bundle_end(recording);
        spied_pipelines = 0;
        assert_submits(frame);
        assert_int_equal(spied_pipelines, 0);
        assert_region(pawl_whole(target, 0), expected, sizeof expected);
        for (int round = 0; round < 2; round++) {
            IN_RENDER(target, pawl_draw_bundle(pass, bundle));
            assert_texture_is(target, expected[DRAWS - 1]);
        }
    }
}

/* The frames leave their staging to each other, and the bundle keeps its own. */
TEST(large_staging_of_a_bundle_outlasts_that_of_frames) {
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
        IN_RENDER(target, draw_mesh(pass, pipeline, vertices, 2 * VERTICES));
        assert_texture_is(target, shade(round));
        IN_RENDER(target, pawl_draw_bundle(pass, bundle));
        assert_texture_is(target, GREEN);
    }
}

TEST(large_staging_passes_between_frames_that_are_open_discarded_or_running) {
    enum { FRAMES = 3 };
    const pawl_pipeline painter = make_painter(gpu, NULL), mesher = make_mesh_pipeline(gpu, NULL);
    pawl_texture targets[30];
    pawl_frame frames[FRAMES];
    uint32_t expected[LENGTH(targets)] = {0};
    for (uint32_t i = 0; i < LENGTH(targets) + FRAMES; i++) {
        if (i >= FRAMES && expected[i - FRAMES]) assert_submits(frames[i % FRAMES]);
        else if (i >= FRAMES) assert_ok(pawl_frame_discard(frames[i % FRAMES]));
        if (i % 7 == 6) assert_ok(pawl_device_trim(gpu));
        if (i >= LENGTH(targets)) continue;
        targets[i] = make_target(gpu, RGBA8, 1, 1);
        frames[i % FRAMES] = pawl_frame_begin(gpu);
        const pawl_pass pass = begin_drawing(frames[i % FRAMES], targets[i]);
        pawl_bind_pipeline(pass, painter);
        for (uint32_t draw = 0; draw < 1000 + i % 4 * 1000; draw++) {
            pawl_set_uniforms(pass, 0, to_vec4(shade(i + draw % 1000 - 999)).v, sizeof(struct vec4));
            pawl_draw(pass, 3, 1, 0, 0);
        }
        const struct vec4 color = to_vec4(shade(i + 100));
        if (i % 2)
            draw_mesh(pass, mesher, (struct vertex[]){{-1, -1, 0, color}, {3, -1, 0, color}, {-1, 3, 0, color}}, 3);
        pawl_pass_end(pass);
        expected[i] = i % 5 == 4 ? 0 : shade(i % 2 ? i + 100 : i);
    }
    for (size_t i = 0; i < LENGTH(targets); i++) assert_texture_is(targets[i], expected[i]);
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

TEST(bundle_keeps_its_blocks_and_leaves_the_pass_its_own) {
    const struct vec4 alpha = to_vec4(RGBA(0, 0, 0, 1));
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_UNIFORM, &alpha, sizeof alpha);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline adder = make_painter(gpu, &(pawl_pipeline_desc){.colors[0] = {RGBA8, .blend = PAWL_BLEND_ADD}});
    const pawl_pass recording = begin_bundle(.layout.colors[0] = RGBA8);
    add_steps(recording, adder, buffer, DRAWS);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    for (int round = 0; round < 2; round++) {
        IN_RENDER(target, add_steps(pass, adder, buffer, 60), pawl_draw_bundle(pass, bundle),
                  add_steps(pass, adder, buffer, 60));
        assert_texture_is(target, RGBA(72, 36, 24, 72));
    }
}
