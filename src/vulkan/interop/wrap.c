#include "vulkan/interop/wrap.h"

#include "vulkan/device/convert.h"
#include "vulkan/interop/share.h"
#include "vulkan/resource/buffer.h"
#include "vulkan/resource/texture.h"

/* The most that the shaders of the fast paths assume of a buffer's address. */
enum { ADDRESS_ALIGNMENT = 16 };

pawl_format vk_format_of(const struct backend_device *d, VkFormat format) {
    for (pawl_format known = PAWL_FORMAT_NONE + 1; known < PAWL_FORMAT_COUNT; known++)
        if (vk_format(known) == format && d->formats[known] == format) return known;
    return PAWL_FORMAT_NONE;
}

static bool can_be_viewed_as(const VkImageCreateInfo *info, VkFormat format) {
    if (!(info->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT)) return false;
    VkBaseInStructure link;
    for (const void *next = info->pNext; next; next = link.pNext) {
        memcpy(&link, next, sizeof link);
        if (link.sType != VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO) continue;
        const VkImageFormatListCreateInfo *list = next;
        for (uint32_t i = 0; i < list->viewFormatCount; i++)
            if (list->pViewFormats[i] == format) return true;
        return !list->viewFormatCount;
    }
    return true;
}

pawl_status vk_wrap_texture(struct backend_device *d, const pawl_texture_desc *desc, const void *foreign,
                            struct backend_texture **texture, struct failure *failure) {
    const pawl_vulkan_texture_desc *given = foreign;
    struct backend_texture *t = vk_texture_begin(d, desc);
    if (!t) return vk_fail(failure, VK_ERROR_OUT_OF_HOST_MEMORY, "wrap an image");
    t->handle = given->image;
    t->borrowed = true;
    t->lacks_twin = !can_be_viewed_as(&given->info, d->formats[formats[desc->format].twin]);
    t->has_layout = !given->state.undefined;
    t->external = vk_external_state(d, &given->state);
    vk_start_sharing(d);
    *texture = t;
    return PAWL_OK;
}

pawl_status vk_wrap_buffer(struct backend_device *d, const struct buffer_info *info, const void *foreign,
                           struct backend_buffer **buffer, struct failure *failure) {
    const pawl_vulkan_buffer_desc *given = foreign;
    struct backend_buffer *b = mem_alloc(d->heap, 1, sizeof *b);
    if (!b) return vk_fail(failure, VK_ERROR_OUT_OF_HOST_MEMORY, "wrap a buffer");
    *b = (struct backend_buffer){.handle = given->buffer,
                                 .id = ++d->last_id,
                                 .size = info->size,
                                 .borrowed = true,
                                 .external = vk_external_state(d, &given->state)};
    if (d->paths.addresses && given->info.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) {
        const VkDeviceAddress address = vk_address_of(d, b->handle);
        b->address = address % ADDRESS_ALIGNMENT ? 0 : address;
    }
    vk_start_sharing(d);
    *buffer = b;
    return PAWL_OK;
}

void vk_own_texture(struct backend_texture *texture, VkDeviceMemory memory) {
    texture->borrowed = false;
    texture->given = memory;
}

void vk_own_buffer(struct backend_buffer *buffer, VkDeviceMemory memory) {
    buffer->borrowed = false;
    buffer->given = memory;
}

bool vk_is_wrapped(const struct backend_texture *texture) { return !texture->allocation && !texture->in_swapchain; }

pawl_vulkan_image vk_image_of(const struct backend_device *d, const struct backend_texture *texture) {
    return (pawl_vulkan_image){texture->handle, d->formats[texture->format]};
}

pawl_vulkan_range vk_range_of(const struct backend_buffer *buffer) {
    return (pawl_vulkan_range){buffer->handle, buffer->offset, buffer->size};
}
