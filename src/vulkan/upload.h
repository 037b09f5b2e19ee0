/* The upload queue, which copies large first contents beside the frames. Upload n raises `upload_timeline` to n and
 * releases its resource, and the first submission to use that waits for n and acquires it.
 *
 * A queue that only transfers takes all that is sent here: whole levels fit any minImageTransferGranularity, the core
 * aligns their offsets, and depth and stencil stay on the main queue. */
#ifndef PAWL_VULKAN_UPLOAD_H
#define PAWL_VULKAN_UPLOAD_H

#include "vulkan/device/device.h"

enum { MAX_RUNNING_UPLOADS = 64 };

struct uploads {
    struct monitor *monitor; /* guards the next three */
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[MAX_RUNNING_UPLOADS]; /* by serial, each made on first need */
    _Atomic uint64_t serial;                       /* the last that was begun */
    _Atomic uint64_t copy_calls;
};

/* Only with `paths.uploads`. The second accepts what the first left half built, or never began. */
VkResult vk_uploads_create(struct backend_device *device, struct device_caps *caps);
void vk_uploads_destroy(struct backend_device *device);

pawl_status vk_upload(struct backend_device *device, const struct pass *pass, uint64_t *serial,
                      struct failure *failure);
pawl_status vk_upload_wait(struct backend_device *device, uint64_t serial, uint64_t timeout, uint64_t *completed,
                           struct failure *failure);

#endif
