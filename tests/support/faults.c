/* The test links this library and the loader opens the same one, so both see these variables. It takes all instances
 * and devices to have the same functions beneath it, which holds while a process uses one driver. */
#define _GNU_SOURCE
#include "support/faults.h"

#include <vulkan/vk_layer.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CREATION(X, name, Info, Made) \
    X(name, (VkDevice d, const Info *i, const VkAllocationCallbacks *a, Made *m), (d, i, a, m))
#define PIPELINES(X, name, Info)                                                                                       \
    X(name, (VkDevice d, VkPipelineCache c, uint32_t n, const Info *i, const VkAllocationCallbacks *a, VkPipeline *m), \
      (d, c, n, i, a, m))

/* The calls that can be failed, besides those on an adapter: name, parameters, arguments. */
#define CALLS(X)                                                                                                \
    CREATION(X, vkAllocateMemory, VkMemoryAllocateInfo, VkDeviceMemory)                                         \
    CREATION(X, vkCreateBuffer, VkBufferCreateInfo, VkBuffer)                                                   \
    CREATION(X, vkCreateImage, VkImageCreateInfo, VkImage)                                                      \
    CREATION(X, vkCreateImageView, VkImageViewCreateInfo, VkImageView)                                          \
    CREATION(X, vkCreateSampler, VkSamplerCreateInfo, VkSampler)                                                \
    CREATION(X, vkCreateSwapchainKHR, VkSwapchainCreateInfoKHR, VkSwapchainKHR)                                 \
    PIPELINES(X, vkCreateComputePipelines, VkComputePipelineCreateInfo)                                         \
    PIPELINES(X, vkCreateGraphicsPipelines, VkGraphicsPipelineCreateInfo)                                       \
    X(vkEndCommandBuffer, (VkCommandBuffer c), (c))                                                             \
    X(vkQueueSubmit2, (VkQueue q, uint32_t n, const VkSubmitInfo2 *i, VkFence f), (q, n, i, f))                 \
    X(vkWaitSemaphores, (VkDevice d, const VkSemaphoreWaitInfo *i, uint64_t t), (d, i, t))                      \
    X(vkGetSemaphoreCounterValue, (VkDevice d, VkSemaphore s, uint64_t *v), (d, s, v))                          \
    X(vkAcquireNextImageKHR, (VkDevice d, VkSwapchainKHR c, uint64_t t, VkSemaphore s, VkFence f, uint32_t *i), \
      (d, c, t, s, f, i))                                                                                       \
    X(vkQueuePresentKHR, (VkQueue q, const VkPresentInfoKHR *i), (q, i))

/* The calls that a debugger answers. */
/* clang-format off */
#define DEBUGGER_CALLS(X)                    \
    X(vkGetPhysicalDeviceToolProperties, , ) \
    X(vkSetDebugUtilsObjectNameEXT, , )      \
    X(vkCmdBeginDebugUtilsLabelEXT, , )      \
    X(vkCmdEndDebugUtilsLabelEXT, , )        \
    X(vkCmdInsertDebugUtilsLabelEXT, , )
/* clang-format on */

#define AS_INDEX(name, parameters, arguments) CALL_##name,
enum call {
    CALLS(AS_INDEX) CALL_vkCreateDevice,
    CALL_vkGetPhysicalDeviceSurfaceCapabilitiesKHR,
    DEBUGGER_CALLS(AS_INDEX) CALL_COUNT
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct fault {
    VkResult result;
    uint32_t passes, count;
} faults[CALL_COUNT];
static uint32_t failures;
static char labels[4096];
static _Atomic bool tracing, windows_are_empty;

static _Atomic(PFN_vkVoidFunction) next_calls[CALL_COUNT];
static _Atomic(PFN_vkGetInstanceProcAddr) next_instance_address;
static _Atomic(PFN_vkGetDeviceProcAddr) next_device_address;

static bool must_fail(enum call call, VkResult *result) {
    pthread_mutex_lock(&lock);
    struct fault *fault = &faults[call];
    const bool fails = !fault->passes && fault->count;
    if (fault->passes) fault->passes--;
    if (fails && fault->count != FAULT_ALWAYS) fault->count--;
    failures += fails;
    *result = fault->result;
    pthread_mutex_unlock(&lock);
    return fails;
}

#define AS_HOOK(name, parameters, arguments)                                                              \
    static VKAPI_ATTR VkResult hook_##name parameters {                                                   \
        VkResult result;                                                                                  \
        return must_fail(CALL_##name, &result) ? result : ((PFN_##name)next_calls[CALL_##name])arguments; \
    }
CALLS(AS_HOOK)

static VKAPI_ATTR VkResult hook_vkGetPhysicalDeviceToolProperties(VkPhysicalDevice adapter, uint32_t *count,
                                                                  VkPhysicalDeviceToolProperties *tools) {
    (void)adapter;
    *count = tracing && (!tools || *count);
    if (tools && *count) tools->purposes = VK_TOOL_PURPOSE_TRACING_BIT;
    return VK_SUCCESS;
}

static void write_down(const char *text, char sign) {
    pthread_mutex_lock(&lock);
    const size_t used = strlen(labels);
    snprintf(labels + used, sizeof labels - used, "%s%c", text ? text : "", sign);
    pthread_mutex_unlock(&lock);
}

static VKAPI_ATTR VkResult hook_vkSetDebugUtilsObjectNameEXT(VkDevice device,
                                                             const VkDebugUtilsObjectNameInfoEXT *info) {
    (void)device;
    write_down(info->pObjectName, ';');
    return VK_SUCCESS;
}

static VKAPI_ATTR void hook_vkCmdBeginDebugUtilsLabelEXT(VkCommandBuffer commands, const VkDebugUtilsLabelEXT *label) {
    (void)commands;
    write_down(label->pLabelName, '{');
}

static VKAPI_ATTR void hook_vkCmdEndDebugUtilsLabelEXT(VkCommandBuffer commands) {
    (void)commands;
    write_down("", '}');
}

static VKAPI_ATTR void hook_vkCmdInsertDebugUtilsLabelEXT(VkCommandBuffer commands, const VkDebugUtilsLabelEXT *label) {
    (void)commands;
    write_down(label->pLabelName, '!');
}

/* The loader's two structs for linking layers start alike. */
static void *find_link(const void *chain, VkStructureType type) {
    const VkLayerInstanceCreateInfo *info = chain;
    while (info->sType != type || info->function != VK_LAYER_LINK_INFO) info = info->pNext;
    return (void *)info;
}

static VKAPI_ATTR VkResult hook_vkCreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info,
                                               const VkAllocationCallbacks *allocator, VkDevice *device) {
    VkResult result;
    if (must_fail(CALL_vkCreateDevice, &result)) return result;
    VkLayerDeviceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    next_device_address = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return ((PFN_vkCreateDevice)next_calls[CALL_vkCreateDevice])(adapter, info, allocator, device);
}

static VKAPI_ATTR VkResult hook_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice adapter,
                                                                          VkSurfaceKHR surface,
                                                                          VkSurfaceCapabilitiesKHR *caps) {
    const enum call call = CALL_vkGetPhysicalDeviceSurfaceCapabilitiesKHR;
    VkResult result;
    if (must_fail(call, &result)) return result;
    result = ((PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR)next_calls[call])(adapter, surface, caps);
    if (windows_are_empty) caps->currentExtent = caps->minImageExtent = caps->maxImageExtent = (VkExtent2D){0, 0};
    return result;
}

static VKAPI_ATTR VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                           VkInstance *instance) {
    VkLayerInstanceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    const PFN_vkGetInstanceProcAddr next = next_instance_address = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return ((PFN_vkCreateInstance)next(NULL, "vkCreateInstance"))(info, allocator, instance);
}

#define AS_ROW(name, parameters, arguments) {#name, (PFN_vkVoidFunction)hook_##name},
static const struct {
    const char *name;
    PFN_vkVoidFunction function;
} hooks[] = {CALLS(AS_ROW) AS_ROW(vkCreateDevice, , ) AS_ROW(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, , )
                 DEBUGGER_CALLS(AS_ROW)};

static enum call call_named(const char *name) {
    enum call call = 0;
    while (call < CALL_COUNT && strcmp(hooks[call].name, name) != 0) call++;
    return call;
}

static PFN_vkVoidFunction hook_over(const char *name, PFN_vkVoidFunction next) {
    const enum call call = call_named(name);
    if (!next || call == CALL_COUNT) return next;
    next_calls[call] = next;
    return hooks[call].function;
}

static VKAPI_ATTR PFN_vkVoidFunction device_address(VkDevice device, const char *name) {
    if (!strcmp(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)device_address;
    return hook_over(name, next_device_address(device, name));
}

static VKAPI_ATTR PFN_vkVoidFunction instance_address(VkInstance instance, const char *name) {
    if (!strcmp(name, "vkGetInstanceProcAddr")) return (PFN_vkVoidFunction)instance_address;
    if (!strcmp(name, "vkCreateInstance")) return (PFN_vkVoidFunction)create_instance;
    const PFN_vkVoidFunction next = next_instance_address(instance, name);
    return call_named(name) >= CALL_vkCreateDevice ? hook_over(name, next) : next;
}

VKAPI_ATTR VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = instance_address;
    pVersionStruct->pfnGetDeviceProcAddr = device_address;
    return VK_SUCCESS;
}

static void append_to_variable(const char *name, const char *item, size_t length) {
    const char *before = getenv(name);
    char *value;
    if (asprintf(&value, "%s%s%.*s", before ? before : "", before ? ":" : "", (int)length, item) < 0) abort();
    setenv(name, value, 1);
    free(value);
}

/* The manifest lies beside this library, wherever that has been copied to. */
void fault_layer_enable(void) {
    static const char layer[] = "VK_LAYER_PAWL_faults";
    Dl_info library;
    if (!dladdr(layer, &library)) abort();
    append_to_variable("VK_ADD_LAYER_PATH", library.dli_fname,
                       (size_t)(strrchr(library.dli_fname, '/') - library.dli_fname));
    append_to_variable("VK_INSTANCE_LAYERS", layer, strlen(layer));
}

void fault_inject(const char *call, VkResult result, uint32_t passes, uint32_t count) {
    if (call_named(call) > CALL_vkGetPhysicalDeviceSurfaceCapabilitiesKHR) {
        fprintf(stderr, "Add %s to the calls in %s.\n", call, __FILE__);
        abort();
    }
    pthread_mutex_lock(&lock);
    faults[call_named(call)] = (struct fault){result, passes, count};
    pthread_mutex_unlock(&lock);
}

void fault_empty_windows(void) { windows_are_empty = true; }

uint32_t fault_clear(void) {
    windows_are_empty = false;
    pthread_mutex_lock(&lock);
    const uint32_t count = failures;
    failures = 0;
    memset(faults, 0, sizeof faults);
    pthread_mutex_unlock(&lock);
    return count;
}

void fault_layer_trace(bool on) { tracing = on; }

const char *fault_layer_labels(void) {
    static char taken[sizeof labels];
    pthread_mutex_lock(&lock);
    memcpy(taken, labels, sizeof labels);
    labels[0] = '\0';
    pthread_mutex_unlock(&lock);
    return taken;
}
