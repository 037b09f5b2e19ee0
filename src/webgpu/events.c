#include "webgpu/events.h"

#include "util/lock.h"
#include "webgpu/formats.h"

#include <stdio.h>

struct event_sink {
    atomic_bool busy; /* guards the rest */
    bool taken;
    char *generation; /* a count, in the type that callbacks carry */
    struct events events;
    char message[256];
};

static struct event_sink sinks[PAWL_MAX_DEVICES];

struct event_sink *events_open(void) {
    for (struct event_sink *sink = sinks; sink != sinks + COUNT(sinks); sink++) {
        spin_lock(&sink->busy);
        const bool was_free = !sink->taken;
        sink->taken = true;
        spin_unlock(&sink->busy);
        if (was_free) return sink;
    }
    return NULL;
}

void events_close(struct event_sink *sink) {
    spin_lock(&sink->busy);
    sink->taken = false;
    sink->generation = (char *)((uintptr_t)sink->generation + 1); // NOLINT(performance-no-int-to-ptr)
    sink->events = (struct events){0};
    spin_unlock(&sink->busy);
}

struct events events_read(struct event_sink *sink) {
    spin_lock(&sink->busy);
    const struct events events = sink->events;
    spin_unlock(&sink->busy);
    return events;
}

pawl_status events_explain(struct event_sink *sink, struct failure *failure) {
    return backend_fail(failure, PAWL_ERROR_LOST, "WebGPU says: %s", sink->message);
}

static void post(struct event_sink *sink, const void *generation, struct events events, WGPUStringView message) {
    spin_lock(&sink->busy);
    if (sink->generation == generation) {
        if (events.lost && !sink->events.lost)
            snprintf(sink->message, sizeof sink->message, "%.*s", (int)MIN(web_length(message), sizeof sink->message),
                     web_chars(message));
        sink->events.submissions += events.submissions;
        sink->events.maps += events.maps;
        sink->events.lost |= events.lost;
    }
    spin_unlock(&sink->busy);
}

static void on_loss(const WGPUDevice *device, WGPUDeviceLostReason reason, WGPUStringView message, void *sink,
                    void *generation) {
    (void)device, (void)reason;
    post(sink, generation, (struct events){.lost = true}, message);
}

/* After an error that no scope caught, no result can be trusted. */
static void on_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message, void *sink,
                     void *generation) {
    (void)device, (void)type;
    post(sink, generation, (struct events){.lost = true}, message);
}

static void on_work_done(WGPUQueueWorkDoneStatus status, WORK_DONE_MESSAGE(WGPUStringView message) void *sink,
                         void *generation) {
    (void)(WORK_DONE_MESSAGE((void)message) 0);
    post(sink, generation, (struct events){.submissions = 1, .lost = status != WGPUQueueWorkDoneStatus_Success},
         web_text("a submission failed"));
}

/* A map is aborted when a later submission needs the buffer, which is then mapped again. */
static void on_map(WGPUMapAsyncStatus status, WGPUStringView message, void *sink, void *generation) {
    const bool failed = status != WGPUMapAsyncStatus_Success && status != WGPUMapAsyncStatus_Aborted;
    post(sink, generation, (struct events){.maps = 1, .lost = failed}, message);
}

#define TO(sink, function) .callback = (function), .userdata1 = (sink), .userdata2 = (sink)->generation

WGPUDeviceLostCallbackInfo events_on_loss(struct event_sink *sink) {
    return (WGPUDeviceLostCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous, TO(sink, on_loss)};
}

WGPUUncapturedErrorCallbackInfo events_on_error(struct event_sink *sink) {
    return (WGPUUncapturedErrorCallbackInfo){TO(sink, on_error)};
}

WGPUQueueWorkDoneCallbackInfo events_on_work_done(struct event_sink *sink) {
    return (WGPUQueueWorkDoneCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous, TO(sink, on_work_done)};
}

WGPUBufferMapCallbackInfo events_on_map(struct event_sink *sink) {
    return (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous, TO(sink, on_map)};
}

/* ---- Asking for errors ---- */

bool web_is_lost(struct backend_device *d) {
    const bool in_doubt = d->exposed || (d->compile_failed && atomic_exchange(&d->compile_failed, false));
    if (UNLIKELY(in_doubt) && !events_read(d->sink).lost) runtime_probe(d);
    return events_read(d->sink).lost;
}

/* The program may have a scope open on a device that it knows, which would take pawl's errors. */
void web_watch(struct backend_device *d) { runtime_watch(d->handle, d->exposed); }

static pawl_status check(struct backend_device *d, bool patient, struct failure *failure) {
    const pawl_status status = runtime_check(d->handle, (struct check){patient, events_on_error(d->sink)}, failure);
    if (UNLIKELY(status != PAWL_OK)) runtime_probe(d); /* wgpu gives a device up over most of the driver's failures */
    return web_is_lost(d) ? events_explain(d->sink, failure) : status;
}

pawl_status web_check(struct backend_device *d, struct failure *failure) { return check(d, false, failure); }

void web_watch_compile(struct backend_device *d) { runtime_watch(d->handle, !d->compiles_on_threads); }

pawl_status web_check_compile(struct backend_device *d, bool patient, struct failure *failure) {
    if (!d->compiles_on_threads) return check(d, patient, failure);
    const pawl_status status = runtime_check(d->handle, (struct check){0}, failure);
    if (status != PAWL_OK) d->compile_failed = true;
    return events_read(d->sink).lost ? events_explain(d->sink, failure) : status;
}
