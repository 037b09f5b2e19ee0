#include "vulkan/interop/external.h"

#include "util/descriptor.h"
#include "util/hash.h"
#include "vulkan/device/allocator.h"
#include "vulkan/interop/share.h"

#define MEMORY_FD VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
#define SEMAPHORE_FD VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT

static bool is_import(const pawl_external *external) { return external->fd >= 0; }

/* ---- Memory ---- */

/* A buffer or an image that has no memory yet. */
struct unbound {
    VkMemoryDedicatedAllocateInfo dedication;
    VkMemoryRequirements needs;
    VkExternalMemoryFeatureFlags features;
    uint64_t shape;
};

static VkResult check_support(const pawl_external *external, VkExternalMemoryFeatureFlags features) {
    const VkExternalMemoryFeatureFlags needed =
        is_import(external) ? VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT : VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
    return features & needed ? VK_SUCCESS : VK_ERROR_FEATURE_NOT_PRESENT;
}

static VkResult allocate(struct backend_device *d, const pawl_external *external, const void *next,
                         VkDeviceMemory *memory) {
    const VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .pNext = next, .allocationSize = external->size,
                                       .memoryTypeIndex = external->memory_type};
    return vk_memory_allocate(d, &info, memory);
}

static VkResult allocate_exportable(struct backend_device *d, const struct unbound *resource, pawl_external *external,
                                    VkDeviceMemory *memory) {
    const VmaAllocationCreateInfo choice = {.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    TRY(vmaFindMemoryTypeIndex(d->allocator, resource->needs.memoryTypeBits, &choice, &external->memory_type));
    external->size = resource->needs.size;
    external->shape = resource->shape;
    external->dedicated = true;
    const VkExportMemoryAllocateInfo info = {TYPE(EXPORT_MEMORY_ALLOCATE_INFO), .pNext = &resource->dedication,
                                             .handleTypes = MEMORY_FD};
    return allocate(d, external, &info, memory);
}

static bool fits(const struct unbound *resource, const pawl_external *external) {
    const VkMemoryRequirements *needs = &resource->needs;
    if (external->memory_type >= VK_MAX_MEMORY_TYPES || !(needs->memoryTypeBits & bit(external->memory_type)))
        return false;
    if (external->shape && (external->shape != resource->shape || !external->dedicated)) return false;
    if (external->dedicated) return external->size == needs->size;
    return external->size >= needs->size && !(resource->features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT);
}

/* The driver takes over the descriptor that it imports, so it gets a copy. */
static VkResult import_memory(struct backend_device *d, const struct unbound *resource, const pawl_external *external,
                              VkDeviceMemory *memory) {
    if (!fits(resource, external)) return VK_ERROR_OTHER_SHAPE;
    const VkImportMemoryFdInfoKHR info = {TYPE(IMPORT_MEMORY_FD_INFO_KHR),
                                          .pNext = external->dedicated ? &resource->dedication : NULL,
                                          .handleType = MEMORY_FD, .fd = descriptor_copy(external->fd)};
    if (info.fd < 0) return VK_ERROR_TOO_MANY_OBJECTS;
    const VkResult result = allocate(d, external, &info, memory);
    if (result < 0) descriptor_close_refused(info.fd, external->fd);
    return result;
}

static VkResult get_memory(struct backend_device *d, const struct unbound *resource, pawl_external *external,
                           VkDeviceMemory *memory) {
    return is_import(external) ? import_memory(d, resource, external, memory)
                               : allocate_exportable(d, resource, external, memory);
}

static const pawl_vulkan_state outside = {.transfers = true, .queue_family = VK_QUEUE_FAMILY_EXTERNAL};

static uint64_t digest(const uint64_t *words, size_t size) { return hash_bytes(0, words, size) | 1; }

VkResult vk_export_memory(const struct backend_device *d, VkDeviceMemory memory, int *fd) {
    const VkMemoryGetFdInfoKHR info = {TYPE(MEMORY_GET_FD_INFO_KHR), .memory = memory, .handleType = MEMORY_FD};
    return d->vk.GetMemoryFdKHR(d->handle, &info, fd);
}

/* ---- Buffers ---- */

static VkMemoryRequirements measure_buffer(const struct backend_device *d, const VkBufferCreateInfo *buffer) {
    const VkDeviceBufferMemoryRequirements query = {TYPE(DEVICE_BUFFER_MEMORY_REQUIREMENTS), .pCreateInfo = buffer};
    VkMemoryRequirements2 needs = {TYPE(MEMORY_REQUIREMENTS_2)};
    d->vk.GetDeviceBufferMemoryRequirements(d->handle, &query, &needs);
    return needs.memoryRequirements;
}

/* It has no device address, since the devices that share it must make it alike whatever their fast paths. */
static VkResult make_buffer(struct backend_device *d, const struct buffer_info *info, pawl_external *external,
                            struct backend_buffer *b) {
    const VkExternalMemoryBufferCreateInfo kind = {TYPE(EXTERNAL_MEMORY_BUFFER_CREATE_INFO), .handleTypes = MEMORY_FD};
    VkBufferCreateInfo buffer = {TYPE(BUFFER_CREATE_INFO), .pNext = &kind,
                                 .size = align_up(info->size, BUFFER_ALIGNMENT),
                                 .usage = vk_buffer_usage(info->usage, false)};
    const VkPhysicalDeviceExternalBufferInfo query = {TYPE(PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO), .usage = buffer.usage,
                                                      .handleType = MEMORY_FD};
    VkExternalBufferProperties answer = {TYPE(EXTERNAL_BUFFER_PROPERTIES)};
    d->instance->vk.GetPhysicalDeviceExternalBufferProperties(d->physical->handle, &query, &answer);
    const uint64_t shape[] = {info->size, buffer.usage};
    struct unbound resource = {.dedication = {TYPE(MEMORY_DEDICATED_ALLOCATE_INFO)},
                               .features = answer.externalMemoryProperties.externalMemoryFeatures,
                               .shape = digest(shape, sizeof shape)};
    TRY(check_support(external, resource.features));
    /* An importer can read all of the memory, so the VkBuffer covers that, and the padding is zeroed with the rest. */
    buffer.size = measure_buffer(d, &buffer).size;
    if (!is_import(external)) b->padding = (uint32_t)(buffer.size - info->size);
    TRY(CREATE(Buffer, d, &buffer, &b->handle));
    resource.dedication.buffer = b->handle;
    d->vk.GetBufferMemoryRequirements(d->handle, b->handle, &resource.needs);
    TRY(get_memory(d, &resource, external, &b->imported));
    NAME(d, BUFFER, b->handle, info->label);
    return d->vk.BindBufferMemory(d->handle, b->handle, b->imported, 0);
}

VkResult vk_external_buffer(struct backend_device *d, const struct buffer_info *info, pawl_external *external,
                            struct backend_buffer **buffer) {
    struct failure unheard;
    struct backend_buffer *b = NULL;
    if (vk_wrap_buffer(d, info, &(pawl_vulkan_buffer_desc){.state = outside}, &b, &unheard) != PAWL_OK)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    b->borrowed = false;
    const VkResult result = make_buffer(d, info, external, b);
    if (result < 0) vk_buffer_destroy(d, b);
    else *buffer = b;
    return result;
}

/* ---- Textures ---- */

static VkResult make_image(struct backend_device *d, const pawl_texture_desc *desc, pawl_external *external,
                           struct backend_texture *t) {
    struct image_description image;
    vk_describe_image(d, desc, t, &image);
    const VkPhysicalDeviceExternalImageFormatInfo query = {TYPE(PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO),
                                                           .pNext = &image.list, .handleType = MEMORY_FD};
    VkExternalImageFormatProperties answer = {TYPE(EXTERNAL_IMAGE_FORMAT_PROPERTIES)};
    TRY(vk_check_image(d, &image.info, &query, &answer));
    const uint64_t shape[] = {desc->kind,  desc->format, desc->width, desc->height,
                              desc->depth, desc->levels, desc->usage};
    struct unbound resource = {.dedication = {TYPE(MEMORY_DEDICATED_ALLOCATE_INFO)},
                               .features = answer.externalMemoryProperties.externalMemoryFeatures,
                               .shape = digest(shape, sizeof shape)};
    TRY(check_support(external, resource.features));
    const VkExternalMemoryImageCreateInfo kind = {TYPE(EXTERNAL_MEMORY_IMAGE_CREATE_INFO), .pNext = &image.list,
                                                  .handleTypes = MEMORY_FD};
    image.info.pNext = &kind;
    TRY(CREATE(Image, d, &image.info, &t->handle));
    resource.dedication.image = t->handle;
    d->vk.GetImageMemoryRequirements(d->handle, t->handle, &resource.needs);
    TRY(get_memory(d, &resource, external, &t->imported));
    NAME(d, IMAGE, t->handle, desc->label);
    return d->vk.BindImageMemory(d->handle, t->handle, t->imported, 0);
}

VkResult vk_external_texture(struct backend_device *d, const pawl_texture_desc *desc, pawl_external *external,
                             struct backend_texture **texture) {
    pawl_vulkan_texture_desc wrapped = {.info.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT, .state = outside};
    wrapped.state.undefined = !is_import(external);
    struct failure unheard;
    struct backend_texture *t = NULL;
    if (vk_wrap_texture(d, desc, &wrapped, &t, &unheard) != PAWL_OK) return VK_ERROR_OUT_OF_HOST_MEMORY;
    t->borrowed = false;
    const VkResult result = make_image(d, desc, external, t);
    if (result < 0) vk_texture_destroy(d, t);
    else *texture = t;
    return result;
}

/* ---- Timelines ---- */

static VkResult import_timeline(const struct backend_device *d, int fd, VkSemaphore timeline) {
    const VkImportSemaphoreFdInfoKHR info = {TYPE(IMPORT_SEMAPHORE_FD_INFO_KHR), .semaphore = timeline,
                                             .handleType = SEMAPHORE_FD, .fd = descriptor_copy(fd)};
    if (info.fd < 0) return VK_ERROR_TOO_MANY_OBJECTS;
    const VkResult result = d->vk.ImportSemaphoreFdKHR(d->handle, &info);
    if (result < 0) descriptor_close_refused(info.fd, fd);
    return result;
}

VkResult vk_external_timeline(const struct backend_device *d, const pawl_external *external, VkSemaphore *timeline) {
    const VkSemaphoreTypeCreateInfo type = {TYPE(SEMAPHORE_TYPE_CREATE_INFO),
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkExportSemaphoreCreateInfo kind = {TYPE(EXPORT_SEMAPHORE_CREATE_INFO), .pNext = &type,
                                              .handleTypes = SEMAPHORE_FD};
    const VkSemaphoreCreateInfo info = {TYPE(SEMAPHORE_CREATE_INFO), .pNext = &kind};
    TRY(CREATE(Semaphore, d, &info, timeline));
    return is_import(external) ? import_timeline(d, external->fd, *timeline) : VK_SUCCESS;
}

VkResult vk_export_timeline(const struct backend_device *d, VkSemaphore timeline, int *fd) {
    const VkSemaphoreGetFdInfoKHR info = {TYPE(SEMAPHORE_GET_FD_INFO_KHR), .semaphore = timeline,
                                          .handleType = SEMAPHORE_FD};
    return d->vk.GetSemaphoreFdKHR(d->handle, &info, fd);
}
