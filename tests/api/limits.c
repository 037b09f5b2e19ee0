/* pawl's own bounds: each can be reached, and one more is refused. */
#include "common.h"

static void push_groups(pawl_frame frame, int count) {
    for (int i = 0; i < count; i++) pawl_group_push(frame, "group");
}

TEST(groups_nest_to_their_limit) {
    const pawl_frame deepest = pawl_frame_begin(gpu);
    push_groups(deepest, PAWL_MAX_GROUP_DEPTH);
    for (int i = 0; i < PAWL_MAX_GROUP_DEPTH; i++) pawl_group_pop(deepest);
    assert_submits(deepest);
    REFUSED_IN_FRAME("limit.passed", push_groups(frame, PAWL_MAX_GROUP_DEPTH + 1));
    assert_mentions("64");
}

TEST(frame_takes_passes_to_its_limit) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    for (int i = 0; i < PAWL_MAX_PASSES; i++) pawl_pass_end(pawl_copy_begin(frame, NULL));
    assert_ok(pawl_frame_status(frame));
    pawl_copy_begin(frame, NULL);
    assert_spoiled(frame, "limit.passed");
    pawl_device_trim(gpu);
}

static pawl_status set_slots(pawl_pass pass, uint32_t count) {
    pawl_status status = PAWL_OK;
    for (uint32_t slot = 0; slot < count; slot++) status = pawl_set_uniforms(pass, slot, &slot, sizeof slot);
    return status;
}

TEST(pass_takes_slots_to_its_limit) {
    IN_COMPUTE(set_slots(pass, PAWL_MAX_PASS_SLOTS));
    REFUSED_IN_COMPUTE("limit.passed", set_slots(pass, PAWL_MAX_PASS_SLOTS + 1));
}

TEST(ring_takes_slots_to_its_limit) {
    const pawl_ring ring = new_ring(.size = 4, .slots = PAWL_MAX_RING_SLOTS);
    assert_int_equal(pawl_ring_available(ring), PAWL_MAX_RING_SLOTS);
    pawl_ring_destroy(ring);
    assert_none(new_ring(.size = 4, .slots = PAWL_MAX_RING_SLOTS + 1), "limit.passed");
}

/* Samplers that are alike share one of the driver's, so this costs handles only. */
FRESH_TEST(objects_of_a_type_are_made_to_their_limit) {
    pawl_sampler last = {0};
    for (int i = 0; i < PAWL_MAX_OBJECTS; i++) last = pawl_sampler_create(gpu, NULL);
    assert_int_equal(pawl_device_stats(gpu).samplers, PAWL_MAX_OBJECTS);
    assert_none(pawl_sampler_create(gpu, NULL), "limit.passed");
    pawl_sampler_destroy(last);
    assert_true(pawl_sampler_create(gpu, NULL).id);
}
