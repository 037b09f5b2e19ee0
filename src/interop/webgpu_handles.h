/* Handles that pass between pawl and the program.
 *
 * FROM_PROGRAM gives pawl's handle for one of the program's, until END_FROM_PROGRAM. TO_PROGRAM gives the program's
 * for one of pawl's, for as long as that lasts. RELEASE_FOR_PROGRAM drops a reference that the program has given up. */
#ifndef PAWL_INTEROP_WEBGPU_HANDLES_H
#define PAWL_INTEROP_WEBGPU_HANDLES_H

#include "webgpu/functions.h"

#ifdef __EMSCRIPTEN__

/* The program has handles of its own, from Emdawnwebgpu or -sUSE_WEBGPU, and these name that library's functions. The
 * second has no AddRef, so pawl_js_import does that for it. */
#include "webgpu/browser/js.h"

#pragma weak wgpuAdapterAddRef
#pragma weak wgpuBufferAddRef
#pragma weak wgpuDeviceAddRef
#pragma weak wgpuInstanceAddRef
#pragma weak wgpuTextureAddRef

#define FROM_PROGRAM(type, theirs) pawl_js_import(#type, theirs, wgpu##type##AddRef, wgpu##type##Release)
#define END_FROM_PROGRAM(ours) pawl_js_release(ours)
#define TO_PROGRAM(type, ours) pawl_js_export(#type, ours, wgpuCreateInstance, wgpu##type##Release)
#define RELEASE_FOR_PROGRAM(type, theirs) wgpu##type##Release(theirs)

#else

#define FROM_PROGRAM(type, theirs) (theirs)
#define END_FROM_PROGRAM(ours) ((void)0)
#define TO_PROGRAM(type, ours) (ours)
#define RELEASE_FOR_PROGRAM(type, theirs) wgpu.type##Release(theirs)

#endif

#endif
