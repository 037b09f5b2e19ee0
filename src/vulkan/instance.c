#include "vulkan/instance.h"

#include "util/drivers.h"
#include "vulkan/device/limits.h"
#include "vulkan/device/subset.h"
#include "vulkan/interop/adopt.h"
#include "vulkan/present/wsi.h"

/* `info` is how the instance was made. */
static VkResult list_adapters(struct backend_instance *instance, const VkInstanceCreateInfo *info,
                              const VkPhysicalDevice *handles, uint32_t count) {
    const char *const *names = info->ppEnabledExtensionNames;
    instance->debug_utils = vk_is_among(VK_EXT_DEBUG_UTILS_EXTENSION_NAME, names, info->enabledExtensionCount);
    instance->surfaces = vk_is_among(VK_KHR_SURFACE_EXTENSION_NAME, names, info->enabledExtensionCount);
    instance->physicals = mem_alloc(instance->heap, count, sizeof *instance->physicals);
    instance->adapters = mem_alloc(instance->heap, count, sizeof *instance->adapters);
    if (!instance->physicals || !instance->adapters) return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        struct physical *physical = &instance->physicals[instance->count];
        VkResult result = vk_inspect(instance, handles[i], physical);
        if (result == VK_ERROR_OUT_OF_HOST_MEMORY || (result < 0 && instance->adopted)) return result;
        if (instance->adopted) vk_keep_enabled(physical, instance->adopted);
        if (result != VK_SUCCESS) continue;
        struct adapter *adapter = &instance->adapters[instance->count++];
        vk_describe(physical, adapter);
        adapter->is.features &= ~vk_subset_lacks(physical);
    }
    return instance->count ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER;
}

static VkResult adopt_instance(struct backend_instance *instance, const pawl_vulkan_device_desc *desc) {
    instance->handle = desc->handles.instance;
    vk_load_instance_calls(&instance->vk, instance->handle);
    TRY(list_adapters(instance, desc->instance_info, &desc->handles.physical, 1));
    instance->adapters->is.presents = vk_uses(instance->physicals, EXTENSION_SWAPCHAIN);
    return VK_SUCCESS;
}

static VkResult keep_offered(const struct backend_instance *instance, const char **names, uint32_t *count) {
    uint32_t offered_count, kept = 0;
    TRY(instance->vk.EnumerateInstanceExtensionProperties(NULL, &offered_count, NULL));
    VkExtensionProperties *offered = mem_alloc(instance->heap, offered_count, sizeof *offered);
    if (!offered) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkResult result = instance->vk.EnumerateInstanceExtensionProperties(NULL, &offered_count, offered);
    for (uint32_t i = 0; result >= 0 && i < *count; i++) {
        uint32_t j = 0;
        while (j < offered_count && strcmp(offered[j].extensionName, names[i]) != 0) j++;
        if (j < offered_count) names[kept++] = names[i];
    }
    *count = kept;
    mem_free(instance->heap, offered);
    return result;
}

/* Listing the instance's extensions loads every driver one more time, so this asks first and is maybe refused. */
static VkResult open_instance(struct backend_instance *instance) {
    enum { ALWAYS = 2, WITH_WINDOWS = 4 };
    const char *names[WITH_WINDOWS + MAX_WINDOW_EXTENSIONS] = {
        VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME, VK_KHR_SURFACE_EXTENSION_NAME,
        VK_EXT_SWAPCHAIN_COLOR_SPACE_EXTENSION_NAME};
    const uint32_t for_windows = vk_window_extensions(names + WITH_WINDOWS);
    const VkApplicationInfo application = {TYPE(APPLICATION_INFO), .pEngineName = "pawl", .engineVersion = PAWL_VERSION,
                                           .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {TYPE(INSTANCE_CREATE_INFO), .flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR,
                                 .pApplicationInfo = &application,
                                 .enabledExtensionCount = for_windows ? WITH_WINDOWS + for_windows : ALWAYS,
                                 .ppEnabledExtensionNames = names};
    VkInstance handle;
    VkResult result = UNDER_LOCK(instance->vk.CreateInstance(&info, NULL, &handle));
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
        TRY(keep_offered(instance, names, &info.enabledExtensionCount));
        if (!vk_is_among(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME, names, info.enabledExtensionCount))
            info.flags = 0;
        result = UNDER_LOCK(instance->vk.CreateInstance(&info, NULL, &handle));
    }
    TRY(result);
    keep_drivers_loaded();
    instance->handle = handle;
    vk_load_instance_calls(&instance->vk, handle);
    VkPhysicalDevice physicals[64];
    uint32_t count = COUNT(physicals);
    TRY(UNDER_LOCK(instance->vk.EnumeratePhysicalDevices(handle, &count, physicals)));
    TRY(list_adapters(instance, &info, physicals, count));
    if (instance->surfaces) vk_find_presenters(instance);
    return VK_SUCCESS;
}

pawl_status vk_instance_create(const struct instance_info *info, struct backend_instance **instance,
                               const struct adapter **adapters, uint32_t *count, struct failure *failure) {
    const pawl_vulkan_device_desc *adopted = info->adopted;
    struct instance_calls vk = {0};
    const pawl_status status = vk_load_global_calls(&vk, adopted ? adopted->get_instance_proc_addr : NULL, failure);
    if (status != PAWL_OK) return status;
    struct backend_instance *made = mem_alloc(info->heap, 1, sizeof *made);
    if (!made) return vk_fail(failure, VK_ERROR_OUT_OF_HOST_MEMORY, "start");
    *made = (struct backend_instance){.vk = vk, .heap = info->heap, .fast_paths = info->fast_paths, .adopted = adopted};
    VkResult result = adopted ? adopt_instance(made, adopted) : open_instance(made);
    if (result == VK_SUCCESS) {
        *instance = made;
        *adapters = made->adapters;
        *count = made->count;
        return PAWL_OK;
    }
    vk_instance_destroy(made);
    if (result != VK_ERROR_INCOMPATIBLE_DRIVER && result != VK_ERROR_INITIALIZATION_FAILED)
        return vk_fail(failure, result, "start");
    return backend_fail(failure, PAWL_ERROR_UNSUPPORTED,
                        "No Vulkan 1.3 driver was found. Install or update your GPU's driver, or install Mesa's "
                        "lavapipe to run without a GPU (on Debian and Ubuntu, the package mesa-vulkan-drivers)");
}

void vk_instance_destroy(struct backend_instance *instance) {
    process_lock();
    if (instance->handle && !instance->adopted) instance->vk.DestroyInstance(instance->handle, NULL);
    process_unlock();
    mem_free(instance->heap, instance->physicals);
    mem_free(instance->heap, instance->adapters);
    mem_free(instance->heap, instance);
}
