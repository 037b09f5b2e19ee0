/* wgpu has each submission wait on a binary semaphore that the last one signals, and lavapipe's vkQueueSubmit does not
 * return until it has been. So on such a driver a submission is held until the one before it is done, and a thread then
 * passes it on. That thread polls, since wgpu keeps locks through a wait of its own that other calls need.
 *
 * All but the first function take NULL, which holds nothing. */
#ifndef PAWL_WEBGPU_BACKLOG_H
#define PAWL_WEBGPU_BACKLOG_H

#include "webgpu/runtime.h"

struct backlog;

struct backlog *backlog_create(struct backend_device *d); /* NULL when the heap has no room, or no thread starts */
/* The seam's sleep_at_exit. */
void backlog_sleep(struct backend_device *d, uint64_t serial, uint64_t timeout);
void backlog_destroy(struct backlog *b);
/* Takes the commands of the device's next submission, and returns true, if it would have to wait. */
bool backlog_hold(struct backlog *b, WGPUCommandBuffer commands);
/* Passes on all that is held, which may wait. */
void backlog_flush(struct backlog *b);

/* The thread makes no call from the first of these to the second. */
void backlog_pause(struct backlog *b);
void backlog_resume(struct backlog *b);
/* Between them: passes on the submissions up to `serial`, which may wait, and any others that need not. */
void backlog_advance(struct backlog *b, uint64_t serial);

#endif
