/* What webgpu.h leaves to its host, or what the host does its own way. native.c and native_window.c have these for
 * wgpu-native. */
#ifndef PAWL_WEBGPU_HOST_H
#define PAWL_WEBGPU_HOST_H

#include "backend.h"

#include <webgpu.h>

/* Where a device differs from the standard. */
struct extras {
    bool norm16;              /* sample and store 16-bit normalised formats */
    bool lacks_bgra_vertices; /* so shaders swap the channels */
    bool vertex_writes;       /* to storage */
    bool reads_stores;        /* one shader may read and write a storage texture of any format */
};

enum { MAX_EXTRA_FEATURES = 4 };

WGPUInstance host_instance(void);
/* Returns how many it stored. */
uint32_t host_adapters(WGPUInstance instance, WGPUAdapter *adapters, uint32_t capacity);
/* Stores the host's own features that the adapter has and pawl uses, and returns how many. */
size_t host_features(WGPUAdapter adapter, WGPUFeatureName *features);
/* Of the device or, while that is NULL, of the adapter. */
struct extras host_extras(WGPUAdapter adapter, WGPUDevice device);
WGPUTextureFormat host_norm16_format(pawl_format format);
pawl_status host_device(WGPUAdapter adapter, const WGPUDeviceDescriptor *desc, WGPUDevice *device,
                        struct failure *failure);
double host_tick_ns(WGPUQueue queue);

/* host_check gives the first error of the calls since host_watch. */
void host_watch(WGPUDevice device);
pawl_status host_check(WGPUDevice device, struct failure *failure);

/* `code` is the stage after spirv_portable. */
WGPUShaderModule host_shader(WGPUDevice device, const struct stage *stage, struct spirv_code code);
void host_draw_indirect(WGPURenderPassEncoder pass, bool indexed, WGPUBuffer buffer, uint64_t offset, uint32_t draws);

/* Returns what host_await takes. */
uint64_t host_submit(WGPUQueue queue, WGPUCommandBuffer commands);
/* Runs the callbacks that are due. */
void host_poll(WGPUDevice device);
/* The same after a wait, which ends by the time that the submission is done or `timeout` has passed. */
void host_await(WGPUDevice device, uint64_t submission, uint64_t timeout);

bool host_has_display(void);
/* NULL for a kind of window that the host has no use for. */
WGPUSurface host_surface(WGPUInstance instance, const pawl_window *window);
/* Sets the size, if the window imposes one. False when the window is gone. */
bool host_measure(const pawl_window *window, uint32_t *width, uint32_t *height);
void host_present(WGPUSurface surface);

#endif
