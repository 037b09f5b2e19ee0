#include "vulkan/device/allocator.h"

/* Lies just before each allocation. */
struct origin {
    const pawl_allocator *heap;
    void *start;
};

/* VMA does not survive being refused, so what the caller's heap will not give comes from the C library's. */
static VKAPI_ATTR void *VKAPI_CALL allocate(void *user, size_t size, size_t alignment, VkSystemAllocationScope scope) {
    static const pawl_allocator c_library;
    (void)scope;
    alignment = MAX(alignment, _Alignof(struct origin));
    const size_t padded = sizeof(struct origin) + alignment + size;
    const pawl_allocator *heap = ((const struct backend_device *)user)->heap;
    char *start = mem_alloc(heap, 1, padded);
    if (!start) start = mem_alloc(heap = &c_library, 1, padded);
    if (!start) return NULL;
    char *memory = start + (align_up((uintptr_t)start + sizeof(struct origin), alignment) - (uintptr_t)start);
    ((struct origin *)memory)[-1] = (struct origin){heap, start};
    return memory;
}

static VKAPI_ATTR void VKAPI_CALL release(void *user, void *memory) {
    (void)user;
    if (!memory) return;
    const struct origin origin = ((struct origin *)memory)[-1];
    mem_free(origin.heap, origin.start);
}

VkResult vk_memory_allocate(struct backend_device *d, const VkMemoryAllocateInfo *info, VkDeviceMemory *memory) {
    if (info->allocationSize > d->physical->v11.maxMemoryAllocationSize) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const VkResult result = d->allocations++ < d->physical->v10.properties.limits.maxMemoryAllocationCount
                                ? vk_created(d->vk.AllocateMemory(d->handle, info, NULL, memory), memory)
                                : VK_ERROR_TOO_MANY_OBJECTS;
    if (result < 0) d->allocations--;
    return result;
}

void vk_memory_free(struct backend_device *d, VkDeviceMemory memory) {
    d->vk.FreeMemory(d->handle, memory, NULL);
    d->allocations--;
}

/* VMA would hand its callbacks on, but drivers keep to their own heap. */
static VKAPI_ATTR VkResult VKAPI_CALL allocate_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                                                      const VkAllocationCallbacks *callbacks, VkDeviceMemory *memory) {
    (void)device;
    return vk_memory_allocate(callbacks->pUserData, info, memory);
}

static VKAPI_ATTR void VKAPI_CALL free_memory(VkDevice device, VkDeviceMemory memory,
                                              const VkAllocationCallbacks *callbacks) {
    (void)device;
    vk_memory_free(callbacks->pUserData, memory);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice device, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *callbacks, VkImage *image) {
    const struct backend_device *d = callbacks->pUserData;
    return vk_created(d->vk.CreateImage(device, info, NULL, image), image);
}

static VKAPI_ATTR void VKAPI_CALL destroy_image(VkDevice device, VkImage image,
                                                const VkAllocationCallbacks *callbacks) {
    const struct backend_device *d = callbacks->pUserData;
    d->vk.DestroyImage(device, image, NULL);
}

/* Small resources take the gap up to the next one too. VMA would list each gap as free, and try them all in vain for
 * every later resource. */
static void close_gap(VkMemoryRequirements *needs) {
    if (needs->size < MIB) needs->size = align_up(needs->size, MAX(needs->alignment, VMA_MIN_ALIGNMENT));
}

/* The device that this thread is allocating on. VMA gives the next two functions no way to find it. */
static _Thread_local const struct backend_device *measuring;

static VKAPI_ATTR void VKAPI_CALL measure_buffer(VkDevice device, const VkBufferMemoryRequirementsInfo2 *info,
                                                 VkMemoryRequirements2 *needs) {
    measuring->vk.GetBufferMemoryRequirements2(device, info, needs);
    close_gap(&needs->memoryRequirements);
}

static VKAPI_ATTR void VKAPI_CALL measure_image(VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                                                VkMemoryRequirements2 *needs) {
    measuring->vk.GetImageMemoryRequirements2(device, info, needs);
    close_gap(&needs->memoryRequirements);
}

VkResult vk_allocate_for_buffer(const struct backend_device *d, VkBuffer buffer, const VmaAllocationCreateInfo *choice,
                                VmaAllocation *allocation, VmaAllocationInfo *got) {
    measuring = d;
    return vmaAllocateMemoryForBuffer(d->allocator, buffer, choice, allocation, got);
}

VkResult vk_allocate_image(const struct backend_device *d, const VkImageCreateInfo *info,
                           const VmaAllocationCreateInfo *choice, VkImage *image, VmaAllocation *allocation) {
    measuring = d;
    return vmaCreateImage(d->allocator, info, choice, image, allocation, NULL);
}

VkResult vk_allocator_create(struct backend_device *d) {
    const VkAllocationCallbacks callbacks = {.pUserData = d, .pfnAllocation = allocate, .pfnFree = release};
    const VmaVulkanFunctions functions = {.vkGetInstanceProcAddr = d->instance->vk.GetInstanceProcAddr,
                                          .vkGetDeviceProcAddr = d->instance->vk.GetDeviceProcAddr,
                                          .vkAllocateMemory = allocate_memory,
                                          .vkFreeMemory = free_memory,
                                          .vkCreateImage = create_image,
                                          .vkDestroyImage = destroy_image,
                                          .vkGetBufferMemoryRequirements2KHR = measure_buffer,
                                          .vkGetImageMemoryRequirements2KHR = measure_image};
    /* It keeps its own locks even on a confined device, since the backlog's thread allocates too. */
    VmaAllocatorCreateInfo info = {
        .physicalDevice = d->physical->handle,
        .device = d->handle,
        .preferredLargeHeapBlockSize = 32 * MIB, /* the first block of each kind of memory is an eighth of this */
        .pAllocationCallbacks = &callbacks,
        .pVulkanFunctions = &functions,
        .instance = d->instance->handle,
        .vulkanApiVersion = VK_API_VERSION_1_3,
    };
    if (d->paths.addresses) info.flags |= VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT;
    return UNDER_LOCK(vmaCreateAllocator(&info, &d->allocator)); /* which looks up functions */
}
