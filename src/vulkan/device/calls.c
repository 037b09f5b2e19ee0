#include "vulkan/device/calls.h"

#include "util/library.h"

static PFN_vkGetInstanceProcAddr loader_entry;
static struct library loader = {
    .files = {LIBRARY_FILE("libvulkan.so.1", "libvulkan.1.dylib", "vulkan-1.dll"),
              LIBRARY_FILE("libvulkan.so", "libMoltenVK.dylib", NULL)},
    .advice = LIBRARY_FILE("Install Vulkan's loader (on Debian and Ubuntu, the package libvulkan1)",
                           "Install MoltenVK or the Vulkan SDK", "Install or update your GPU's driver"),
    .functions = (const char *const[]){"vkGetInstanceProcAddr", NULL},
    .table = (void *)&loader_entry,
};

#define LOAD_CALL(name) vk->name = (PFN_vk##name)LOOK_UP("vk" #name);

pawl_status vk_load_global_calls(struct instance_calls *vk, PFN_vkGetInstanceProcAddr given, struct failure *failure) {
    if (!given && !library_load(&loader, failure->text, sizeof failure->text)) return PAWL_ERROR_UNSUPPORTED;
    vk->GetInstanceProcAddr = given ? given : loader_entry;
#define LOOK_UP(name) vk->GetInstanceProcAddr(NULL, name)
    GLOBAL_CALLS(LOAD_CALL)
#undef LOOK_UP
    return PAWL_OK;
}

void vk_load_instance_calls(struct instance_calls *vk, VkInstance instance) {
    process_lock(); /* see UNDER_LOCK */
#define LOOK_UP(name) \
    (instance ? vk->GetInstanceProcAddr(instance, name) : (PFN_vkVoidFunction)library_find(&loader, name))
    INSTANCE_CALLS(LOAD_CALL)
#undef LOOK_UP
    process_unlock();
}

void vk_load_device_calls(struct device_calls *vk, const struct instance_calls *from, VkDevice device) {
    process_lock();
#define LOOK_UP(name) from->GetDeviceProcAddr(device, name)
    DEVICE_CALLS(LOAD_CALL)
#undef LOOK_UP
    process_unlock();
}
