/* webgpu.h, whose functions the back end calls as `wgpu.DeviceCreateBuffer` and so on. They are wgpu-native's, loaded
 * at run time, or pawl's own in a browser. */
#ifndef PAWL_WEBGPU_FUNCTIONS_H
#define PAWL_WEBGPU_FUNCTIONS_H

#include <webgpu.h>
#ifndef __EMSCRIPTEN__
#include <wgpu.h>
#endif

/* Where the stable header differs from the earlier one of wgpu-native 27. A browser build takes either. */
#ifdef WGPU_PASS_TIMESTAMP_WRITES_INIT
#define WORK_DONE_MESSAGE(...) __VA_ARGS__,
#define TIMESTAMP_WRITES(pass) WGPUPassTimestampWrites
#define VERTEX_SLOT_UNUSED WGPUVertexStepMode_Undefined
#else
#define WORK_DONE_MESSAGE(...)
#define TIMESTAMP_WRITES(pass) WGPU##pass##TimestampWrites
#define VERTEX_SLOT_UNUSED WGPUVertexStepMode_VertexBufferNotUsed
#endif

#define OBJECT(type) FUNCTION(type##AddRef) FUNCTION(type##Release)

struct wgpu_functions {
#define FUNCTION(name) __typeof__(wgpu##name) *name;
#include "webgpu/functions.def"
#undef FUNCTION
};

#ifdef __EMSCRIPTEN__
#define FUNCTION(name) __typeof__(wgpu##name) browser_##name;
#include "webgpu/functions.def"
#undef FUNCTION

/* A constant, so that the calls are direct. Asyncify slows down every function that makes an indirect one. */
static const struct wgpu_functions wgpu = {
#define FUNCTION(name) browser_##name,
#include "webgpu/functions.def"
#undef FUNCTION
};
#else
extern struct wgpu_functions wgpu; /* runtime_start fills it in */
#endif

#undef OBJECT

#endif
