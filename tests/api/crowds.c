/* More changes of descriptors than a process has memory mappings, of which lavapipe takes one for each. */
#include "common.h"

enum { CROWD = 70000 };

#define R32F PAWL_FORMAT_R32_FLOAT

static void draw_red(pawl_pass pass, float red) {
    pawl_set_uniforms(pass, 0, &(struct vec4){{red, 0, 0, 1}}, sizeof(struct vec4));
    pawl_draw(pass, 3, 1, 0, 0);
}

/* Each two of these draws add 3. */
static void draw_crowd(pawl_pass pass, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) draw_red(pass, (float)(1 + i % 2));
}

TEST(a_crowd_of_draws_and_bundles_keeps_the_state_of_its_pass) {
    enum { BUNDLES = 10 };
    const bool adds = pawl_device_format(gpu, R32F).blends; /* or else the last draw shows */
    const pawl_pipeline adder = make_painter(
        gpu, &(pawl_pipeline_desc){.colors[0] = {.format = R32F, .blend = adds ? PAWL_BLEND_ADD : PAWL_BLEND_NONE}});
    const pawl_texture target = make_target(gpu, R32F, 3, 1);
    const pawl_pass recording = begin_bundle(.layout.colors[0] = R32F);
    pawl_bind_pipeline(recording, adder);
    draw_crowd(recording, CROWD / 2 / BUNDLES);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_set_viewport(pass, (pawl_viewport){.width = 2, .height = 1});
    pawl_set_scissor(pass, (pawl_rect){1, 0, 2, 1});
    pawl_bind_pipeline(pass, adder);
    draw_crowd(pass, CROWD / 2);
    for (int i = 0; i < BUNDLES; i++) pawl_draw_bundle(pass, bundle);
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_region(pawl_whole(target, 0), ((float[]){0, adds ? 1.5F * (float)CROWD : 2, 0}), 12);
}

/* The first draw is in front of most of the others, in targets that the pass does not keep. */
TEST(a_crowd_of_draws_is_multisampled_and_queried_as_one_pass) {
    enum { QUERIES = 4, DRAWS = 9000 };
    const bool queries = has_features(gpu, PAWL_FEATURE_OCCLUSION);
    const pawl_pipeline painter =
        make_painter(gpu, &(pawl_pipeline_desc){.colors[0].format = RGBA8,
                                                .samples = 4,
                                                .depth = {.format = D32, .compare = PAWL_COMPARE_LESS, .write = true}});
    const pawl_texture resolved = make_target(gpu, RGBA8, 3, 1);
    const pawl_texture color = new_texture(.width = 3, .height = 1, .samples = 4, .usage = PAWL_TEXTURE_TARGET);
    const pawl_texture depth =
        new_texture(.format = D32, .width = 3, .height = 1, .samples = 4, .usage = PAWL_TEXTURE_TARGET);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass =
        begin_render(frame, .colors[0] = {.texture = color, .resolve = resolved, .store = PAWL_STORE_DISCARD},
                     .depth = {.texture = depth, .clear = 1, .store = PAWL_STORE_DISCARD});
    /* A sample passes at the start of query 0, at the end of query 1, nowhere in query 2, and in query 3, which is
     * short. */
    for (int32_t query = 0; query < QUERIES; query++) {
        if (queries) pawl_occlusion_begin(pass, NULL);
        if (query == 0) {
            pawl_set_scissor(pass, (pawl_rect){0, 0, 1, 1});
            paint(pass, painter, GREEN);
        }
        if (query < 3) draw_crowd(pass, DRAWS);
        if (query % 2) {
            pawl_set_scissor(pass, (pawl_rect){0, 0, query / 2 + 2, 1});
            paint(pass, painter, query == 1 ? BLUE : WHITE);
        }
        if (queries) pawl_occlusion_end(pass);
    }
    pawl_pass_end(pass);
    const pawl_ticket ticket = queries ? pawl_read_occlusion(frame) : (pawl_ticket){0};
    assert_submits(frame);
    assert_region(pawl_whole(resolved, 0), ((uint32_t[]){GREEN, BLUE, WHITE}), 12);
    if (!queries) return;
    uint32_t passed[QUERIES];
    assert_ok(pawl_ticket_read(ticket, passed, sizeof passed, PAWL_FOREVER));
    assert_memory_equal(passed, ((uint32_t[]){1, 1, 0, 1}), sizeof passed);
}
