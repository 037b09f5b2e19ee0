#include "vulkan/resource/buffer.h"

#include "vulkan/device/allocator.h"
#include "vulkan/resource/buffer_pool.h"

static VkBufferCreateInfo describe(const struct backend_device *d, pawl_buffer_usage usage, uint64_t size) {
    return (VkBufferCreateInfo){TYPE(BUFFER_CREATE_INFO), .size = size,
                                .usage = vk_buffer_usage(usage, d->paths.addresses)};
}

static COLD uint64_t bound_size(const struct backend_device *d, const struct buffer_info *info) {
    const VkBufferCreateInfo buffer = describe(d, info->usage, align_up(info->size, 4));
    const VkDeviceBufferMemoryRequirements query = {TYPE(DEVICE_BUFFER_MEMORY_REQUIREMENTS), .pCreateInfo = &buffer};
    VkMemoryRequirements2 needs = {TYPE(MEMORY_REQUIREMENTS_2)};
    d->vk.GetDeviceBufferMemoryRequirements(d->handle, &query, &needs);
    return align_up(needs.memoryRequirements.size, 4);
}

/* How far past the buffer's end a shader or draw can see: to where a bound range is rounded, or without robust ranges,
 * through all the memory that is bound to the VkBuffer. */
static uint32_t padding_of(const struct backend_device *d, const struct buffer_info *info) {
    uint64_t reach = info->size;
    if (!d->paths.robust_ranges && (info->usage & EVERY_BUFFER_USAGE)) reach = bound_size(d, info);
    if (info->usage & PAWL_BUFFER_STORAGE) reach = align_up(reach, 4);
    if (info->usage & PAWL_BUFFER_UNIFORM)
        reach = align_up(reach, MAX(d->physical->robustness2.robustUniformBufferAccessSizeAlignment, 4));
    return (uint32_t)(reach - info->size);
}

static VkResult allocate(struct backend_device *d, const struct buffer_info *info, struct backend_buffer *b) {
    enum {
        LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
        VISIBLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
        COHERENT = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
        MAPPED = VMA_ALLOCATION_CREATE_MAPPED_BIT,
    };
    static const VmaAllocationCreateInfo choices[] = {
        [MEMORY_DEVICE] = {.preferredFlags = LOCAL},
        [MEMORY_UPLOAD] = {.flags = MAPPED, .requiredFlags = VISIBLE | COHERENT},
        [MEMORY_STREAM] = {.flags = MAPPED, .requiredFlags = VISIBLE | COHERENT, .preferredFlags = LOCAL},
        [MEMORY_READBACK] = {.flags = MAPPED, .requiredFlags = VISIBLE, .preferredFlags = CACHED},
    };
    const VmaAllocationCreateInfo *choice = &choices[info->memory];
    const uint32_t padding = padding_of(d, info);
    VkBufferCreateInfo buffer = describe(d, info->usage, align_up(info->size + padding, 4));
    /* Both queues read staging. */
    const uint32_t families[] = {d->physical->family, d->physical->upload_family};
    if (info->memory == MEMORY_UPLOAD && d->paths.uploads && families[0] != families[1]) {
        buffer.sharingMode = VK_SHARING_MODE_CONCURRENT;
        buffer.queueFamilyIndexCount = COUNT(families);
        buffer.pQueueFamilyIndices = families;
    }
    if (info->size >= LARGE_BYTES) vk_disposal_finish(d);
    TRY(CREATE(Buffer, d, &buffer, &b->handle));
    VmaAllocationInfo got;
    TRY(vk_allocate_for_buffer(d, b->handle, choice, &b->allocation, &got));
    TRY(vmaBindBufferMemory(d->allocator, b->allocation, b->handle));
    if (info->memory == MEMORY_DEVICE) {
        b->padding = padding;
        return VK_SUCCESS;
    }
    VkMemoryPropertyFlags properties;
    vmaGetAllocationMemoryProperties(d->allocator, b->allocation, &properties);
    b->incoherent = !(properties & COHERENT);
    b->bytes = got.pMappedData;
    memset(b->bytes + info->size, 0, padding);
    return VK_SUCCESS;
}

/* The VkBuffer covers whole pages, of which the buffer is a range. */
static VkResult import(struct backend_device *d, const struct buffer_info *info, struct backend_buffer *b) {
    const VkExternalMemoryHandleTypeFlagBits kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
    const uint64_t page = d->physical->host_memory.minImportedHostPointerAlignment;
    b->bytes = info->host;
    b->offset = (uintptr_t)info->host % page;
    void *start = (void *)((uintptr_t)info->host - (uintptr_t)b->offset);
    const uint64_t size = align_up(b->offset + info->size, page);
    if (size > d->limits[PAWL_LIMIT_MAX_BUFFER_SIZE]) return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    /* Each import is one of the driver's few allocations, of which the other resources must not run short. */
    if (d->allocations >= d->physical->v10.properties.limits.maxMemoryAllocationCount / 2)
        return VK_ERROR_TOO_MANY_OBJECTS;

    VkMemoryHostPointerPropertiesEXT host = {TYPE(MEMORY_HOST_POINTER_PROPERTIES_EXT)};
    TRY(d->vk.GetMemoryHostPointerPropertiesEXT(d->handle, kind, start, &host));
    const VkExternalMemoryBufferCreateInfo external = {TYPE(EXTERNAL_MEMORY_BUFFER_CREATE_INFO), .handleTypes = kind};
    VkBufferCreateInfo buffer = describe(d, 0, size);
    buffer.pNext = &external;
    TRY(CREATE(Buffer, d, &buffer, &b->handle));
    VkMemoryRequirements needs;
    d->vk.GetBufferMemoryRequirements(d->handle, b->handle, &needs);
    const uint32_t types = needs.memoryTypeBits & host.memoryTypeBits;
    if (needs.size > size || !types) return VK_ERROR_INVALID_EXTERNAL_HANDLE;

    const VkMemoryAllocateFlagsInfo flags = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                             .flags = d->paths.addresses ? VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT : 0};
    const VkImportMemoryHostPointerInfoEXT pointer = {TYPE(IMPORT_MEMORY_HOST_POINTER_INFO_EXT), .pNext = &flags,
                                                      .handleType = kind, .pHostPointer = start};
    VkMemoryAllocateInfo memory = {TYPE(MEMORY_ALLOCATE_INFO), .pNext = &pointer, .allocationSize = size};
    /* Imported memory is never mapped through Vulkan, so it cannot be flushed and must be coherent. */
    const VmaAllocationCreateInfo choice = {.requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                                            .preferredFlags = VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
    TRY(vmaFindMemoryTypeIndex(d->allocator, types, &choice, &memory.memoryTypeIndex));
    TRY(vk_memory_allocate(d, &memory, &b->imported));
    return d->vk.BindBufferMemory(d->handle, b->handle, b->imported, 0);
}

static NOINLINE void destroy_whole(struct backend_device *d, struct backend_buffer *b) {
    if (!b->borrowed) d->vk.DestroyBuffer(d->handle, b->handle, NULL);
    if (b->given) d->vk.FreeMemory(d->handle, b->given, NULL);
    vmaFreeMemory(d->allocator, b->allocation);
    if (b->imported) vk_memory_free(d, b->imported);
    mem_free(d->heap, b);
}

static void destroy_remains(struct backend_device *d, struct remains *remains) {
    destroy_whole(d, CONTAINER_OF(remains, struct backend_buffer, remains));
}

VkDeviceAddress vk_address_of(const struct backend_device *d, VkBuffer handle) {
    const VkBufferDeviceAddressInfo query = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = handle};
    return d->vk.GetBufferDeviceAddress(d->handle, &query);
}

VkResult vk_buffer_create_whole(struct backend_device *d, const struct buffer_info *info,
                                struct backend_buffer **buffer) {
    struct backend_buffer *b = mem_alloc(d->heap, 1, sizeof *b);
    if (!b) return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result = info->host ? import(d, info, b) : allocate(d, info, b);
    if (result < 0) {
        destroy_whole(d, b);
        return result;
    }
    b->remains.destroy = destroy_remains;
    b->id = ++d->last_id;
    b->size = info->size;
    if (d->paths.addresses) b->address = vk_address_of(d, b->handle) + b->offset;
    NAME(d, BUFFER, b->handle, info->label);
    *buffer = b;
    return VK_SUCCESS;
}

_Static_assert(PAGE_BYTES < LARGE_BYTES, "pools are for one thread at a time");

static struct buffer_pool *pool_for(struct backend_device *d, const struct buffer_info *info) {
    if (!d->paths.pools_buffers || info->size > PAGE_BYTES || info->host) return NULL;
    if (info->memory == MEMORY_DEVICE)
        return &d->buffer_pools[info->usage & PAWL_BUFFER_INDEX ? POOL_INDICES : POOL_DEVICE];
    /* Small stream buffers hold bundles' uniforms. In one VkBuffer they can share a descriptor set. */
    if (info->memory == MEMORY_STREAM && info->size < 64 * KIB) return &d->buffer_pools[POOL_STREAM];
    return info->memory == MEMORY_READBACK ? &d->buffer_pools[POOL_READBACK] : NULL;
}

pawl_status vk_buffer_create(struct backend_device *d, const struct buffer_info *info, struct backend_buffer **buffer,
                             struct failure *failure) {
    struct buffer_pool *pool = pool_for(d, info);
    VkResult result = pool ? vk_slot_allocate(d, pool, info->size, buffer) : vk_buffer_create_whole(d, info, buffer);
    if (UNLIKELY(result < 0)) return vk_fail(failure, result, "make a buffer");
    if (pool) (*buffer)->padding = padding_of(d, info);
    return PAWL_OK;
}

void vk_buffer_destroy(struct backend_device *d, struct backend_buffer *b) {
    b->external.is_set = false;
    if (b->page) vk_slot_free(b);
    else if (b->allocation && b->size >= LARGE_BYTES) vk_dispose(d, &b->remains);
    else destroy_whole(d, b);
}

void *vk_buffer_bytes(struct backend_device *d, struct backend_buffer *b) {
    if (UNLIKELY(b->incoherent)) vmaInvalidateAllocation(d->allocator, b->allocation, b->offset, b->size);
    return b->bytes;
}

void vk_buffer_written(struct backend_device *d, struct backend_buffer *b, uint64_t offset, uint64_t size) {
    if (UNLIKELY(b->incoherent)) vmaFlushAllocation(d->allocator, b->allocation, b->offset + offset, size);
}
