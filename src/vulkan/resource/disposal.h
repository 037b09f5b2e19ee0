/* Freeing an image or a large buffer can take a driver milliseconds, and it comes due in whichever call sees a frame
 * complete. On a shared device a background thread does it, so that the thread that draws does not. */
#ifndef PAWL_VULKAN_RESOURCE_DISPOSAL_H
#define PAWL_VULKAN_RESOURCE_DISPOSAL_H

#include "vulkan/device/device.h"

/* The part of a resource that waits its turn. */
struct remains {
    struct remains *next;
    void (*destroy)(struct backend_device *device, struct remains *remains);
};

struct disposal {
    struct job job;
    atomic_bool is_starting; /* the job */
    struct backend_device *device;
    struct remains *_Atomic waiting;
    struct monitor *monitor; /* held while any are being destroyed */
};

/* Any thread may call these. */
void vk_dispose(struct backend_device *device, struct remains *remains);
/* For those that came just as the background thread went idle. */
void vk_disposal_resume(struct backend_device *device);
/* All that was disposed of before is gone when it returns. */
void vk_disposal_finish(struct backend_device *device);

#endif
