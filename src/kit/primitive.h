/* A primitive's state: primitive.c makes it, primitive_run.c checks each run, and primitive_dispatch.c records it. */
#ifndef PAWL_KIT_PRIMITIVE_H
#define PAWL_KIT_PRIMITIVE_H

#include "kit/kit.h"

#define WORD UINT64_C(4)

enum { RADIX = 256 }; /* the values of one digit of a sort */

/* The kernels in shaders/. */
enum kernel {
    KERNEL_LIMIT,
    KERNEL_CLEAR,
    KERNEL_REDUCE,
    KERNEL_SCAN,
    KERNEL_HISTOGRAM,
    KERNEL_SORT_COUNT,
    KERNEL_SORT_OFFSETS,
    KERNEL_SORT_SCATTER,
    KERNEL_COUNT,
};

/* How work is cut up. A workgroup of `threads` takes a tile of `items` for each of them at a time. A group is a run of
 * tiles, and there are at most `groups`. */
struct tiling {
    uint32_t threads, items, groups;
    uint32_t lanes; /* of a subgroup; 0 for the kernels that use none */
};

/* The tiles for a count, of which there is at least one. */
struct grid {
    uint32_t groups, tiles_per_group;
};

struct primitive {
    pawl_primitive_desc desc;
    struct tiling tiling;
    uint64_t alignment; /* of storage */
    pawl_pipeline pipelines[KERNEL_COUNT];
    pawl_buffer limit;                     /* the copy of `count_from` */
    pawl_buffer state;                     /* partial results, the statuses of tiles, or a sort's table */
    pawl_buffer spare_total, spare_output; /* for a slot that a run has no use for */
    pawl_buffer keys, values;              /* between the steps of a sort */
    char label[PAWL_MAX_LABEL + 1];
};

extern const pawl_class primitive_class;

static inline bool is_sort(pawl_primitive_kind kind) { return kind >= PAWL_PRIMITIVE_SORT; }

static inline uint32_t tile_size(struct tiling tiling) { return tiling.threads * tiling.items; }

static inline struct grid grid_for(struct tiling tiling, uint32_t count) {
    const uint32_t tiles = divide_up(MAX(count, 1), tile_size(tiling));
    const uint32_t tiles_per_group = divide_up(tiles, tiling.groups);
    return (struct grid){divide_up(tiles, tiles_per_group), tiles_per_group};
}

/* Records a run that has been checked. An error spoils the frame. */
void primitive_dispatch(const struct primitive *p, pawl_pass pass, const pawl_run_desc *run);

#endif
