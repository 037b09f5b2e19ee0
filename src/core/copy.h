/* Recording copies. The record_* functions take checked arguments, and a frame with a copy pass open. */
#ifndef PAWL_CORE_COPY_H
#define PAWL_CORE_COPY_H

#include "core/frame.h"

#include <string.h>

enum { COPIER_BYTES = 16 * 1024 }; /* below which memcpy is best */

static inline void copy_bytes(struct device *d, void *to, const void *from, size_t size) {
    if (size >= COPIER_BYTES) copier_bytes(d->copier, to, from, size);
    else if (size) memcpy(to, from, size);
}

/* ---- batch.c: copies that follow each other become one command ---- */

pawl_status close_spans(const char *call, struct frame *f);
pawl_status close_placements(const char *call, struct frame *f);

static inline pawl_status close_batch(const char *call, struct frame *f) {
    if (f->memory.spans.count) return close_spans(call, f);
    return f->memory.placements.count ? close_placements(call, f) : PAWL_OK;
}

/* The caller fills in where the bytes come from. `from` is NULL for a fill, and for a source in staging. */
pawl_status add_span(const char *call, struct frame *f, struct buffer *to, uint64_t offset, uint64_t size,
                     struct buffer *from, struct span **span);
/* Of a copy into a texture. */
pawl_status add_placement(const char *call, struct frame *f, const struct transfer *transfer,
                          const struct placement *placement);
bool boxes_overlap(const struct box *a, const struct box *b);

/* ---- copy_buffer.c ---- */

/* `*ticket` is set when it is a ticket's buffer, whose written ranges the caller must note. */
pawl_status find_destination(const char *call, struct frame *f, pawl_buffer buffer, struct buffer **b,
                             struct ticket **ticket);
pawl_status find_source(const char *call, struct frame *f, pawl_buffer buffer, struct buffer **b);
pawl_status note_mappable(const char *call, struct frame *f, struct buffer *b);
pawl_status use_in_copy(const char *call, struct frame *f, struct buffer *b, uint32_t access, bool overwrites);
pawl_status record_write(const char *call, struct frame *f, struct buffer *to, uint64_t offset, const void *data,
                         uint64_t size);
pawl_status record_fill(const char *call, struct frame *f, struct buffer *to, uint64_t offset, uint64_t size,
                        uint32_t word);
pawl_status record_copy(const char *call, struct frame *f, struct buffer *to, uint64_t to_offset, struct buffer *from,
                        uint64_t from_offset, uint64_t size);

/* ---- region.c ---- */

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

/* ---- copy_texture.c ---- */

/* Makes room in the frame's upload staging for a region that is not empty, and records the copy from there. */
pawl_status stage_upload(const char *call, struct frame *f, const struct region *to, struct row_copy *first_slice);
/* The rows of slice `z`, from where they lie in the caller's memory. */
static inline struct row_copy slice_rows(struct row_copy first, uint32_t z, const char *from, uint64_t from_pitch) {
    return (struct row_copy){(char *)first.to + z * first.rows * first.to_pitch,
                             from,
                             first.row_size,
                             first.rows,
                             first.to_pitch,
                             (size_t)from_pitch};
}
pawl_status record_texture_write(const char *call, struct frame *f, const struct region *to, const char *data,
                                 uint64_t row_pitch, uint64_t slice_pitch);
/* `at` has the offset and pitches. `from` is staging, or a buffer that the pass already lists. */
pawl_status record_upload(const char *call, struct frame *f, const struct region *to, struct backend_buffer *from,
                          struct placement at);
pawl_status record_download(const char *call, struct frame *f, struct buffer *to, struct placement at,
                            const struct region *from);

/* A copy or blit. `pair` has the filter and the flips. */
pawl_status record_pair(const char *call, struct frame *f, enum cmd_kind kind, const struct region *to,
                        const struct region *from, struct texture_pair pair);

/* ---- relay.c ---- */

static inline bool is_relayed(const struct buffer *b) { return b->mirrored && b->usage == PAWL_BUFFER_MAP_WRITE; }
/* From the buffer's `host` memory to the frame's upload staging. */
pawl_status relay_rows(const char *call, struct frame *f, struct buffer *from, struct row_copy rows);
pawl_status relay_texels(const char *call, struct frame *f, const struct region *to, struct buffer *from,
                         struct placement at);
void fill_relays(struct frame *f);

/* ---- blit.c ---- */

/* For a texture that is not 3D: whether any of its levels would be drawn. */
bool draws_mipmaps(const struct texture *t);
pawl_status check_mipmaps(const char *call, struct frame *f, const struct texture *t);
pawl_status record_mipmaps(const char *call, struct frame *f, struct texture *t);

/* ---- blit_draw.c ---- */

/* Whether each side is kept or halved. A linear filter's weights are then 0, 1/2 and 1, which every GPU has exactly. */
bool at_most_halves(const struct box *to, const struct box *from);
/* `how` has the filter and the flips. */
pawl_status record_drawn_blit(const char *call, struct frame *f, const struct region *to, const struct region *from,
                              struct texture_pair how);

#endif
