/** @file
 * Sharing a device, its resources and its command encoders with a program that uses WebGPU itself. pawl must be built
 * with PAWL_WEBGPU. <pawl/interop.h> has the common terms.
 *
 * The handles are those of the WebGPU library that the program links: wgpu-native 27 or, in a browser, Emdawnwebgpu or
 * -sUSE_WEBGPU. */
#ifndef PAWL_WEBGPU_H
#define PAWL_WEBGPU_H

#include <pawl/cxx.h>
#include <pawl/device.h>
#include <pawl/interop.h>
#include <pawl/texture.h>

#if defined(WEBGPU_H_)
/* The program has chosen its header. */
#elif defined(__EMSCRIPTEN__)
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif

/** A device, and where it came from. */
typedef struct pawl_webgpu_handles {
    PAWL_NULLABLE WGPUInstance instance; /**< May be NULL for adopting, but then there can be no surfaces on windows. */
    WGPUAdapter adapter;                 /**< That the device was requested from. */
    WGPUDevice device;                   /**< Its features and limits are those of pawl's device. */
} pawl_webgpu_handles;

/** Makes a pawl device on the program's. pawl holds references of its own, and never destroys the device; if that is
 * lost or destroyed, so is pawl's. `desc` may be NULL, and its `backend` and `adapter` are not read. */
PAWL_API pawl_device pawl_webgpu_adopt(const pawl_webgpu_handles *webgpu, PAWL_NULLABLE const pawl_device_desc *desc);
/** What lies beneath a device on this back end, adopted or not. The program does not release these. Zeros after an
 * error. */
PAWL_API pawl_webgpu_handles pawl_webgpu_device(pawl_device device);

/** A texture of the program's. */
typedef struct pawl_webgpu_texture_desc {
    const char *label; /**< For messages. */
    /** Of the same device, 2D or 3D, with CopySrc and CopyDst. STORAGE takes TextureBinding beside StorageBinding. */
    WGPUTexture texture;
    /** For a 2D texture: 2D_ARRAY, CUBE or CUBE_ARRAY, if it is to be one. Several layers make an array anyway. */
    pawl_texture_kind kind;
    /** If owned, pawl takes over the program's reference, and in the end destroys the texture and releases that. If
     * borrowed, pawl holds a reference of its own, and only releases it. */
    pawl_ownership ownership;
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_webgpu_texture_desc;

/** A buffer of the program's. */
typedef struct pawl_webgpu_buffer_desc {
    const char *label; /**< For messages. */
    /** Of the same device, not mapped, with CopySrc and CopyDst. Its size is a multiple of 4, or of 16 with Uniform. */
    WGPUBuffer buffer;
    pawl_ownership ownership; /**< As for a texture. */
    uint64_t reserved[2];     /**< Zeros: room to grow. */
} pawl_webgpu_buffer_desc;

/** Gives one of the program's textures a handle. */
PAWL_API pawl_texture pawl_webgpu_wrap_texture(pawl_device device, const pawl_webgpu_texture_desc *desc);
/** Gives one of the program's buffers a handle. */
PAWL_API pawl_buffer pawl_webgpu_wrap_buffer(pawl_device device, const pawl_webgpu_buffer_desc *desc);
/** The texture beneath a handle; for a view, all of it. The program does not destroy it. NULL after an error. */
PAWL_API PAWL_NULLABLE WGPUTexture pawl_webgpu_texture(pawl_texture texture);
/** The buffer beneath a handle, which is not mappable. The program does not destroy it. NULL after an error. */
PAWL_API PAWL_NULLABLE WGPUBuffer pawl_webgpu_buffer(pawl_buffer buffer);

/** Records the program's commands. It leaves no pass or group open, and does not finish the encoder. A command that
 * WebGPU refuses fails the submit, which loses the device. */
typedef void pawl_webgpu_commands_fn(WGPUCommandEncoder encoder, void *user);
/** Puts the program's own commands at this point of a frame, between its passes. `desc` may be NULL. */
PAWL_API pawl_status pawl_webgpu_commands(pawl_frame frame, PAWL_KEPT pawl_webgpu_commands_fn *record,
                                          PAWL_NULLABLE const pawl_raw_desc *desc);

/** @cond */
/* clang-format off */
PAWL_BY_REFERENCE(pawl_webgpu_adopt)
PAWL_BY_REFERENCE(pawl_webgpu_wrap_texture)
PAWL_BY_REFERENCE(pawl_webgpu_wrap_buffer)
PAWL_BY_REFERENCE(pawl_webgpu_commands)
/* clang-format on */
/** @endcond */

#endif
