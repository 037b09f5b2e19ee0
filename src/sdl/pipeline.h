/* Pipelines. Which buffers are windows depends on what is bound, so a pipeline has variants: the usual one is compiled
 * when it is made, and each of the others at the first submit that needs it. */
#ifndef PAWL_SDL_PIPELINE_H
#define PAWL_SDL_PIPELINE_H

#include "sdl/layout.h"

#define BLANK_FORMAT SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM /* of the target that fills an empty slot */

enum { NO_SLOT = UINT8_MAX };

struct variant {
    struct variant *next;
    struct windowing windowed;
    SDL_GPUGraphicsPipeline *graphics;
    SDL_GPUComputePipeline *compute;
    struct stage_layout stages[2]; /* vertex and fragment, or compute alone */
};

struct backend_pipeline {
    const struct pipeline_info *info;
    uint64_t uniforms, storage; /* masks of elements */
    uint64_t always_windowed;
    bool blends;
    bool pushes_all;                               /* in every variant, uniforms that the CPU gave are pushed */
    uint8_t vertex_slots[PAWL_MAX_VERTEX_BUFFERS]; /* SDL allows no gaps. NO_SLOT for a buffer that is not read */
    uint8_t fragment_slots[MAX_ELEMENTS]; /* of combined samplers that no other stage has, and otherwise NO_SLOT */
    struct variant *variants;

    uint64_t can_go_by_instance; /* elements */
    /* How the render pass that is being replayed uses those. */
    struct {
        uint64_t step;                 /* the device's */
        struct backend_pipeline *next; /* in that pass */
        uint64_t by_instance; /* the element that goes so, if any; until that is decided, the one that was bound last */
        uint32_t repeats;     /* binds of the same element as the one before */
        bool has_instances;   /* some draw has several, or may have */
    } in_pass;
};

pawl_status sdl_pipeline_create(struct backend_device *d, const struct pipeline_info *info,
                                struct backend_pipeline **pipeline, struct failure *failure);
void sdl_pipeline_destroy(struct backend_device *d, struct backend_pipeline *p);
/* Finds or compiles one with those windows. */
pawl_status sdl_pipeline_variant(struct backend_device *d, struct backend_pipeline *p, struct windowing windowed,
                                 const struct variant **variant, struct failure *failure);

/* graphics.c. NULL leaves the cause in SDL's error. */
SDL_GPUGraphicsPipeline *sdl_graphics_create(const struct backend_device *d, const struct backend_pipeline *p,
                                             SDL_GPUShader *vertex, SDL_GPUShader *fragment);

#endif
