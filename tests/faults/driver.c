/* The Vulkan driver fails a call. */
#include "api/common.h"
#include "faults/sweep.h"
#include "support/faults.h"

__attribute__((constructor)) static void load_the_layer(void) { fault_layer_enable_on_top(); }

static void run_out_once(uint32_t passes) { fault_inject(NULL, VK_ERROR_OUT_OF_DEVICE_MEMORY, passes, 1); }
static void run_out_for_good(uint32_t passes) { fault_inject(NULL, VK_ERROR_OUT_OF_HOST_MEMORY, passes, FAULT_ALWAYS); }
static void get_lost(uint32_t passes) { fault_inject(NULL, VK_ERROR_DEVICE_LOST, passes, FAULT_ALWAYS); }
static bool mend(void) { return fault_clear(); }

PLAIN_TEST(any_one_call_may_run_out_of_memory) { sweep(&(struct sabotage){run_out_once, mend, PAWL_ERROR_MEMORY, 41}); }

PLAIN_TEST(all_calls_from_any_on_may_run_out_of_memory) {
    sweep(&(struct sabotage){run_out_for_good, mend, PAWL_ERROR_MEMORY, 67});
}

PLAIN_TEST(device_may_be_lost_at_any_call) { sweep(&(struct sabotage){get_lost, mend, PAWL_ERROR_LOST, 11}); }

/* The validation layer would object to any command that came after the failure. */
PLAIN_TEST(second_command_buffer_of_a_frame_may_fail_to_begin) {
    gpu = pawl_device_create(NULL);
    const pawl_texture depth = new_texture(.format = D32, .width = 2, .height = 2, .levels = 2);
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass_end(begin_render(frame, .depth.texture = make_target(gpu, D32, 1, 1)));
    PAWL_COPY(pass, frame, "depths") write_solid(pass, pawl_whole(depth, 1), 0);
    if (has_features(gpu, PAWL_FEATURE_TIMINGS)) pawl_read_timings(frame);
    fault_inject("vkBeginCommandBuffer", VK_ERROR_OUT_OF_DEVICE_MEMORY, 1, 1);
    const pawl_status status = pawl_frame_submit(frame, NULL);
    assert_true(fault_clear());
    assert_refused(status, "memory.exhausted");
    pawl_device_destroy(gpu);
}
