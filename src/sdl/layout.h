/* Where a stage's bindings go among SDL's fixed sets and slots.
 *
 * SDL has no uniform buffers and no ranges, only small pushed blocks and whole storage buffers. Whatever is neither is
 * a window (see spirv/window.h) on a storage buffer, with the table of windows as the stage's last pushed block.
 *
 * A push costs more than a draw. So a block that changes with every draw, and that only the vertex shader reads, may
 * instead be a window whose start is the draw's first instance.
 *
 * Vulkan lets a shader take the two halves of a combined sampler apart, so a separate texture and a separate sampler
 * each fill half of one of SDL's slots. */
#ifndef PAWL_SDL_LAYOUT_H
#define PAWL_SDL_LAYOUT_H

#include "sdl/device.h"

enum { STAGE_SAMPLERS = 16, STAGE_IMAGES = 8, STAGE_BUFFERS = 8, STAGE_PUSHES = 4, PUSH_BYTES = 4096 };
enum { MAX_ELEMENTS = 64 };

/* The pipeline's elements that fill one kind of slot, in order. */
struct slots {
    uint64_t mask;
    uint32_t count;
    uint8_t elements[STAGE_SAMPLERS];
};

/* The elements that are to be windows. */
struct windowing {
    uint64_t by_table, by_instance; /* the second has one at most */
};

struct stage_layout {
    uint64_t by_instance;
    struct slots pushes, windows, reads;
    struct slots textures, samplers; /* the halves of the same slots; either may be the shorter */
    struct slots writes, images;     /* only in compute */
};

static inline uint32_t sampler_slots(const struct stage_layout *layout) {
    return MAX(layout->textures.count, layout->samplers.count);
}
static inline uint32_t push_slots(const struct stage_layout *layout) {
    return layout->pushes.count + (layout->windows.count != 0);
}

/* Refuses a pipeline for which some layout would not fit. */
pawl_status sdl_layout_check(const struct pipeline_info *info, struct failure *failure);
/* The buffers in `windowed` become windows, and so do the uniform blocks that cannot be pushed. */
void sdl_layout_plan(const struct pipeline_info *info, enum spirv_stage stage, struct windowing windowed,
                     struct stage_layout *layout);

/* All that decides what becomes of a module. Two compare by their bytes. */
struct rewrite {
    struct spirv_move moves[MAX_ELEMENTS];
    struct {
        uint32_t element, writes, instance_words;
    } windows[STAGE_SAMPLERS];
    uint64_t read_only; /* a bit for each move */
    uint32_t move_count, window_count, table_set, table_binding;
    uint32_t samplers, reads, pushes; /* SDL's slots */
    uint32_t dropped_outputs, point_size, has_blocks;
};

void sdl_plan_rewrite(const struct pipeline_info *info, enum spirv_stage stage, const struct stage_layout *layout,
                      struct rewrite *rewrite);
pawl_status sdl_rewrite(const struct backend_device *d, const struct stage *given, const struct rewrite *rewrite,
                        struct spirv_code *code, struct failure *failure);

#endif
