/* A test may link this library while the loader opens the same one, so both see these variables. */
#include "support/queues.h"

#include "support/layer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define CALLS(X)                                 \
    X(vkGetPhysicalDeviceQueueFamilyProperties)  \
    X(vkGetPhysicalDeviceQueueFamilyProperties2) \
    X(vkCreateDevice)                            \
    X(vkDestroyDevice)                           \
    X(vkGetDeviceQueue)                          \
    X(vkCreateCommandPool)                       \
    X(vkCreateBuffer)                            \
    X(vkCreateImage)                             \
    X(vkCreateImageView)                         \
    X(vkDestroyImage)                            \
    X(vkQueueSubmit)                             \
    X(vkQueueSubmit2)                            \
    X(vkQueuePresentKHR)                         \
    X(vkQueueWaitIdle)                           \
    X(vkWaitSemaphores)
/* clang-format on */

enum { CALLS(AS_INDEX) };
enum { MOST_HELD = 256 };

/* A batch of the second queue's has one command buffer and one signal. */
struct batch {
    VkCommandBufferSubmitInfo commands;
    VkSemaphoreSubmitInfo signal;
};

/* Its address is the second queue's handle. */
struct device {
    void *dispatch; /* the loader's, as in every dispatchable object */
    struct device *next;
    VkDevice handle;
    VkQueue real;
    pthread_mutex_t lock; /* of the real queue, and of what is held */
    struct batch held[MOST_HELD];
    uint32_t held_count;
};

static pthread_mutex_t devices_lock = PTHREAD_MUTEX_INITIALIZER;
static struct device *devices;
static atomic_bool holds_back;
static _Atomic uint32_t submitted, held;
static void (*_Atomic on_slow_call)(void);

static bool has_one_family(void) { return getenv("PAWL_QUEUES_ONE_FAMILY"); }

static struct device *find_device(const void *device_or_queue) {
    pthread_mutex_lock(&devices_lock);
    struct device *d = devices;
    while (d && d != device_or_queue && d->handle != device_or_queue && d->real != device_or_queue) d = d->next;
    pthread_mutex_unlock(&devices_lock);
    return d;
}

/* ---- Families ---- */

static VKAPI_ATTR void hook_vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice adapter, uint32_t *count,
                                                                     VkQueueFamilyProperties *families) {
    const uint32_t total = has_one_family() ? 1 : 2;
    if (!families || *count > total) *count = total;
    if (!families || !*count) return;
    NEXT(vkGetPhysicalDeviceQueueFamilyProperties)(adapter, &(uint32_t){1}, families);
    families[0].queueCount = has_one_family() ? 2 : 1;
    if (*count > 1)
        families[1] = (VkQueueFamilyProperties){
            .queueFlags = VK_QUEUE_TRANSFER_BIT, .queueCount = 1, .minImageTransferGranularity = {16, 16, 8}};
}

static VKAPI_ATTR void hook_vkGetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice adapter, uint32_t *count,
                                                                      VkQueueFamilyProperties2 *families) {
    VkQueueFamilyProperties plain[2];
    hook_vkGetPhysicalDeviceQueueFamilyProperties(adapter, count, families ? plain : NULL);
    for (uint32_t i = 0; families && i < *count; i++) families[i].queueFamilyProperties = plain[i];
}

static VKAPI_ATTR VkResult hook_vkCreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info,
                                               const VkAllocationCallbacks *allocator, VkDevice *device) {
    VkDeviceQueueCreateInfo queue = info->pQueueCreateInfos[0];
    queue.queueFamilyIndex = 0;
    queue.queueCount = 1;
    VkDeviceCreateInfo one = *info;
    one.queueCreateInfoCount = 1;
    one.pQueueCreateInfos = &queue;
    return NEXT(vkCreateDevice)(adapter, &one, allocator, device);
}

static VKAPI_ATTR void hook_vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue) {
    NEXT(vkGetDeviceQueue)(device, 0, 0, queue);
    if (family == 0 && index == 0) return;
    struct device *d = find_device(device);
    if (!d) {
        if (!(d = malloc(sizeof *d))) abort();
        *d = (struct device){.handle = device, .real = *queue, .lock = PTHREAD_MUTEX_INITIALIZER};
        memcpy((void *)&d->dispatch, device, sizeof d->dispatch);
        pthread_mutex_lock(&devices_lock);
        d->next = devices;
        devices = d;
        pthread_mutex_unlock(&devices_lock);
    }
    *queue = (VkQueue)d;
}

static VKAPI_ATTR void hook_vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
    struct device *d = find_device(device);
    pthread_mutex_lock(&devices_lock);
    struct device **link = &devices;
    while (*link != d) link = &(*link)->next;
    if (d) *link = d->next;
    pthread_mutex_unlock(&devices_lock);
    free(d);
    NEXT(vkDestroyDevice)(device, allocator);
}

static VKAPI_ATTR VkResult hook_vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator, VkCommandPool *pool) {
    VkCommandPoolCreateInfo first = *info;
    first.queueFamilyIndex = 0;
    return NEXT(vkCreateCommandPool)(device, &first, allocator, pool);
}

/* ---- Slow calls ---- */

static void note_slow_call(void) {
    void (*const call)(void) = on_slow_call;
    if (call) call();
}

#define CREATION_HOOK(type)                                                                                  \
    static VKAPI_ATTR VkResult hook_vkCreate##type(VkDevice device, const Vk##type##CreateInfo *info,        \
                                                   const VkAllocationCallbacks *allocator, Vk##type *made) { \
        note_slow_call();                                                                                    \
        return NEXT(vkCreate##type)(device, info, allocator, made);                                          \
    }
CREATION_HOOK(Buffer)
CREATION_HOOK(Image)
CREATION_HOOK(ImageView)

static VKAPI_ATTR void hook_vkDestroyImage(VkDevice device, VkImage image, const VkAllocationCallbacks *allocator) {
    note_slow_call();
    NEXT(vkDestroyImage)(device, image, allocator);
}

/* ---- Work ---- */

/* Gives the real queue. `*d` is NULL for a device that has no second. */
static VkQueue enter(VkQueue queue, struct device **d) {
    if (!(*d = find_device(queue))) return queue;
    pthread_mutex_lock(&(*d)->lock);
    return (*d)->real;
}

static VkResult leave(struct device *d, VkResult result) {
    if (d) pthread_mutex_unlock(&d->lock);
    return result;
}

static void run_held(struct device *d, uint64_t up_to) {
    for (; d->held_count && d->held[0].signal.value <= up_to; held--) {
        const VkSubmitInfo2 info = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .commandBufferInfoCount = 1,
                                    .pCommandBufferInfos = &d->held[0].commands, .signalSemaphoreInfoCount = 1,
                                    .pSignalSemaphoreInfos = &d->held[0].signal};
        if (NEXT(vkQueueSubmit2)(d->real, 1, &info, VK_NULL_HANDLE) != VK_SUCCESS) abort();
        memmove(d->held, d->held + 1, --d->held_count * sizeof *d->held);
    }
}

static void run_awaited(struct device *d, VkSemaphore semaphore, uint64_t value) {
    if (d && d->held_count && d->held[0].signal.semaphore == semaphore) run_held(d, value);
}

static VKAPI_ATTR VkResult hook_vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos,
                                               VkFence fence) {
    struct device *d = find_device(queue);
    if ((VkQueue)d == queue) note_slow_call();
    VkQueue real = enter(queue, &d);
    if (real == queue) {
        for (const VkSubmitInfo2 *info = infos; info != infos + count; info++)
            for (uint32_t i = 0; i < info->waitSemaphoreInfoCount; i++)
                run_awaited(d, info->pWaitSemaphoreInfos[i].semaphore, info->pWaitSemaphoreInfos[i].value);
        return leave(d, NEXT(vkQueueSubmit2)(real, count, infos, fence));
    }
    if (count != 1 || infos->commandBufferInfoCount != 1 || infos->signalSemaphoreInfoCount != 1 ||
        infos->waitSemaphoreInfoCount || fence || d->held_count == MOST_HELD)
        abort();
    d->held[d->held_count++] = (struct batch){*infos->pCommandBufferInfos, *infos->pSignalSemaphoreInfos};
    held++;
    submitted++;
    if (!holds_back) run_held(d, UINT64_MAX);
    return leave(d, VK_SUCCESS);
}

static VKAPI_ATTR VkResult hook_vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    struct device *d;
    VkQueue real = enter(queue, &d);
    return leave(d, NEXT(vkQueueSubmit)(real, count, infos, fence));
}

static VKAPI_ATTR VkResult hook_vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    struct device *d;
    VkQueue real = enter(queue, &d);
    return leave(d, NEXT(vkQueuePresentKHR)(real, info));
}

static VKAPI_ATTR VkResult hook_vkQueueWaitIdle(VkQueue queue) {
    struct device *d;
    VkQueue real = enter(queue, &d);
    if (real != queue) run_held(d, UINT64_MAX);
    return leave(d, NEXT(vkQueueWaitIdle)(real));
}

static VKAPI_ATTR VkResult hook_vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    struct device *d = held ? find_device(device) : NULL;
    if (d) pthread_mutex_lock(&d->lock);
    for (uint32_t i = 0; i < info->semaphoreCount; i++) run_awaited(d, info->pSemaphores[i], info->pValues[i]);
    (void)leave(d, VK_SUCCESS);
    return NEXT(vkWaitSemaphores)(device, info, timeout);
}

struct hook layer_hooks[] = {CALLS(AS_ROW){0}};

void queues_hold_back(bool on) {
    holds_back = on;
    pthread_mutex_lock(&devices_lock);
    for (struct device *d = devices; d && !on; d = d->next) {
        pthread_mutex_lock(&d->lock);
        run_held(d, UINT64_MAX);
        pthread_mutex_unlock(&d->lock);
    }
    pthread_mutex_unlock(&devices_lock);
}

void queues_on_slow_call(void (*call)(void)) { on_slow_call = call; }
uint32_t queues_submitted(void) { return submitted; }
uint32_t queues_held(void) { return held; }
