/* The instance and the device. SDL chooses the GPU as it makes its device, so the instance has that already. */
#ifndef PAWL_SDL_DEVICE_H
#define PAWL_SDL_DEVICE_H

#include "sdl/adapter.h"
#include "sdl/allocator.h"
#include "sdl/convert.h"
#include "sdl/kernel.h"
#include "sdl/layout.h"
#include "sdl/transfer_buffer.h"

#include <pawl/sdl_gpu.h>

#define ZEROS_SIZE MIB

struct backend_instance {
    const pawl_allocator *heap;
    SDL_GPUDevice *handle;
    bool owns;          /* the device, and a share in SDL's video */
    bool is_vulkan_1_0; /* the program made it with SDL's defaults, and so without robust access */
    struct gpu_info gpu;
};

/* What the CPU writes to a MEMORY_READBACK buffer once a submission is complete. */
struct deferred_copy {
    char *to;
    size_t size;
    struct transfer_block block; /* the source, if it has a handle */
    const char *bytes;           /* else this, if it is set */
    uint32_t word;               /* else this is repeated */
};

/* What one submission holds until it completes. */
struct flight {
    SDL_GPUFence *fence;
    VEC(struct transfer_block) blocks;
    VEC(struct deferred_copy) deferred_copies;
};

/* A texture that one pass or copy borrows, where SDL cannot use the real one. */
struct temporary {
    SDL_GPUTexture *handle;
    SDL_GPUTextureCreateInfo info;
    uint64_t round, serial; /* in which it was last lent */
};

struct backend_device {
    SDL_GPUDevice *handle;
    const pawl_allocator *heap;
    const struct backend_instance *instance;
    struct shader_cache *shader_cache;
    struct jobs *jobs;
    SDL_GPUTextureFormat formats[PAWL_FORMAT_COUNT];
    pawl_texture_usage format_usages[PAWL_FORMAT_COUNT];
    uint32_t shader_copies[PAWL_FORMAT_COUNT]; /* from sdl_find_shader_copies */
    uint64_t submitted, completed;
    uint64_t epoch;           /* rises wherever the program's own SDL commands may have run */
    uint64_t temporary_round; /* rises when all temporaries are free to be lent again */
    uint64_t draw_calls, copy_calls;
    struct flight flights[PAWL_MAX_FRAMES_IN_FLIGHT];
    uint32_t flight_count; /* of those that are used */
    struct allocator allocator;
    struct transfer_page *pages_with_room[2][BLOCK_SIZE_CLASSES]; /* by SDL_GPUTransferBufferUsage, then by size */
    VEC(struct temporary) temporaries;
    SDL_GPUSampler *any_sampler;
    SDL_GPUTexture *any_texture;
    SDL_GPUBuffer *barrier_buffer; /* see compute.c */

    struct own_pipeline kernels[KERNEL_COUNT], unpackers[PAWL_FORMAT_COUNT];

    /* Each is made on first need. */
    struct backend_buffer *zeros;
    struct backend_buffer *scratch; /* for one command's indirect arguments or texels */
    uint64_t scratch_serial;        /* of the last submission that used it */
};

static inline bool sdl_runs_on_cpu(const struct backend_device *d) {
    return d->instance->gpu.adapter.is.kind == PAWL_ADAPTER_SOFTWARE;
}

static inline uint64_t sdl_limit(const struct backend_device *d, pawl_limit limit) {
    return d->instance->gpu.adapter.limits[limit];
}

/* The status for SDL's last error. `what` completes "SDL could not ...". */
COLD pawl_status sdl_fail(struct failure *failure, const char *what);

/* For a function that fails as SDL's do. */
static inline bool sdl_no_memory(void) {
    sdl3.OutOfMemory();
    return false;
}

/* Properties that hold the label under `key`, or none where no tool would see it. */
SDL_PropertiesID sdl_name(const struct backend_device *d, const char *key, const char *label);

/* ---- instance.c ---- */

pawl_status sdl_instance_create(const struct instance_info *info, struct backend_instance **instance,
                                const struct adapter **adapters, uint32_t *count, struct failure *failure);
void sdl_instance_destroy(struct backend_instance *instance);
pawl_status sdl_prepare(const pawl_allocator *heap, SDL_PropertiesID properties, struct failure *failure);

/* ---- submit.c ---- */

pawl_status sdl_submit(struct backend_device *d, const struct submission *submission, struct failure *failure);
pawl_status sdl_wait(struct backend_device *d, uint64_t serial, uint64_t timeout, uint64_t *completed,
                     struct failure *failure);
void sdl_sleep_at_exit(struct backend_device *d, uint64_t serial, uint64_t timeout);
void sdl_flight_end(struct backend_device *d, struct flight *flight);
/* Ends a command buffer of the program's that no work of pawl's will follow. */
void sdl_drop_commands(const pawl_sdl_frame_desc *given);

#endif
