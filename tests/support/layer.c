#include "support/layer.h"

#include <vulkan/vk_layer.h>

#include <string.h>

static _Atomic(PFN_vkGetInstanceProcAddr) next_instance_address;
static _Atomic(PFN_vkGetDeviceProcAddr) next_device_address;
static _Atomic(PFN_vkVoidFunction) next_create_device;

struct hook *layer_hook_named(const char *name) {
    for (struct hook *hook = layer_hooks; hook->name; hook++)
        if (!strcmp(hook->name, name)) return hook;
    return NULL;
}

static PFN_vkVoidFunction hook_over(const char *name, PFN_vkVoidFunction next) {
    struct hook *hook = layer_hook_named(name);
    if (!next || !hook) return next;
    hook->next = next;
    return hook->function;
}

/* The loader's two structs for linking layers start alike. */
static void *find_link(const void *chain, VkStructureType type) {
    const VkLayerInstanceCreateInfo *info = chain;
    while (info->sType != type || info->function != VK_LAYER_LINK_INFO) info = info->pNext;
    return (void *)info;
}

static VKAPI_ATTR VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                           VkInstance *instance) {
    VkLayerInstanceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    const PFN_vkGetInstanceProcAddr next = next_instance_address = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return ((PFN_vkCreateInstance)next(NULL, "vkCreateInstance"))(info, allocator, instance);
}

static VKAPI_ATTR VkResult create_device(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info,
                                         const VkAllocationCallbacks *allocator, VkDevice *device) {
    VkLayerDeviceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    next_device_address = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return ((PFN_vkCreateDevice)next_create_device)(adapter, info, allocator, device);
}

static VKAPI_ATTR PFN_vkVoidFunction device_address(VkDevice device, const char *name) {
    if (!strcmp(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)device_address;
    return hook_over(name, next_device_address(device, name));
}

static VKAPI_ATTR PFN_vkVoidFunction instance_address(VkInstance instance, const char *name) {
    if (!strcmp(name, "vkGetInstanceProcAddr")) return (PFN_vkVoidFunction)instance_address;
    if (!strcmp(name, "vkCreateInstance")) return (PFN_vkVoidFunction)create_instance;
    const PFN_vkVoidFunction next = next_instance_address(instance, name);
    if (!strcmp(name, "vkCreateDevice")) {
        next_create_device = hook_over(name, next);
        return (PFN_vkVoidFunction)create_device;
    }
    const int is_of_instance =
        strstr(name, "PhysicalDevice") || strstr(name, "Enumerate") || strstr(name, "DebugUtils");
    return is_of_instance ? hook_over(name, next) : next;
}

VKAPI_ATTR VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = instance_address;
    pVersionStruct->pfnGetDeviceProcAddr = device_address;
    return VK_SUCCESS;
}
