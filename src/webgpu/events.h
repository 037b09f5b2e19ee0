/* What WebGPU has reported: finished work, errors and loss. Callbacks may come on any thread, and after the device is
 * gone. So a sink is never freed, and a callback carries the generation of the sink that it was meant for. */
#ifndef PAWL_WEBGPU_EVENTS_H
#define PAWL_WEBGPU_EVENTS_H

#include "webgpu/runtime.h"

struct event_sink;

struct events {
    uint64_t submissions, maps; /* that have called back */
    bool lost;
};

struct event_sink *events_open(void); /* NULL when all are taken */
void events_close(struct event_sink *sink);
struct events events_read(struct event_sink *sink);
/* Gives the reason for a loss. Returns PAWL_ERROR_LOST. */
pawl_status events_explain(struct event_sink *sink, struct failure *failure);

WGPUDeviceLostCallbackInfo events_on_loss(struct event_sink *sink);
WGPUUncapturedErrorCallbackInfo events_on_error(struct event_sink *sink);
WGPUQueueWorkDoneCallbackInfo events_on_work_done(struct event_sink *sink);
WGPUBufferMapCallbackInfo events_on_map(struct event_sink *sink);

/* To be asked before any call that a loss would make fatal. */
bool web_is_lost(struct backend_device *d);
/* On the device's thread: starts a runtime_watch. */
void web_watch(struct backend_device *d);
/* Ends it, and tells of a loss too. */
pawl_status web_check(struct backend_device *d, struct failure *failure);
/* The same two for compiling, which any thread may do with `compiles_on_threads`. A `patient` check waits for a
 * browser's answer. It is for the program's shaders, which a browser may refuse through no fault of pawl's. */
void web_watch_compile(struct backend_device *d);
pawl_status web_check_compile(struct backend_device *d, bool patient, struct failure *failure);

#endif
