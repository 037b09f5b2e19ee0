/* Sending commands, and following submissions to their end. */
#ifndef PAWL_WEBGPU_QUEUE_H
#define PAWL_WEBGPU_QUEUE_H

#include "webgpu/device.h"

/* Errors are watched for from web_begin to web_finish, which gives the commands only if there were none. */
WGPUCommandEncoder web_begin(struct backend_device *d);
pawl_status web_finish(struct backend_device *d, WGPUCommandEncoder encoder, pawl_status so_far,
                       WGPUCommandBuffer *commands, struct failure *failure);
/* Releases the commands. */
void web_send_commands(struct backend_device *d, WGPUCommandBuffer commands);
/* Marks the end of submission `serial`, which is all that has been sent since the last call. */
void web_end_submission(struct backend_device *d, uint64_t serial);
pawl_status web_wait(struct backend_device *d, uint64_t serial, uint64_t timeout, uint64_t *completed,
                     struct failure *failure);

#endif
