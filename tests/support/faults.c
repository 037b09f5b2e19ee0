/* The test links this library and the loader opens the same one, so both see these variables. */
#define _GNU_SOURCE
#include "support/faults.h"

#include "support/layer.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CREATION(X, name, Info, Made) \
    X(name, (VkDevice d, const Info *i, const VkAllocationCallbacks *a, Made *m), (d, i, a, m))
#define PIPELINES(X, name, Info)                                                                                       \
    X(name, (VkDevice d, VkPipelineCache c, uint32_t n, const Info *i, const VkAllocationCallbacks *a, VkPipeline *m), \
      (d, c, n, i, a, m))

#define ALLOCATION(X, name, Info, Made) X(name, (VkDevice d, const Info *i, Made *m), (d, i, m))
#define BINDING(X, name, Bound) X(name, (VkDevice d, Bound b, VkDeviceMemory m, VkDeviceSize o), (d, b, m, o))

/* The calls that can be failed, besides the two with hooks of their own: name, parameters, arguments. The first few are
 * those that can find the device lost. */
#define CALLS(X)                                                                                                      \
    X(vkQueueSubmit2, (VkQueue q, uint32_t n, const VkSubmitInfo2 *i, VkFence f), (q, n, i, f))                       \
    X(vkWaitSemaphores, (VkDevice d, const VkSemaphoreWaitInfo *i, uint64_t t), (d, i, t))                            \
    X(vkGetSemaphoreCounterValue, (VkDevice d, VkSemaphore s, uint64_t *v), (d, s, v))                                \
    X(vkAcquireNextImageKHR, (VkDevice d, VkSwapchainKHR c, uint64_t t, VkSemaphore s, VkFence f, uint32_t *i),       \
      (d, c, t, s, f, i))                                                                                             \
    X(vkQueuePresentKHR, (VkQueue q, const VkPresentInfoKHR *i), (q, i))                                              \
    CREATION(X, vkCreateSwapchainKHR, VkSwapchainCreateInfoKHR, VkSwapchainKHR)                                       \
    X(vkCreateDevice, (VkPhysicalDevice p, const VkDeviceCreateInfo *i, const VkAllocationCallbacks *a, VkDevice *d), \
      (p, i, a, d))                                                                                                   \
    CREATION(X, vkAllocateMemory, VkMemoryAllocateInfo, VkDeviceMemory)                                               \
    CREATION(X, vkCreateBuffer, VkBufferCreateInfo, VkBuffer)                                                         \
    CREATION(X, vkCreateCommandPool, VkCommandPoolCreateInfo, VkCommandPool)                                          \
    CREATION(X, vkCreateDescriptorPool, VkDescriptorPoolCreateInfo, VkDescriptorPool)                                 \
    CREATION(X, vkCreateDescriptorSetLayout, VkDescriptorSetLayoutCreateInfo, VkDescriptorSetLayout)                  \
    CREATION(X, vkCreateImage, VkImageCreateInfo, VkImage)                                                            \
    CREATION(X, vkCreateImageView, VkImageViewCreateInfo, VkImageView)                                                \
    CREATION(X, vkCreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout)                                 \
    CREATION(X, vkCreateQueryPool, VkQueryPoolCreateInfo, VkQueryPool)                                                \
    CREATION(X, vkCreateSampler, VkSamplerCreateInfo, VkSampler)                                                      \
    CREATION(X, vkCreateSemaphore, VkSemaphoreCreateInfo, VkSemaphore)                                                \
    CREATION(X, vkCreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule)                                       \
    PIPELINES(X, vkCreateComputePipelines, VkComputePipelineCreateInfo)                                               \
    PIPELINES(X, vkCreateGraphicsPipelines, VkGraphicsPipelineCreateInfo)                                             \
    ALLOCATION(X, vkAllocateCommandBuffers, VkCommandBufferAllocateInfo, VkCommandBuffer)                             \
    ALLOCATION(X, vkAllocateDescriptorSets, VkDescriptorSetAllocateInfo, VkDescriptorSet)                             \
    BINDING(X, vkBindBufferMemory, VkBuffer)                                                                          \
    BINDING(X, vkBindImageMemory, VkImage)                                                                            \
    X(vkMapMemory, (VkDevice d, VkDeviceMemory m, VkDeviceSize o, VkDeviceSize s, VkMemoryMapFlags f, void **p),      \
      (d, m, o, s, f, p))                                                                                             \
    X(vkFlushMappedMemoryRanges, (VkDevice d, uint32_t n, const VkMappedMemoryRange *r), (d, n, r))                   \
    X(vkInvalidateMappedMemoryRanges, (VkDevice d, uint32_t n, const VkMappedMemoryRange *r), (d, n, r))              \
    X(vkResetCommandPool, (VkDevice d, VkCommandPool p, VkCommandPoolResetFlags f), (d, p, f))                        \
    X(vkBeginCommandBuffer, (VkCommandBuffer c, const VkCommandBufferBeginInfo *i), (c, i))                           \
    X(vkEndCommandBuffer, (VkCommandBuffer c), (c))                                                                   \
    X(vkGetPipelineCacheData, (VkDevice d, VkPipelineCache c, size_t *s, void *p), (d, c, s, p))                      \
    X(vkEnumeratePhysicalDevices, (VkInstance i, uint32_t *n, VkPhysicalDevice *p), (i, n, p))                        \
    X(vkGetPhysicalDeviceImageFormatProperties2,                                                                      \
      (VkPhysicalDevice p, const VkPhysicalDeviceImageFormatInfo2 *i, VkImageFormatProperties2 *o), (p, i, o))

/* The calls that a debugger answers. */
/* clang-format off */
#define DEBUGGER_CALLS(X)                    \
    X(vkGetPhysicalDeviceToolProperties) \
    X(vkSetDebugUtilsObjectNameEXT)      \
    X(vkCmdBeginDebugUtilsLabelEXT)      \
    X(vkCmdEndDebugUtilsLabelEXT)        \
    X(vkCmdInsertDebugUtilsLabelEXT)
/* clang-format on */

enum call {
    CALLS(AS_INDEX) CALL_vkGetPhysicalDeviceSurfaceCapabilitiesKHR,
    CALL_vkCreatePipelineCache,
    CALL_COUNT,
    CALL_vkCmdBeginRendering = CALL_COUNT
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct fault {
    VkResult result;
    uint32_t passes, count;
} faults[CALL_COUNT], any_fault;
static uint32_t failures;
static char labels[4096];
static _Atomic uint32_t discards;
static _Atomic size_t cache_size;
static _Atomic bool tracing, windows_are_empty;

static bool strikes(struct fault *fault, VkResult *result) {
    const bool fails = !fault->passes && fault->count;
    if (fault->passes) fault->passes--;
    if (fails && fault->count != FAULT_ALWAYS) fault->count--;
    if (fails) *result = fault->result;
    return fails;
}

static bool must_fail(enum call call, VkResult *result) {
    pthread_mutex_lock(&lock);
    const bool counts = any_fault.result != VK_ERROR_DEVICE_LOST || call <= CALL_vkCreateDevice;
    const bool fails = strikes(&faults[call], result) || (counts && strikes(&any_fault, result));
    failures += fails;
    pthread_mutex_unlock(&lock);
    return fails;
}

#define AS_HOOK(name, parameters, arguments)                                    \
    static VKAPI_ATTR VkResult hook_##name parameters {                         \
        VkResult result;                                                        \
        return must_fail(CALL_##name, &result) ? result : NEXT(name) arguments; \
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

static VKAPI_ATTR VkResult hook_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice adapter,
                                                                          VkSurfaceKHR surface,
                                                                          VkSurfaceCapabilitiesKHR *caps) {
    VkResult result;
    if (must_fail(CALL_vkGetPhysicalDeviceSurfaceCapabilitiesKHR, &result)) return result;
    result = NEXT(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)(adapter, surface, caps);
    if (windows_are_empty) caps->currentExtent = caps->minImageExtent = caps->maxImageExtent = (VkExtent2D){0, 0};
    return result;
}

static VKAPI_ATTR VkResult hook_vkCreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator, VkPipelineCache *cache) {
    VkResult result;
    if (must_fail(CALL_vkCreatePipelineCache, &result)) return result;
    cache_size = info->initialDataSize;
    return NEXT(vkCreatePipelineCache)(device, info, allocator, cache);
}

static VKAPI_ATTR void hook_vkCmdBeginRendering(VkCommandBuffer commands, const VkRenderingInfo *info) {
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        discards += info->pColorAttachments[i].storeOp == VK_ATTACHMENT_STORE_OP_DONT_CARE;
    discards += info->pDepthAttachment && info->pDepthAttachment->storeOp == VK_ATTACHMENT_STORE_OP_DONT_CARE;
    NEXT(vkCmdBeginRendering)(commands, info);
}

struct hook layer_hooks[] = {CALLS(AS_ROW) AS_ROW(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)
                                 AS_ROW(vkCreatePipelineCache) AS_ROW(vkCmdBeginRendering) DEBUGGER_CALLS(AS_ROW){0}};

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

void fault_layer_enable_on_top(void) {
    const char *before = getenv("VK_INSTANCE_LAYERS");
    char *others = before ? strdup(before) : NULL;
    unsetenv("VK_INSTANCE_LAYERS");
    fault_layer_enable();
    if (others) append_to_variable("VK_INSTANCE_LAYERS", others, strlen(others));
    free(others);
}

void fault_inject(const char *call, VkResult result, uint32_t passes, uint32_t count) {
    const struct hook *hook = call ? layer_hook_named(call) : NULL;
    if (call && (!hook || hook >= layer_hooks + CALL_COUNT)) {
        fprintf(stderr, "Add %s to the calls in %s.\n", call, __FILE__);
        abort();
    }
    pthread_mutex_lock(&lock);
    *(hook ? &faults[hook - layer_hooks] : &any_fault) = (struct fault){result, passes, count};
    pthread_mutex_unlock(&lock);
}

void fault_empty_windows(void) { windows_are_empty = true; }

uint32_t fault_clear(void) {
    windows_are_empty = false;
    pthread_mutex_lock(&lock);
    const uint32_t count = failures;
    failures = 0;
    memset(faults, 0, sizeof faults);
    any_fault = (struct fault){0};
    pthread_mutex_unlock(&lock);
    return count;
}

uint32_t fault_layer_discards(void) { return atomic_exchange(&discards, 0); }

size_t fault_layer_cache_size(void) { return cache_size; }

void fault_layer_trace(bool on) { tracing = on; }

const char *fault_layer_labels(void) {
    static char taken[sizeof labels];
    pthread_mutex_lock(&lock);
    memcpy(taken, labels, sizeof labels);
    labels[0] = '\0';
    pthread_mutex_unlock(&lock);
    return taken;
}
