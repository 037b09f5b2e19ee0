/* The Vulkan driver fails a call. */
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
