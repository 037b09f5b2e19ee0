/** @file
 * Sharing a device, its resources and its command buffers with a program that uses SDL_GPU itself. pawl must be built
 * with PAWL_SDL. <pawl/interop.h> has the common terms. */
#ifndef PAWL_SDL_GPU_H
#define PAWL_SDL_GPU_H

#include <SDL3/SDL_gpu.h>
#include <pawl/cxx.h>
#include <pawl/interop.h>

/** Adds to the properties for SDL_CreateGPUDeviceWithProperties what pawl wants of a device: SPIR-V, Vulkan 1.3,
 * robust access and the GPU's optional features. It replaces any SDL_GPUVulkanOptions that they have. */
PAWL_API pawl_status pawl_sdl_prepare(SDL_PropertiesID properties);

/** A device of the program's, with none of SDL's default features turned off. */
typedef struct pawl_sdl_device_desc {
    SDL_GPUDevice *device; /**< On SDL's driver "vulkan". It must outlast pawl's device, which never destroys it. */
    /** Its properties went through pawl_sdl_prepare. Otherwise it has only Vulkan 1.0: pawl offers fewer features,
     * refuses a shader that needs more, and cannot keep stray indices and texel coordinates within bounds. */
    bool prepared;
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_sdl_device_desc;

/** Makes a pawl device on the program's. `desc` may be NULL, and its `backend` and `adapter` are not read. */
PAWL_API pawl_device pawl_sdl_adopt(const pawl_sdl_device_desc *sdl, PAWL_NULLABLE const pawl_device_desc *desc);
/** The device beneath one on this back end, adopted or not. NULL after an error. */
PAWL_API PAWL_NULLABLE SDL_GPUDevice *pawl_sdl_device(pawl_device device);

/** A texture of the program's. */
typedef struct pawl_sdl_texture_desc {
    const char *label;             /**< For messages. */
    SDL_GPUTexture *texture;       /**< Of the same SDL device. */
    SDL_GPUTextureCreateInfo info; /**< As it was made. STORAGE takes COMPUTE_STORAGE_SIMULTANEOUS_READ_WRITE. */
    pawl_ownership ownership;      /**< Who releases it. */
    uint64_t reserved[2];          /**< Zeros: room to grow. */
} pawl_sdl_texture_desc;

/** A buffer of the program's. */
typedef struct pawl_sdl_buffer_desc {
    const char *label;     /**< For messages. */
    SDL_GPUBuffer *buffer; /**< Of the same SDL device. */
    /** As it was made. Either storage read flag gives UNIFORM, and COMPUTE_STORAGE_WRITE gives STORAGE. */
    SDL_GPUBufferCreateInfo info;
    pawl_ownership ownership; /**< Who releases it. */
    uint64_t reserved[2];     /**< Zeros: room to grow. */
} pawl_sdl_buffer_desc;

/** Gives one of the program's textures a handle. */
PAWL_API pawl_texture pawl_sdl_wrap_texture(pawl_device device, const pawl_sdl_texture_desc *desc);
/** Gives one of the program's buffers a handle. */
PAWL_API pawl_buffer pawl_sdl_wrap_buffer(pawl_device device, const pawl_sdl_buffer_desc *desc);
/** The texture beneath a handle; for a view, all of it. The program does not release it. NULL after an error. */
PAWL_API PAWL_NULLABLE SDL_GPUTexture *pawl_sdl_texture(pawl_texture texture);
/** The buffer beneath a handle, which is not mappable. The program does not release it. NULL after an error. */
PAWL_API PAWL_NULLABLE SDL_GPUBuffer *pawl_sdl_buffer(pawl_buffer buffer);

/** A command buffer of the program's. */
typedef struct pawl_sdl_frame_desc {
    SDL_GPUCommandBuffer *commands; /**< Acquired on this thread, with no pass open. */
    /** It has acquired a swapchain texture, after which SDL cannot cancel it. Where pawl would, it submits the
     * program's commands alone. The frame cannot copy between a compressed texture and a buffer that is not mappable.
     * The manual's page on back ends has more on such copies. */
    bool presents;
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_sdl_frame_desc;

/** Opens a frame whose work follows the program's in the same command buffer. From this call on that is pawl's, which
 * submits it with the frame, or cancels it if the frame is discarded or spoiled or cannot be opened. */
PAWL_API pawl_frame pawl_sdl_frame_begin(pawl_device device, const pawl_sdl_frame_desc *desc);

/** Records the program's commands. It leaves no pass or group open, and neither submits nor cancels. */
typedef void pawl_sdl_commands_fn(SDL_GPUCommandBuffer *commands, void *user);
/** Puts the program's own commands at this point of a frame, between its passes. `desc` may be NULL. */
PAWL_API pawl_status pawl_sdl_commands(pawl_frame frame, PAWL_KEPT pawl_sdl_commands_fn *record,
                                       PAWL_NULLABLE const pawl_raw_desc *desc);

/** @cond */
/* clang-format off */
PAWL_BY_REFERENCE(pawl_sdl_adopt)
PAWL_BY_REFERENCE(pawl_sdl_wrap_texture)
PAWL_BY_REFERENCE(pawl_sdl_wrap_buffer)
PAWL_BY_REFERENCE(pawl_sdl_frame_begin)
PAWL_BY_REFERENCE(pawl_sdl_commands)
/* clang-format on */
/** @endcond */

#endif
