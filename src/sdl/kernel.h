/* The back end's own compute shaders. Each has push constants, reads slot (1, 0) and writes slot (1, 1). */
#ifndef PAWL_SDL_KERNEL_H
#define PAWL_SDL_KERNEL_H

#include "sdl/layout.h"

struct replay;

enum kernel {
    KERNEL_GUARD,
    KERNEL_PACK,                              /* a texture into a buffer: three, by enum spirv_scalar */
    KERNEL_PACK_SMALL_SINT = KERNEL_PACK + 3, /* the same from a storage texture, for integers that SDL cannot sample */
    KERNEL_PACK_SMALL_UINT,
    KERNEL_COUNT,
};

struct kernel_args {
    SDL_GPUBuffer *from, *to;
    SDL_GPUTexture *texture; /* in place of `from` */
    const void *push;
    uint32_t push_size, groups_x, groups_y;
};

/* Compiles the kernel on its first use. No render or compute pass is open. */
void sdl_run_kernel(struct replay *r, enum kernel kernel, const struct kernel_args *args);

#endif
