/* The instance and the device. SDL chooses the GPU as it makes its device, so the instance has that already. */
#ifndef PAWL_SDL_DEVICE_H
#define PAWL_SDL_DEVICE_H

#include "sdl/allocator.h"
#include "sdl/convert.h"
#include "sdl/host.h"
#include "sdl/spares.h"
#include "sdl/survey.h"

#include <pawl/sdl_gpu.h>
#include <stdatomic.h>

#define ZEROS_SIZE MIB

struct backend_instance {
    const pawl_allocator *heap;
    pawl_fast_paths fast_paths;
    SDL_GPUDevice *handle;
    bool owns;     /* the device, and a share in SDL's video */
    bool is_plain; /* the program made it with SDL's defaults: Vulkan 1.0, without robust access */
    struct findings found;
};

/* Bytes that the CPU copies, or with no `from` fills, once a submission is complete. */
struct late_copy {
    char *to;
    const char *from;
    size_t size;
    uint32_t word;
};

/* What one submission holds until it completes. */
struct flight {
    SDL_GPUFence *fence;
    VEC(struct host_block) blocks;
    VEC(struct late_copy) late_copies;
};

/* A texture that a pass or a copy borrows, to get around something that SDL cannot do in place. */
struct temporary {
    SDL_GPUTexture *handle;
    SDL_GPUTextureCreateInfo info;
    uint64_t step, serial; /* in which it was last lent */
};

struct backend_device {
    SDL_GPUDevice *handle;
    const pawl_allocator *heap;
    const struct backend_instance *instance;
    struct shader_cache *shader_cache;
    SDL_GPUTextureFormat formats[PAWL_FORMAT_COUNT];
    pawl_texture_usage format_usages[PAWL_FORMAT_COUNT];
    uint64_t submitted, completed;
    uint64_t epoch; /* moves on wherever the program's own SDL commands may have run */
    uint64_t step;  /* moves on when temporaries are free again */
    uint64_t part;  /* moves on with each part of a render pass: see render.c */
    uint64_t draw_calls, copy_calls;
    struct flight flights[PAWL_MAX_FRAMES_IN_FLIGHT];
    struct allocator allocator;
    struct host_pages pages;
    VEC(struct temporary) temporaries;
    bool keeps_spares, has_lane;
    struct spares spares;
    struct compiled_shader *_Atomic shaders[2][8]; /* by stage, then by length */

    /* Each is made on first need. */
    struct host_block zeros;
    SDL_GPUSampler *any_sampler;
    SDL_GPUTexture *any_texture;
    SDL_GPUBuffer *relay;             /* see compute.c */
    struct backend_buffer *arguments; /* of indirect commands, made safe */
    struct kernel *guard;
    struct backend_buffer *lane; /* see transfer.c */
    uint64_t lane_serial;        /* of the last submission that used it */
};

static inline bool sdl_runs_on_cpu(const struct backend_device *d) {
    return d->instance->found.adapter.is.kind == PAWL_ADAPTER_SOFTWARE;
}

static inline uint64_t sdl_limit(const struct backend_device *d, pawl_limit limit) {
    return d->instance->found.adapter.limits[limit];
}

/* The status for SDL's last error. `what` completes "SDL could not ...". */
COLD pawl_status sdl_fail(struct failure *failure, const char *what);
COLD pawl_status sdl_out_of_memory(struct failure *failure);

/* For a function that fails as SDL's do. */
static inline bool sdl_no_memory(void) {
    SDL_OutOfMemory();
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
void sdl_flight_end(struct backend_device *d, struct flight *flight);
/* Ends a command buffer of the program's that no work of pawl's will follow. */
void sdl_drop_commands(const pawl_sdl_frame_desc *given);

#endif
