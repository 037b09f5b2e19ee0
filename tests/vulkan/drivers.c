/* Which fast paths each driver takes, on a GPU that has every feature. */
#include "vulkan/device/adapter.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static VKAPI_ATTR VkResult VKAPI_CALL no_tools(VkPhysicalDevice physical, uint32_t *count,
                                               VkPhysicalDeviceToolProperties *tools) {
    (void)physical, (void)tools;
    *count = 0;
    return VK_SUCCESS;
}

static struct paths paths_with(VkDriverId id, pawl_fast_paths mode, uint32_t extensions) {
    static const struct instance_calls calls = {.GetPhysicalDeviceToolProperties = no_tools};
    struct physical p = {.vk = &calls, .extensions = extensions, .v12.driverID = id};
    for (size_t at = 0; at < sizeof p.has; at += sizeof(VkBool32)) *vk_feature(&p.has, at) = VK_TRUE;
    p.v10.properties.deviceType =
        id == VK_DRIVER_ID_MESA_LLVMPIPE ? VK_PHYSICAL_DEVICE_TYPE_CPU : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    return vk_choose_paths(&(struct backend_instance){.fast_paths = mode}, &p);
}

static struct paths paths_of(VkDriverId id, pawl_fast_paths mode) {
    return paths_with(id, mode, ~(1u << EXTENSION_UNIFIED_LAYOUTS));
}

enum { LAST_DRIVER = 64 }; /* well past those that have an id */

static void only_measured_drivers_take_what_may_cost_gpu_time(void **state) {
    (void)state;
    for (int id = 0; id <= LAST_DRIVER; id++) {
        const struct paths paths = paths_of((VkDriverId)id, PAWL_FAST_PATHS_AUTO);
        const bool is_nvidia = id == VK_DRIVER_ID_NVIDIA_PROPRIETARY, is_lavapipe = id == VK_DRIVER_ID_MESA_LLVMPIPE;
        assert_int_equal(paths.merges, is_nvidia || is_lavapipe);
        assert_int_equal(paths.bindless, is_nvidia || is_lavapipe);
        assert_int_equal(paths.merges_fragment_buffers, is_nvidia || is_lavapipe);
        assert_int_equal(paths.matches_variants, paths.merges);
        assert_int_equal(paths_of((VkDriverId)id, PAWL_FAST_PATHS_OFF).matches_variants, paths.merges);
        assert_int_equal(paths.scatters_texels, is_nvidia);
        assert_true(paths.cuts_passes && paths.pools_buffers);
    }
}

static void forced_and_off_mean_the_same_on_every_driver(void **state) {
    (void)state;
    for (int id = 0; id <= LAST_DRIVER; id++) {
        const struct paths forced = paths_of((VkDriverId)id, PAWL_FAST_PATHS_FORCED);
        const struct paths off = paths_of((VkDriverId)id, PAWL_FAST_PATHS_OFF);
        assert_true(forced.merges && forced.bindless && forced.scatters_texels);
        assert_true(forced.merges_fragment_buffers && forced.matches_variants);
        assert_false(off.merges || off.bindless || off.scatters_texels);
    }
}

static void images_leave_the_general_layout_unless_that_gains_nothing(void **state) {
    (void)state;
    for (int id = 0; id <= LAST_DRIVER; id++) {
        const bool ignores =
            id == VK_DRIVER_ID_NVIDIA_PROPRIETARY || id == VK_DRIVER_ID_MESA_LLVMPIPE || id == VK_DRIVER_ID_MOLTENVK;
        assert_int_equal(paths_of((VkDriverId)id, PAWL_FAST_PATHS_AUTO).optimal_layouts, !ignores);
        assert_false(paths_with((VkDriverId)id, PAWL_FAST_PATHS_AUTO, UINT32_MAX).optimal_layouts);
        assert_true(paths_of((VkDriverId)id, PAWL_FAST_PATHS_FORCED).optimal_layouts);
        assert_false(paths_of((VkDriverId)id, PAWL_FAST_PATHS_OFF).optimal_layouts);
        assert_int_equal(paths_of((VkDriverId)id, PAWL_FAST_PATHS_FORCED).lazy_targets, id != VK_DRIVER_ID_MOLTENVK);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_measured_drivers_take_what_may_cost_gpu_time),
                                       cmocka_unit_test(images_leave_the_general_layout_unless_that_gains_nothing),
                                       cmocka_unit_test(forced_and_off_mean_the_same_on_every_driver)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
