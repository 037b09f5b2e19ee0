/* Devices that take the fast paths always, never, or where they pay. */
#ifndef PAWL_TESTS_VULKAN_MODES_H
#define PAWL_TESTS_VULKAN_MODES_H

#include "support/support.h"

/* The same device for the same mode, until the program ends. */
pawl_device device_in(pawl_fast_paths mode);

/* Runs its body on the device of each mode. */
#define TEST_IN_EACH_MODE(name)                                                                                 \
    static void name##_on(pawl_device gpu);                                                                     \
    PLAIN_TEST(name) {                                                                                          \
        for (int mode = 0; mode <= PAWL_FAST_PATHS_FORCED; mode++) name##_on(device_in((pawl_fast_paths)mode)); \
    }                                                                                                           \
    static void name##_on(pawl_device gpu)

/* Submits the frame and waits. The counts of what the driver was asked, and of merging, are those of this frame alone.
 */
pawl_stats finish_counted(pawl_device gpu, pawl_frame frame);

/* Draws points with word.frag and this shader into the 16 by 1 R32_UINT texels that words_target makes. */
pawl_pipeline words_pipeline(pawl_device gpu, const pawl_shader_desc *vertex);
pawl_texture words_target(pawl_device gpu);

#endif
