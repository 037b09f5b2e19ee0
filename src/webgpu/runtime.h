/* What differs between the runtimes that implement WebGPU. native*.c have these functions for wgpu-native, and
 * browser/runtime.c for browsers. */
#ifndef PAWL_WEBGPU_RUNTIME_H
#define PAWL_WEBGPU_RUNTIME_H

#include "backend.h"

#include "spirv/webgpu/lower.h"
#include "webgpu/functions.h"

#include <string.h>

#ifdef __EMSCRIPTEN__
#define RUNTIME_REMEDY "Use a browser that has WebGPU, and serve the page over HTTPS or from localhost"
#else
#define RUNTIME_REMEDY "Install your GPU's Vulkan, Metal or Direct3D 12 driver, or Mesa's lavapipe to run on the CPU"
bool native_is_vulkan(WGPUAdapter adapter);
#endif

static inline const char *web_chars(WGPUStringView text) { return text.data ? text.data : ""; }
static inline size_t web_length(WGPUStringView text) {
    return text.length == WGPU_STRLEN ? strlen(web_chars(text)) : text.length;
}

/* Where a device differs from the standard. */
struct quirks {
    bool norm16;                  /* it has the 16-bit normalised formats */
    bool lacks_bgra_vertices;     /* shaders swap the channels of RGBA instead */
    bool vertex_writes;           /* vertex shaders may write storage */
    bool primitive_id;            /* fragment shaders may read gl_PrimitiveID */
    bool wireframe, conservative; /* triangles may be rasterised so */
    bool copies_ranges;           /* a mapped range is out of the heap's reach, and has to be copied */
    bool reads_stores;            /* one shader may read and write a storage texture of any format */
    bool bundles_write_depth; /* Firefox ignores a render bundle's depthReadOnly, and then refuses it in such a pass */
    bool configuring_waits;   /* configuring a surface waits for all work, with no timeout */
    bool compiles_here;       /* pipelines compile in the call that makes them, and not in another process */
    bool is_cpu_vulkan;       /* such as lavapipe: see backlog.h and split.c */
    /* wgpu-native ends the process at a vertex slot that is marked as not used, and wants a buffer even in one with no
     * attributes. So there the slots close up. */
    bool packs_vertex_slots;
};

enum { MAX_EXTRA_FEATURES = 7 };

/* Comes before any other of these, and any call of `wgpu`. */
pawl_status runtime_start(const struct instance_info *info, struct failure *failure);
WGPUInstance runtime_instance(void);
/* Returns how many it stored. */
uint32_t runtime_adapters(WGPUInstance instance, WGPUAdapter *adapters, uint32_t capacity);
/* Stores the runtime's own features that the adapter has and pawl uses, and returns how many. */
size_t runtime_features(WGPUAdapter adapter, WGPUFeatureName *features);
/* Of the device or, while that is NULL, of the adapter. */
struct quirks runtime_quirks(WGPUAdapter adapter, WGPUDevice device);
/* Sets the adapter's name, driver and kind. */
void runtime_identify(WGPUAdapter adapter, pawl_adapter *is);
WGPUTextureFormat runtime_norm16_format(pawl_format format);
pawl_status runtime_device(WGPUAdapter adapter, const WGPUDeviceDescriptor *desc, WGPUDevice *device,
                           struct failure *failure);
/* Does nothing where only the one who requested a device can hear of its loss. */
void runtime_listen(WGPUDevice device, WGPUDeviceLostCallbackInfo on_loss);
/* Tells the event sink at once if the device has been destroyed or given up, as no callback does. */
void runtime_probe(struct backend_device *d);
double runtime_tick_ns(WGPUQueue queue);

/* runtime_check gives the first error of this thread's calls since runtime_watch. A runtime that does not know it yet
 * may wait for it, if the caller is `patient`, and otherwise sends it to `late`. Watches may nest.
 *
 * A device has one stack of error scopes for all threads. So unless a watch is `scoped`, wgpu-native's errors are taken
 * from the callback that runtime_device has set, which runs on the thread that made the call. */
struct check {
    bool patient;
    WGPUUncapturedErrorCallbackInfo late;
};

void runtime_watch(WGPUDevice device, bool scoped);
pawl_status runtime_check(WGPUDevice device, struct check how, struct failure *failure);

static inline void push_error_scopes(WGPUDevice device) {
    wgpu.DevicePushErrorScope(device, WGPUErrorFilter_Validation);
    wgpu.DevicePushErrorScope(device, WGPUErrorFilter_OutOfMemory);
}

/* Compiles the stage that `how` describes. NULL after an `error`. The caller watches for WebGPU's own errors. */
WGPUShaderModule runtime_shader(struct backend_device *d, const struct pipeline_info *info,
                                const struct spirv_lowering *how, struct spirv_error *error);
/* The bytes of a mapped buffer. With `copies_ranges` they are put in `copy`, and are never `writable`. */
void *runtime_mapped_range(WGPUBuffer buffer, size_t size, bool writable, void *copy);
void runtime_draw_indirect(WGPURenderPassEncoder pass, bool indexed, WGPUBuffer buffer, uint64_t offset,
                           uint32_t draws);

/* What the program has done to a resource that a submit would end the process over, or NULL. */
const char *runtime_fault_of(WGPUDevice device, const struct use *use);
/* Returns what runtime_await takes. */
uint64_t runtime_submit(WGPUQueue queue, WGPUCommandBuffer commands);
/* Runs the callbacks that are due. */
void runtime_poll(WGPUDevice device);
/* The same after a wait, which ends by the time that the submission is done or `timeout` has passed. */
void runtime_await(WGPUDevice device, uint64_t submission, uint64_t timeout);

bool runtime_has_display(void);
/* NULL for a kind of window that the runtime has no use for. */
WGPUSurface runtime_surface(WGPUInstance instance, WGPUAdapter adapter, const pawl_window *window);
/* Sets the size, if the window imposes one. False when the window is gone. */
bool runtime_measure(const pawl_window *window, uint32_t *width, uint32_t *height);
/* Where nothing else holds frames to the display's rate, this waits. False if that takes too long. */
bool runtime_pace(WGPUSurface surface, uint64_t timeout);
void runtime_present(WGPUSurface surface);

#endif
