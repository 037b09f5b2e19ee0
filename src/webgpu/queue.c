#include "webgpu/queue.h"

#include "util/clock.h"
#include "webgpu/buffer.h"
#include "webgpu/events.h"

WGPUCommandEncoder web_begin(struct backend_device *d) {
    web_watch(d);
    return wgpu.DeviceCreateCommandEncoder(d->handle, NULL);
}

pawl_status web_finish(struct backend_device *d, WGPUCommandEncoder encoder, pawl_status so_far,
                       WGPUCommandBuffer *commands, struct failure *failure) {
    *commands = wgpu.CommandEncoderFinish(encoder, NULL);
    wgpu.CommandEncoderRelease(encoder);
    /* wgpu-native ends the process if it is given commands that had an error. */
    struct failure later;
    const pawl_status checked = web_check(d, so_far == PAWL_OK ? failure : &later);
    const pawl_status status = so_far == PAWL_OK ? checked : so_far;
    if (status != PAWL_OK) wgpu.CommandBufferRelease(*commands);
    return status;
}

void web_send_commands(struct backend_device *d, WGPUCommandBuffer commands) {
    d->runtime_serial = runtime_submit(d->queue, commands);
    wgpu.CommandBufferRelease(commands);
}

void web_end_submission(struct backend_device *d, uint64_t serial) {
    d->runtime_serials[serial % COUNT(d->runtime_serials)] = d->runtime_serial;
    wgpu.QueueOnSubmittedWorkDone(d->queue, events_on_work_done(d->sink));
}

/* A submission is complete once its work is done and its buffers are mapped again. To ask for the maps any sooner would
 * be wrong: wgpu would grant one while a later submission still uses the buffer. False after a loss. */
static bool take_events(struct backend_device *d) {
    struct events events = events_read(d->sink);
    if (!events.lost && d->mapping == d->completed && events.submissions > d->mapping) {
        d->mapping = events.submissions;
        web_buffers_remap(d, d->mapping);
        if (events.maps != d->maps && !events_read(d->sink).lost) runtime_poll(d->handle);
        events = events_read(d->sink);
    }
    if (!events.lost && events.maps == d->maps) d->completed = d->mapping;
    return !events.lost;
}

/* This may end before the timeout has passed. False after a loss. */
static bool wait_once(struct backend_device *d, uint64_t serial, uint64_t timeout) {
    backlog_pause(d->backlog);
    backlog_advance(d->backlog, timeout == PAWL_FOREVER ? serial : 0);
    /* A poll frees the mapped ranges of a device that is destroyed, so that must be known first. */
    bool alive = !web_is_lost(d) && (d->completed >= serial || take_events(d));
    if (alive && d->completed < serial) {
        if (timeout == PAWL_NOW) runtime_poll(d->handle);
        else runtime_await(d->handle, d->runtime_serials[serial % COUNT(d->runtime_serials)], timeout);
        alive = take_events(d);
    } else if (alive && d->exposed) {
        runtime_poll(d->handle); /* or the probes would pile up */
    }
    backlog_advance(d->backlog, 0);
    backlog_resume(d->backlog);
    return alive;
}

pawl_status web_wait(struct backend_device *d, uint64_t serial, uint64_t timeout, uint64_t *completed,
                     struct failure *failure) {
    const uint64_t deadline = deadline_after(timeout);
    bool alive;
    do alive = wait_once(d, serial, timeout);
    while (alive && d->completed < serial && (timeout = time_left(deadline)));
    *completed = MAX(*completed, d->completed);
    return alive ? PAWL_OK : events_explain(d->sink, failure);
}
