/* Submissions that a thread replays, one at a time and in order, while the program records its next frames.
 *
 * That thread owns all that a replay changes: frame contexts, descriptor caches, histories, `serial` and `completed`,
 * and the main queue. Any other call that needs one of them finishes the backlog first. */
#ifndef PAWL_VULKAN_DEVICE_BACKLOG_H
#define PAWL_VULKAN_DEVICE_BACKLOG_H

#include "vulkan/device/device.h"

typedef VkResult backlog_replay(struct backend_device *device, const struct submission *submission);

struct backlog {
    struct monitor *monitor; /* guards changes to all but `thread` */
    struct thread *thread;   /* started on first need */
    backlog_replay *replay;
    struct submission entries[PAWL_MAX_FRAMES_IN_FLIGHT]; /* by serial */
    _Atomic uint64_t added, done;                         /* the serials of the latest, equal when it is empty */
    _Atomic VkResult failure;                             /* after which the entries are dropped */
    bool is_busy, is_closing;
};

/* Whether there is a thread to add to. */
bool vk_backlog_start(struct backend_device *device, backlog_replay *replay);
/* Serials follow each other, unless the backlog is empty. */
void vk_backlog_add(struct backend_device *device, const struct submission *submission);
/* Any thread may ask whether the submissions up to `serial` have left the backlog by `deadline`. With UINT64_MAX, the
 * caller replays those that the thread has not begun. */
bool vk_backlog_wait(struct backend_device *device, uint64_t serial, uint64_t deadline);
void vk_backlog_finish(struct backend_device *device);
/* For a replay: whether it is the backlog's, with none behind it. */
static inline bool vk_backlog_keeps_up(const struct backend_device *device) {
    return device->backlog->added == device->serial;
}
/* The latest submission, up to `serial`, that the backlog has no more use for. */
uint64_t vk_backlog_released(const struct backend_device *device, uint64_t serial);
/* Finishes it for good, once the program can see the queue or a resource, and so relies on when submits reach them. */
void vk_backlog_close(struct backend_device *device);

#endif
