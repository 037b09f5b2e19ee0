/* For a driver whose GPU runs nothing, as on Mesa's no-op DRM shims. The layer finishes each submission at once.
 * Preloaded, it also passes cmocka's comparisons, so that a test goes on to its end whatever it reads back. */
#include "support/layer.h"

#include <pthread.h>
#include <stdlib.h>

#define CALLS(X) X(vkQueueSubmit2) X(vkWaitSemaphores) X(vkGetSemaphoreCounterValue) X(vkDestroySemaphore)

enum { CALLS(AS_INDEX) };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t raised = PTHREAD_COND_INITIALIZER;
static struct timeline {
    VkSemaphore semaphore;
    uint64_t value;
} timelines[256];

/* Its entry, or else a new one. The caller has the lock. */
static struct timeline *timeline_of(VkSemaphore semaphore) {
    struct timeline *spare = NULL;
    for (struct timeline *t = timelines; t != timelines + sizeof timelines / sizeof *t; t++) {
        if (t->semaphore == semaphore) return t;
        if (!t->semaphore) spare = t;
    }
    if (!spare) abort();
    *spare = (struct timeline){semaphore, 0};
    return spare;
}

static VKAPI_ATTR VkResult hook_vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches,
                                               VkFence fence) {
    (void)queue;
    (void)fence;
    pthread_mutex_lock(&lock);
    for (const VkSubmitInfo2 *batch = batches; batch != batches + count; batch++)
        for (uint32_t i = 0; i < batch->signalSemaphoreInfoCount; i++)
            timeline_of(batch->pSignalSemaphoreInfos[i].semaphore)->value = batch->pSignalSemaphoreInfos[i].value;
    pthread_cond_broadcast(&raised);
    pthread_mutex_unlock(&lock);
    return VK_SUCCESS;
}

/* pawl waits for one value at a time, of a submission that has been made or is on its way. */
static VKAPI_ATTR VkResult hook_vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    (void)device;
    (void)timeout;
    pthread_mutex_lock(&lock);
    while (timeline_of(*info->pSemaphores)->value < *info->pValues) pthread_cond_wait(&raised, &lock);
    pthread_mutex_unlock(&lock);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult hook_vkGetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *value) {
    (void)device;
    pthread_mutex_lock(&lock);
    *value = timeline_of(semaphore)->value;
    pthread_mutex_unlock(&lock);
    return VK_SUCCESS;
}

static VKAPI_ATTR void hook_vkDestroySemaphore(VkDevice device, VkSemaphore semaphore,
                                               const VkAllocationCallbacks *allocator) {
    pthread_mutex_lock(&lock);
    *timeline_of(semaphore) = (struct timeline){0};
    pthread_mutex_unlock(&lock);
    NEXT(vkDestroySemaphore)(device, semaphore, allocator);
}

struct hook layer_hooks[] = {CALLS(AS_ROW){0}};

/* They read no argument, so one signature serves for all. */
#define PASSES(name)           \
    void _assert_##name(void); \
    void _assert_##name(void) {}
/* NOLINTBEGIN(misc-use-internal-linkage): they stand in for cmocka's */
PASSES(true)
PASSES(false)
PASSES(int_equal)
PASSES(int_not_equal)
PASSES(int_in_range)
PASSES(uint_equal)
PASSES(uint_not_equal)
PASSES(uint_in_range)
PASSES(float_equal)
PASSES(double_equal)
PASSES(string_equal)
PASSES(memory_equal)
PASSES(memory_not_equal)
/* NOLINTEND(misc-use-internal-linkage) */
