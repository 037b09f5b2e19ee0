/* Stands between pawl and wgpu-native, and notes what passes. */
#ifndef PAWL_TESTS_WEBGPU_SPY_H
#define PAWL_TESTS_WEBGPU_SPY_H

#include "common.h"

#include <pawl/webgpu.h>

struct spy {
    const void *watched; /* a buffer, texture or device, whose calls the next three count */
    int destroys, references_added, releases;

    bool hides_limits; /* the adapter seems not to report two of them */
    WGPUDeviceDescriptor device;
    WGPULimits limits;
    WGPUQueueWorkDoneCallbackInfo work_done;
    WGPUBufferMapCallbackInfo map;

    int groups_made, groups_alive, pushes, queue_writes;
    size_t layout_count, layout_entries[2], entries_seen; /* of the last pipeline layout */
    size_t target_count, attachment_count;
    WGPUColorTargetState targets[PAWL_MAX_COLOR_TARGETS];
    WGPURenderPassColorAttachment attachments[PAWL_MAX_COLOR_TARGETS];
};

extern struct spy spy;

void spy_on(const void *object);

#endif
