/** @file
 * Traces: the CPU time of recording and submitting frames, and the GPU time of their passes, in Chrome's JSON trace
 * format, which Perfetto opens. Without PAWL_FEATURE_TIMINGS, and for a frame of more than PAWL_MAX_QUERIES passes,
 * a trace has the CPU times alone. It shows debug groups as pawl_read_group_timings gives them, where they fit. On a
 * shared device, threads take turns in a trace. */
#ifndef PAWL_TRACE_H
#define PAWL_TRACE_H

#include <pawl/error.h>

PAWL_HANDLE(pawl_trace); /**< The times of the latest frames. */

/** A trace. */
typedef struct pawl_trace_desc {
    const char *label;    /**< For messages, and the name of the process in the viewer. */
    uint32_t frames;      /**< How many it keeps: a newer one pushes the oldest out. 0: 1024. */
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_trace_desc;

/** Makes a trace, whose clock starts now. `desc` may be NULL. */
PAWL_API pawl_trace pawl_trace_create(pawl_device device, PAWL_NULLABLE const pawl_trace_desc *desc);
/** Ends the handle. Its open frames stay open. */
PAWL_API pawl_status pawl_trace_destroy(PAWL_ENDED pawl_trace trace);
/** Stands in for pawl_frame_begin. `label`, which may be NULL, names the frame in the viewer. */
PAWL_API pawl_frame pawl_trace_begin(pawl_trace trace, const char *label);
/** Stands in for pawl_frame_submit, for a frame from pawl_trace_begin. A frame that ends in any other way, or fails,
 * is left out of the trace. */
PAWL_API pawl_status pawl_trace_submit(pawl_trace trace, PAWL_ENDED pawl_frame frame, PAWL_NULLABLE pawl_fence *fence);
/** Waits for the GPU times of the submitted frames, and gives the trace as text, which lasts until the next such call,
 * the next save or the trace's end. After PAWL_PENDING or an error, `json` gets NULL. */
PAWL_API pawl_status pawl_trace_json(pawl_trace trace, uint64_t timeout, const char **json);
/** The same into a file, which is replaced whole or not at all. */
PAWL_API pawl_status pawl_trace_save(pawl_trace trace, const char *path, uint64_t timeout);

#endif
