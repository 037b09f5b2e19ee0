/* Boxes of texels, and how they lie in memory. */
#ifndef PAWL_CORE_REGION_H
#define PAWL_CORE_REGION_H

#include "core/record/frame.h"
#include "core/resource/texture.h"

struct region {
    struct texture *texture;
    struct box box; /* counted within the root */
    uint32_t aspect;
    uint32_t rows;     /* of texels or blocks, in one slice */
    uint64_t row_size; /* in bytes; 0 where the format has no layout in memory */
};

/* `box` is counted within `t`. */
struct region make_region(struct texture *t, struct box box, uint32_t aspect);
static inline bool is_empty(const struct region *region) { return !region->box.width || !region->box.height; }
static inline uint64_t packed_size(const struct region *region) {
    return region->row_size * region->rows * region->box.depth;
}

static inline struct placement packed_at(uint64_t offset, const struct region *region) {
    return (struct placement){
        .offset = offset, .row_pitch = region->row_size, .slice_pitch = region->row_size * region->rows};
}

pawl_status check_has_contents(const char *call, struct frame *f, const struct texture *t);
pawl_status find_region(const char *call, struct frame *f, const pawl_region *given, struct region *region);
/* Whether the device can copy the texture's format to and from memory. */
pawl_status check_memory_access(const char *call, struct frame *f, const struct texture *t);
/* The same, for a copy to or from memory. */
pawl_status find_memory_region(const char *call, struct frame *f, const pawl_region *given, struct region *region);
/* Fills in pitches of 0, and gives the bytes from the first texel to the end of the last. */
pawl_status check_pitches(const char *call, struct frame *f, const struct region *region, uint64_t *row_pitch,
                          uint64_t *slice_pitch, uint64_t *extent);
/* A write overwrites only if the region is whole layers. */
pawl_status use_region(const char *call, struct frame *f, const struct region *region, uint32_t aspects,
                       uint32_t access);

/* Refuses part of a depth or stencil layer where the device cannot copy that. use_region does so for what is written.
 */
pawl_status check_depth_region(const char *call, struct frame *f, const struct region *region);

#endif
