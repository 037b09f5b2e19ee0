/* Stands between pawl and wgpu-native, and notes what passes. */
#ifndef PAWL_TESTS_WEBGPU_SPY_H
#define PAWL_TESTS_WEBGPU_SPY_H

#include "common.h"

#include <pawl/webgpu.h>
#include <stdatomic.h>

struct spy {
    uint32_t version;    /* that wgpu-native seems to have, unless it is 0 */
    const void *watched; /* a buffer, texture or device, whose calls the next three count */
    int destroys, references_added, releases;

    bool spoils_shaders; /* wgpu gets zeros in place of their code */
    bool hides_limits;   /* the adapter seems not to report two of them */
    WGPUDeviceDescriptor device;
    WGPULimits limits;
    WGPUQueueWorkDoneCallbackInfo work_done;
    WGPUBufferMapCallbackInfo map;

    int groups_made, groups_alive;
};

extern struct spy spy;
extern atomic_int spied_submits;          /* from any thread */
extern _Thread_local int spied_pipelines; /* for rendering, that this thread has made */
/* While the first is set, the call that makes a shader does not return, and sets the second. */
extern atomic_bool spy_holds_shaders, spy_is_holding;

void spy_on(const void *object);

#endif
