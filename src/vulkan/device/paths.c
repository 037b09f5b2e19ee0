#include "vulkan/device/paths.h"

#include "vulkan/device/adapter.h"

/* The fast paths that may cost GPU time. One is on for a driver only where it was measured to pay there, so a driver
 * with no row takes none. Forced paths take all that the device's features allow. */
static const struct driver {
    VkDriverId id;
    bool merges, bindless, merges_fragment_buffers, scatters_texels;
    bool ignores_layouts;   /* so transitions would cost time and gain nothing */
    bool drops_lazy_memory; /* it never commits any, so what a pass stores there is lost */
} drivers[] = {
    /* Measured on an H100 and an H200: see docs/performance.md. */
    {VK_DRIVER_ID_NVIDIA_PROPRIETARY, .merges = true, .bindless = true, .merges_fragment_buffers = true,
     .scatters_texels = true, .ignores_layouts = true},
    /* The tests run here, where a shader is CPU time too. It copies faster than it runs a shader. */
    {VK_DRIVER_ID_MESA_LLVMPIPE, .merges = true, .bindless = true, .merges_fragment_buffers = true,
     .ignores_layouts = true},
    /* Compiled, not timed: a merged fragment shader takes 32 registers in place of 8. */
    {.id = VK_DRIVER_ID_MESA_RADV},
    /* Compiled, not timed: a merged vertex shader has three times the instructions. On Adreno, the storage usage that
     * scattered texels need costs a texture its compression. */
    {.id = VK_DRIVER_ID_MESA_TURNIP},
    /* Adreno too. */
    {.id = VK_DRIVER_ID_QUALCOMM_PROPRIETARY},
    /* Its multi-draw is a loop of Metal's draws, so merging saves no call. Its lazy memory is Metal's memoryless. */
    {VK_DRIVER_ID_MOLTENVK, .ignores_layouts = true, .drops_lazy_memory = true},
};

static struct driver find_driver(VkDriverId id) {
    for (size_t i = 0; i < COUNT(drivers); i++)
        if (drivers[i].id == id) return drivers[i];
    return (struct driver){.id = id};
}

static VkToolPurposeFlags attached_tools(const struct physical *p) {
    VkPhysicalDeviceToolProperties tools[8];
    uint32_t count = COUNT(tools);
    for (uint32_t i = 0; i < count; i++)
        tools[i] = (VkPhysicalDeviceToolProperties){TYPE(PHYSICAL_DEVICE_TOOL_PROPERTIES)};
    if (p->vk->GetPhysicalDeviceToolProperties(p->handle, &count, tools) < 0) return 0;
    VkToolPurposeFlags purposes = 0;
    for (uint32_t i = 0; i < count; i++) purposes |= tools[i].purposes;
    return purposes;
}

struct paths vk_choose_paths(const struct backend_instance *instance, const struct physical *p) {
    const VkPhysicalDeviceFeatures *f = &p->has.v10.features;
    const VkPhysicalDeviceVulkan12Features *v12 = &p->has.v12;
    const VkToolPurposeFlags tools = attached_tools(p);
    struct paths paths = {.forced = instance->fast_paths == PAWL_FAST_PATHS_FORCED,
                          .robust_ranges = p->has.robustness2.robustBufferAccess2 && p->has.maintenance5.maintenance5,
                          .names = instance->debug_utils && tools,
                          .maps_sets = p->v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE};
    paths.keeps_draw_counts = p->v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
    paths.misplaces_resolves = vk_is_old_lavapipe(p);
    /* Vertices are always fetched robustly, but indices only with robust ranges. */
    if (!paths.robust_ranges) paths.guarded_draws = 1 << CMD_DRAW_INDEXED_INDIRECT;
    if (!f->drawIndirectFirstInstance) paths.guarded_draws = 1 << CMD_DRAW_INDIRECT | 1 << CMD_DRAW_INDEXED_INDIRECT;
    const struct driver driver = find_driver(p->v12.driverID);
    paths.matches_variants = paths.forced || driver.merges;
    /* A frame debugger should show the buffers and draws that the program made. */
    const bool traced = (tools & VK_TOOL_PURPOSE_TRACING_BIT) && !paths.forced;
    if (instance->fast_paths == PAWL_FAST_PATHS_OFF || traced) return paths;
    paths.uploads = !instance->adopted && p->upload_family != VK_QUEUE_FAMILY_IGNORED;
    paths.cuts_passes = true;
    paths.lazy_targets = !driver.drops_lazy_memory;
    /* The general layout turns off HiZ on Intel's GPUs, and fast clears and FMASK on AMD's older ones. A driver
     * that has unified layouts promises that it costs nothing. */
    paths.optimal_layouts = paths.forced || !(driver.ignores_layouts || vk_uses(p, EXTENSION_UNIFIED_LAYOUTS));
    paths.pools_buffers = paths.robust_ranges;
    paths.addresses = v12->bufferDeviceAddress;
    /* A driver that runs on the CPU copies faster than it runs a shader. */
    paths.scatters_spans =
        paths.addresses && (paths.forced || p->v10.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU);
    paths.scatters_texels =
        (paths.forced || driver.scatters_texels) && paths.scatters_spans && f->shaderStorageImageWriteWithoutFormat;
    paths.merges = (paths.forced || driver.merges) && paths.addresses && f->multiDrawIndirect &&
                   f->drawIndirectFirstInstance && p->has.v11.shaderDrawParameters;
    paths.merges_fragment_buffers = (paths.forced || driver.merges_fragment_buffers) && paths.merges;
    paths.bindless = (paths.forced || driver.bindless) && paths.merges && v12->runtimeDescriptorArray &&
                     v12->descriptorBindingPartiallyBound && v12->descriptorBindingSampledImageUpdateAfterBind &&
                     v12->descriptorBindingUpdateUnusedWhilePending && v12->shaderSampledImageArrayNonUniformIndexing &&
                     f->shaderSampledImageArrayDynamicIndexing;
    return paths;
}

struct paths vk_choose_device_paths(const struct backend_instance *instance, const struct physical *p,
                                    const struct device_info *info, uint32_t cpus) {
    struct paths paths = vk_choose_paths(instance, p);
    const uint32_t threads = info->replay_threads ? info->replay_threads : cpus;
    paths.addresses |= info->addresses;
    paths.cuts_all_passes = paths.forced && info->replay_threads > 1;
    /* The program can see an adopted device's queue, and so relies on when submits reach it. */
    paths.defers = paths.cuts_passes && threads != 1 && !instance->adopted;
    return paths;
}
