/* The command stream: what the core records and a back end replays. Everything in it has been checked, nothing in it
 * is empty, and all that it points to lives until its submission completes, but for the stream's own arrays and texts,
 * which last only until submit returns PAWL_OK. */
#ifndef PAWL_STREAM_H
#define PAWL_STREAM_H

#include "format.h"

#include <pawl/copy.h>

/* Each back end defines these as it likes. */
struct backend_buffer;
struct backend_texture;
struct backend_view;
struct backend_sampler;
struct backend_pipeline;
struct backend_bundle;
struct backend_surface;
struct backend_table;

enum access {
    ACCESS_VERTEX = 1 << 0,
    ACCESS_INDEX = 1 << 1,
    ACCESS_INDIRECT = 1 << 2,
    ACCESS_UNIFORM = 1 << 3,
    ACCESS_SAMPLED = 1 << 4,
    ACCESS_STORAGE_READ = 1 << 5,
    ACCESS_STORAGE_WRITE = 1 << 6, /* which may read too */
    ACCESS_COLOR_TARGET = 1 << 7,  /* drawn or resolved into */
    ACCESS_DEPTH_READ = 1 << 8,
    ACCESS_DEPTH_WRITE = 1 << 9,
    ACCESS_COPY_READ = 1 << 10,
    ACCESS_COPY_WRITE = 1 << 11,
    ACCESS_WRITES = ACCESS_STORAGE_WRITE | ACCESS_COLOR_TARGET | ACCESS_DEPTH_WRITE | ACCESS_COPY_WRITE,
};

/* Something that a pass uses. It may be listed more than once. Staging is not listed: only the CPU writes it. */
struct use {
    struct object *object; /* the core's own */
    union {
        struct backend_buffer *buffer;
        struct backend_texture *texture;
    };
    uint16_t access; /* one bit; 0 for what is neither buffer nor texture */
    bool is_texture;
    /* The rest serves the core's zeroing. */
    bool overwrites, discards;
    uint8_t aspects, level, levels;
    uint32_t layer, layers;
};

struct buffer_range {
    struct backend_buffer *buffer;
    uint64_t offset, size;
};

/* Bytes to copy or, with no `from`, a word to repeat. A fill's offset and size are multiples of 4. So are a copy's,
 * except where it ends at the end of its destination, or is the only span. */
struct span {
    struct backend_buffer *to, *from;
    uint64_t to_offset, size;
    union {
        uint64_t from_offset;
        uint32_t word;
    };
};

/* In texels. z and depth count slices in a 3D texture, and layers in the others. In a compressed texture the edges lie
 * on blocks or on the level's edge. In a depth or stencil one the box covers whole layers, unless it is copied to a
 * buffer or the device has PAWL_FEATURE_DEPTH_REGIONS. */
struct box {
    uint32_t level, x, y, z, width, height, depth;
};

/* The offset and pitches are multiples of the block's size, the offset of 4 too for depth and stencil, and of nothing
 * else. The row pitch is below 2 GiB. The buffer may end with the last texel. */
struct placement {
    struct box box;
    uint64_t offset, row_pitch, slice_pitch;
};

/* The destinations do not overlap. */
struct transfer {
    struct backend_buffer *buffer;
    struct backend_texture *texture;
    const struct placement *placements;
    uint32_t count, aspect;
};

/* For a copy, the boxes have one size and do not overlap, and every aspect goes. For a blit, they share no level and
 * layer, and have one size, unless the filter is linear: then each side of the source is the target's or twice that. */
struct texture_pair {
    struct backend_texture *to, *from;
    struct box to_box, from_box;
    pawl_filter filter;
    bool flip_x, flip_y;
};

/* A table's entry. What it lacks is empty. */
struct table_change {
    uint32_t index;
    struct backend_view *view;
    struct backend_sampler *sampler;
    struct buffer_range range;
};

static inline uint32_t index_shift(pawl_index_type type) { return type == PAWL_INDEX_16 ? 1 : 2; }

enum query_kind { QUERY_TIMESTAMP, QUERY_OCCLUSION };

enum cmd_kind {
    /* Render and compute passes. A pipeline starts with nothing bound but indices, and gets all that it uses before
     * its first draw or dispatch; bindings then last until the next pipeline. `index` is binding.first + element. */
    CMD_BIND_PIPELINE, /* pipeline */
    /* index, range. A uniform range is its block's size rounded up to 16, or reaches the end. With `bounds_uniforms`
     * it may be shorter, if an array ends the block. */
    CMD_BIND_BUFFER,
    CMD_BIND_TEXTURE, /* index, texture: a view, a sampler or both, as the binding needs; or table, for one */
    /* Render passes, which start with the whole target as viewport and scissor, and zeros for the other two. */
    CMD_BIND_VERTICES,         /* index, range, which may be empty */
    CMD_BIND_INDICES,          /* index (a pawl_index_type), range: whole indices, or none */
    CMD_SET_VIEWPORT,          /* viewport */
    CMD_SET_SCISSOR,           /* scissor, inside the target and maybe empty */
    CMD_SET_STENCIL_REFERENCE, /* index */
    CMD_SET_BLEND_CONSTANT,    /* blend_constant */
    CMD_DRAW,                  /* draw, whose vertices and instances all lie in their buffers */
    CMD_DRAW_INDEXED,          /* draw_indexed, whose indices and instances do */
    CMD_DRAW_INDIRECT,         /* indirect */
    CMD_DRAW_INDEXED_INDIRECT, /* indirect */
    CMD_BEGIN_OCCLUSION,       /* index */
    CMD_END_OCCLUSION,         /* index */
    CMD_DRAW_BUNDLE,           /* bundle: binds and draws, which find nothing bound and leave nothing bound */
    CMD_DRAW_COUNT,            /* indirect: the count for the indirect draw that comes next, whose `index` is then 1 */
    /* Compute passes. */
    CMD_DISPATCH,          /* dispatch */
    CMD_DISPATCH_INDIRECT, /* indirect */
    /* Only on a device with tables. Their members are listed as uses only when they need zeroing, a layout or order. */
    CMD_UPDATE_TABLE, /* index (of changes), update: once in a submission at most, before any bind of the table */
    CMD_BARRIER,      /* all that comes before is ordered before all that follows */
    /* Copy passes. Each command sees what the ones before it wrote. */
    CMD_COPY_SPANS,      /* spans: none writes what another reads or writes; one within a buffer comes alone */
    CMD_COPY_TO_TEXTURE, /* transfer */
    CMD_COPY_TO_BUFFER,  /* transfer */
    CMD_COPY_TEXTURE,    /* pair */
    CMD_BLIT,            /* pair */
    CMD_RESOLVE_QUERIES, /* index (a query_kind), range: the submission's first, as a uint64_t each, at offset 0 */
    /* Anywhere. Groups balance within a pass, and those in PASS_MARKERS within the submission. */
    CMD_PUSH_GROUP, /* text */
    CMD_POP_GROUP,
    CMD_MARK,      /* text */
    CMD_TIMESTAMP, /* index: the query. Not in a render pass */
};

struct cmd {
    enum cmd_kind kind;
    uint32_t index;
    union {
        struct backend_pipeline *pipeline;
        struct buffer_range range;
        struct {
            struct backend_view *view;
            struct backend_sampler *sampler;
        } texture;
        struct backend_table *table;
        struct {
            struct backend_table *table;
            const struct table_change *changes;
        } update;
        pawl_viewport viewport;
        pawl_rect scissor;
        float blend_constant[4];
        pawl_draw_args draw;
        pawl_draw_indexed_args draw_indexed;
        struct {
            struct backend_buffer *buffer;
            uint64_t offset;
            uint32_t draws;
        } indirect;
        struct {
            const struct cmd *cmds; /* these last as long as the bundle */
            size_t count;
            /* NULL at first: what the back end makes of them, for bundle_destroy. Where `kept` itself is NULL, they are
             * a part of the pass, which may have any of a render pass's commands and is replayed only once. */
            struct backend_bundle **kept;
        } bundle;
        uint32_t dispatch[3];
        struct {
            const struct span *items;
            size_t count;
        } spans;
        const struct transfer *transfer;
        const struct texture_pair *pair;
        const char *text;
    };
};

/* Views of one level, with all aspects and the pass's layers. The layer of a 2D view of a 3D texture is a slice. */
struct color_target {
    struct backend_view *view, *resolve; /* no view: an empty slot */
    pawl_load load;
    pawl_store store;
    union {
        float floats[4];
        int32_t ints[4];
        uint32_t uints[4];
    } clear; /* by the format's scalar */
};

struct targets {
    pawl_pass_layout layout;
    uint32_t width, height;
    uint32_t color_count; /* up to the last slot that is not empty */
    struct color_target colors[PAWL_MAX_COLOR_TARGETS];
    uint32_t more_layers; /* after the first; with multiview, one for each further view */
    struct backend_view *depth_view, *depth_resolve;
    /* Without its handles. An aspect that is read-only comes with KEEP, and one that the format lacks is as the other.
     * `read_only` is set if both are. */
    pawl_depth_target depth;
};

static inline uint32_t read_only_aspects(const struct targets *t) {
    return (t->depth.depth_read_only ? ASPECT_DEPTH : 0U) | (t->depth.stencil_read_only ? ASPECT_STENCIL : 0U);
}

enum pass_kind { PASS_MARKERS, PASS_RENDER, PASS_COMPUTE, PASS_COPY };

enum { NO_TIMESTAMP = -1 };

/* The program's own commands. The back end calls `run` with its command buffer, or what else its front passes on. */
struct raw_commands {
    void (*run)(const struct raw_commands *raw, void *context);
};

struct pass {
    enum pass_kind kind;
    int32_t timestamp, end_timestamp; /* the queries to write as the pass starts and ends; it may have either alone */
    const char *label;                /* or NULL */
    const struct targets *targets;
    const struct raw_commands *raw; /* in a copy pass with no commands, whose uses may be read or written in any way */
    const struct cmd *cmds;
    const struct use *uses;
    size_t cmd_count, use_count;
};

/* To be shown after the last pass, which lists the texture as read by a copy. A present that fails does not fail the
 * submission: the next acquire deals with it. */
struct present {
    struct backend_surface *surface;
    struct backend_texture *texture; /* the image that was acquired, or the stand-in to be copied to the window */
};

/* What the back end's front has added to a frame. Submit takes it over, even if it fails. */
struct frame_extra {
    const struct frame_extra *next; /* the one added before */
    const void *data;
    void (*drop)(const void *data); /* optional: the frame has ended without reaching submit */
    bool stays_whole;               /* the submission must not be split: see device_caps */
};

/* Each pass sees all that was written before it, in this submission or an earlier one. */
struct submission {
    uint64_t serial; /* 1 for a device's first, and one more each time */
    const struct pass *passes;
    size_t pass_count;
    uint32_t query_counts[2]; /* by query_kind; each query below the count is written once */
    const struct frame_extra *extras;
    const struct present *presents;
    uint32_t present_count; /* at most PAWL_MAX_FRAME_SURFACES, each of another surface */
};

#endif
