/* Makes Vulkan calls fail on request, through a layer that lies just above the driver. Link pawl_test_faults. */
#ifndef PAWL_TESTS_SUPPORT_FAULTS_H
#define PAWL_TESTS_SUPPORT_FAULTS_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#define FAULT_ALWAYS UINT32_MAX

/* Has the loader put the layer into every instance made from now on. */
void fault_layer_enable(void);
/* The same, above the validation layer, which then neither sees the calls that fail nor has its own calls failed. */
void fault_layer_enable_on_top(void);
/* After `passes` more calls of that name, the next `count` return `result` and do not reach the driver. The name must
 * be in the list in faults.c. NULL stands for all of them or, with VK_ERROR_DEVICE_LOST, for all that may say so. */
void fault_inject(const char *call, VkResult result, uint32_t passes, uint32_t count);
/* Has every window report a size of 0 by 0, as a minimised one does on Windows. */
void fault_empty_windows(void);
/* Ends all faults, and tells how many calls they have failed. Call it before an assertion can leave the test. */
uint32_t fault_clear(void);

/* How many targets the driver has been told to discard since the last call. */
uint32_t fault_layer_discards(void);

/* The bytes that the latest pipeline cache was made from. */
size_t fault_layer_cache_size(void);

/* While this is on, new devices find a frame debugger among the tools that are loaded. */
void fault_layer_trace(bool on);
/* What a debugger would have been told since the last call, as long as it is short: `name;` for each object that is
 * named, `name{` and `}` for a group, and `text!` for a mark. It lasts until the next call. */
const char *fault_layer_labels(void);

#endif
