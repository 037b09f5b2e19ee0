/* Submitting and waiting. Submission n raises the timeline semaphore to n. */
#ifndef PAWL_VULKAN_SUBMIT_H
#define PAWL_VULKAN_SUBMIT_H

#include "backend.h"

pawl_status vk_submit(struct backend_device *device, const struct submission *submission, struct failure *failure);
pawl_status vk_wait(struct backend_device *device, uint64_t serial, uint64_t timeout, uint64_t *completed,
                    struct failure *failure);
void vk_sleep_until(struct backend_device *device, uint64_t serial, uint64_t timeout);
/* Frees all that is kept for reuse. Submits free only what has lain idle. */
void vk_sweep_all(struct backend_device *device);

#endif
