/* The least device's memory. The driver's first type, which must be coherent as lavapipe's is, stands behind three. The
 * CPU sees cached memory through a copy that only flushes and invalidations bring in step. New memory holds rubbish. */
#include "support/least.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { TYPE_LOCAL, TYPE_COHERENT, TYPE_CACHED, TYPE_COUNT };
enum { RUBBISH = 0xcd, MOST_RUBBISH = 8 << 20 };

struct cache {
    struct cache *next;
    VkDeviceMemory memory;
    size_t size;
    char *driver_bytes;
    _Alignas(64) char bytes[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct cache *caches;

/* The link that points to the memory's cache, or else the last. The caller has the lock. */
static struct cache **link_of(VkDeviceMemory memory) {
    struct cache **link = &caches;
    while (*link && (*link)->memory != memory) link = &(*link)->next;
    return link;
}

static struct cache *cache_of(VkDeviceMemory memory) {
    pthread_mutex_lock(&lock);
    struct cache *cache = *link_of(memory);
    pthread_mutex_unlock(&lock);
    return cache;
}

static void split_types(VkPhysicalDeviceMemoryProperties *properties) {
    const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    properties->memoryTypeCount = TYPE_COUNT;
    properties->memoryTypes[TYPE_LOCAL] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
    properties->memoryTypes[TYPE_COHERENT] = (VkMemoryType){visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 0};
    properties->memoryTypes[TYPE_CACHED] = (VkMemoryType){visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 0};
}

void hook_vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice adapter, VkPhysicalDeviceMemoryProperties *properties) {
    NEXT(vkGetPhysicalDeviceMemoryProperties)(adapter, properties);
    split_types(properties);
}

void hook_vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice adapter,
                                               VkPhysicalDeviceMemoryProperties2 *properties) {
    NEXT(vkGetPhysicalDeviceMemoryProperties2)(adapter, properties);
    split_types(&properties->memoryProperties);
}

static void widen_buffer(VkMemoryRequirements *needs) {
    needs->memoryTypeBits = (1 << TYPE_COUNT) - 1;
    if (needs->alignment < WORST_ALIGNMENT) needs->alignment = WORST_ALIGNMENT;
    needs->size = (needs->size + WORST_ALIGNMENT - 1) / WORST_ALIGNMENT * WORST_ALIGNMENT;
}

void hook_vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs) {
    NEXT(vkGetBufferMemoryRequirements)(device, buffer, needs);
    widen_buffer(needs);
}

void hook_vkGetBufferMemoryRequirements2(VkDevice device, const VkBufferMemoryRequirementsInfo2 *info,
                                         VkMemoryRequirements2 *needs) {
    NEXT(vkGetBufferMemoryRequirements2)(device, info, needs);
    widen_buffer(&needs->memoryRequirements);
}

void hook_vkGetDeviceBufferMemoryRequirements(VkDevice device, const VkDeviceBufferMemoryRequirements *info,
                                              VkMemoryRequirements2 *needs) {
    NEXT(vkGetDeviceBufferMemoryRequirements)(device, info, needs);
    widen_buffer(&needs->memoryRequirements);
}

void hook_vkGetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *needs) {
    NEXT(vkGetImageMemoryRequirements)(device, image, needs);
    needs->memoryTypeBits = 1 << TYPE_LOCAL;
}

void hook_vkGetImageMemoryRequirements2(VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                                        VkMemoryRequirements2 *needs) {
    NEXT(vkGetImageMemoryRequirements2)(device, info, needs);
    needs->memoryRequirements.memoryTypeBits = 1 << TYPE_LOCAL;
}

VkResult hook_vkGetMemoryHostPointerPropertiesEXT(VkDevice device, VkExternalMemoryHandleTypeFlagBits kind,
                                                  const void *pointer, VkMemoryHostPointerPropertiesEXT *properties) {
    const VkResult result = NEXT(vkGetMemoryHostPointerPropertiesEXT)(device, kind, pointer, properties);
    properties->memoryTypeBits = 1 << TYPE_COHERENT | 1 << TYPE_CACHED;
    return result;
}

static bool is_import(const VkMemoryAllocateInfo *info) {
    for (const VkBaseInStructure *link = info->pNext; link; link = link->pNext)
        if (link->sType == VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT) return true;
    return false;
}

static void strew(void *bytes, size_t size) { memset(bytes, RUBBISH, size < MOST_RUBBISH ? size : MOST_RUBBISH); }

/* The driver's memory stays mapped, and lavapipe lets it be mapped again. */
VkResult hook_vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    VkMemoryAllocateInfo first_type = *info;
    first_type.memoryTypeIndex = 0;
    const VkResult result = NEXT(vkAllocateMemory)(device, &first_type, allocator, memory);
    if (result < 0 || is_import(info)) return result;
    void *bytes;
    if (NEXT(vkMapMemory)(device, *memory, 0, VK_WHOLE_SIZE, 0, &bytes) < 0) abort();
    strew(bytes, info->allocationSize);
    if (info->memoryTypeIndex != TYPE_CACHED) return result;

    struct cache *cache = aligned_alloc(_Alignof(struct cache), sizeof *cache + info->allocationSize);
    if (!cache) abort();
    strew(cache->bytes, info->allocationSize);
    pthread_mutex_lock(&lock);
    *cache = (struct cache){caches, *memory, info->allocationSize, bytes};
    caches = cache;
    pthread_mutex_unlock(&lock);
    return result;
}

void hook_vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *allocator) {
    pthread_mutex_lock(&lock);
    struct cache **link = link_of(memory), *cache = *link;
    if (cache) *link = cache->next;
    pthread_mutex_unlock(&lock);
    free(cache);
    NEXT(vkFreeMemory)(device, memory, allocator);
}

VkResult hook_vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                          VkMemoryMapFlags flags, void **bytes) {
    struct cache *cache = cache_of(memory);
    if (!cache) return NEXT(vkMapMemory)(device, memory, offset, size, flags, bytes);
    *bytes = cache->bytes + offset;
    return VK_SUCCESS;
}

static VkResult bring_in_step(uint32_t count, const VkMappedMemoryRange *ranges, bool flushing) {
    for (const VkMappedMemoryRange *range = ranges; range != ranges + count; range++) {
        struct cache *cache = cache_of(range->memory);
        if (!cache) continue;
        char *sides[] = {cache->bytes + range->offset, cache->driver_bytes + range->offset};
        memcpy(sides[flushing], sides[!flushing],
               range->size == VK_WHOLE_SIZE ? cache->size - range->offset : range->size);
    }
    return VK_SUCCESS;
}

VkResult hook_vkFlushMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
    (void)device;
    return bring_in_step(count, ranges, true);
}

VkResult hook_vkInvalidateMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
    (void)device;
    return bring_in_step(count, ranges, false);
}
