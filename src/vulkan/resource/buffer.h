/* Buffers: each is a range of a VkBuffer, which it may have to itself. */
#ifndef PAWL_VULKAN_RESOURCE_BUFFER_H
#define PAWL_VULKAN_RESOURCE_BUFFER_H

#include "vulkan/resource/disposal.h"
#include "vulkan/resource/state.h"

/* No driver asks for more alignment than this, for any use of a buffer. */
enum { BUFFER_ALIGNMENT = 256 };

struct backend_buffer {
    VkBuffer handle;
    uint64_t id; /* of the handle */
    uint64_t offset, size;
    VkDeviceAddress address;     /* of its first byte, or 0 where it has none */
    struct page *page;           /* that it is a slot of, if any */
    struct backend_buffer *next; /* in a list of free slots, or of a frame context's old buffers */
    uint64_t upload;             /* that filled it, until a submission takes it over */
    uint32_t padding;            /* bytes past `size` that shaders can reach, and that are not yet zeros */
    bool incoherent;
    bool is_written; /* by the compute pass that is being replayed, if that dispatches indirectly */
    bool borrowed;   /* the VkBuffer is the program's */
    char *bytes;     /* mapped, or NULL */
    VmaAllocation allocation;
    VkDeviceMemory imported;
    struct history history;
    struct external_state external;
    VkDeviceMemory given; /* the program's, which pawl frees with the VkBuffer */
    struct remains remains;
};

enum {
    EVERY_BUFFER_USAGE =
        PAWL_BUFFER_VERTEX | PAWL_BUFFER_INDEX | PAWL_BUFFER_UNIFORM | PAWL_BUFFER_STORAGE | PAWL_BUFFER_INDIRECT,
};

pawl_status vk_buffer_create(struct backend_device *device, const struct buffer_info *info,
                             struct backend_buffer **buffer, struct failure *failure);
void vk_buffer_destroy(struct backend_device *device, struct backend_buffer *buffer);
void *vk_buffer_bytes(struct backend_device *device, struct backend_buffer *buffer);
void vk_buffer_written(struct backend_device *device, struct backend_buffer *buffer, uint64_t offset, uint64_t size);

VkDeviceAddress vk_address_of(const struct backend_device *device, VkBuffer handle);
/* Makes a buffer with a VkBuffer of its own. */
VkResult vk_buffer_create_whole(struct backend_device *device, const struct buffer_info *info,
                                struct backend_buffer **buffer);

#endif
