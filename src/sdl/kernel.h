/* The back end's own compute shaders. Each has push constants, reads slot (1, 0) and writes slot (1, 1). */
#ifndef PAWL_SDL_KERNEL_H
#define PAWL_SDL_KERNEL_H

#include "backend.h"

#include <SDL3/SDL_gpu.h>

struct replay;

enum kernel {
    KERNEL_GUARD,
    KERNEL_PACK,                              /* a texture into a buffer: three, by enum spirv_scalar */
    KERNEL_PACK_SMALL_SINT = KERNEL_PACK + 3, /* the same from a storage texture, for integers that SDL cannot sample */
    KERNEL_PACK_SMALL_UINT,
    KERNEL_COUNT,
};

/* A kernel's pipeline, or an unpacker (texel_copy.h). It is compiled in the background. */
struct own_pipeline {
    struct job job; /* which leaves the cause of a failure in SDL's error */
    const struct backend_device *device;
    void *handle; /* SDL's compute or graphics pipeline */
};

/* Does nothing to one that has been started. */
void sdl_own_start(const struct backend_device *d, struct own_pipeline *own, void (*compile)(struct job *job));
/* Waits for one that has been started, and gives its handle; or NULL once the replay has stopped. */
void *sdl_own_await(struct replay *r, struct own_pipeline *own);

struct kernel_args {
    SDL_GPUBuffer *from, *to;
    SDL_GPUTexture *texture; /* in place of `from` */
    const void *push;
    uint32_t push_size, groups_x, groups_y;
};

void sdl_expect_kernel(struct backend_device *d, enum kernel kernel);
void sdl_expect_indirect(struct backend_device *d);
/* For a kernel that was expected. No render or compute pass is open. */
void sdl_run_kernel(struct replay *r, enum kernel kernel, const struct kernel_args *args);

/* Each copies indirect arguments to the start of the device's scratch buffer, mending those that the driver would not
 * survive. Those of a pass's draws, which take `size` bytes, end up packed in the order of the draws. */
void sdl_guard_dispatch(struct replay *r, const struct cmd *cmd);
void sdl_guard_draws(struct replay *r, const struct pass *pass, uint64_t size);

#endif
