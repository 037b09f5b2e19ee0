/* Where a stage's bindings go among SDL's fixed sets and slots.
 *
 * SDL binds only whole storage buffers, and has no uniform buffers. So every block becomes a storage buffer, which the
 * shader reads word by word within a range (see spirv/sdl/ranges.h). The table of ranges is the stage's one pushed
 * block. A pipeline then serves whatever is bound, and is compiled only once.
 *
 * Vulkan lets a shader take the two halves of a combined sampler apart, so a separate texture and a separate sampler
 * each fill half of one of SDL's slots. */
#ifndef PAWL_SDL_LAYOUT_H
#define PAWL_SDL_LAYOUT_H

#include "portable/sdl.h"

/* The bindings that fill one kind of slot, in order. With no arrays of bindings, each is one element. */
struct slots {
    uint64_t mask;
    uint32_t count;
    uint8_t bindings[STAGE_SAMPLERS];
};

struct slot_counts {
    uint32_t samplers, reads, images, writes, uniforms;
};

struct stage_layout {
    struct slots blocks;             /* the rows of the table */
    struct slots reads, writes;      /* the same blocks, as SDL's two kinds of storage buffer */
    struct slots textures, samplers; /* the halves of the same slots; either may be the shorter */
    struct slots images;
    struct slot_counts counts;
};

/* Lays out a stage that the pipeline has, and rewrites its shader to match. The caller frees the code. */
pawl_status sdl_lay_out(const struct backend_device *d, const struct pipeline_info *info, enum spirv_stage stage,
                        struct stage_layout *layout, struct spirv_code *code, struct failure *failure);

#endif
