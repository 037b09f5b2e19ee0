/* A frame is a list of passes over one array of commands and one of uses. Every recording function checks, then
 * reserves, then changes state, so that a refusal leaves nothing half done. */
#ifndef PAWL_CORE_FRAME_H
#define PAWL_CORE_FRAME_H

#include "core/base/spoil.h"
#include "core/pipeline/pipeline.h"
#include "core/resource/buffer.h"
#include "core/resource/sampler.h"
#include "core/timeline/staging.h"
#include "util/sort.h"

/* What a call may be recorded into. */
enum { IN_RENDER = 1 << 0, IN_COMPUTE = 1 << 1, IN_COPY = 1 << 2, IN_BUNDLE = 1 << 3 };
enum { IN_DRAWS = IN_RENDER | IN_BUNDLE, IN_SHADERS = IN_DRAWS | IN_COMPUTE, IN_ANY = IN_SHADERS | IN_COPY };

enum { UNSETTLED = UINT16_MAX };

/* A buffer or uniforms that last until the pass ends. They meet a pipeline's element when a draw needs them. */
struct slot {
    uint32_t number;
    uint16_t element;      /* of the current pipeline, which its uniforms are known to fit; or UNSETTLED */
    uint16_t changes;      /* to its uniforms, since they last stayed the same */
    struct buffer *buffer; /* NULL for uniforms */
    struct buffer_range range;
    struct kept_uniforms *kept; /* once its uniforms have been short: all that follow, whose range has a size of 0 */
};

/* What the back end has been sent for one element of the current pipeline. */
struct bound {
    struct object *object; /* a buffer or texture; NULL for uniforms or a sampler */
    struct sampler *sampler;
    uint64_t offset, size;
};

/* Part of a resource that is used in one way: bytes of a buffer, or layers in some levels of a texture. */
struct claim {
    const struct object *object; /* a buffer or a root texture */
    uint64_t begin, end;
    uint32_t levels; /* a mask, whose upper half is for stencil */
    uint32_t access;
};

/* Vertices that were staged among other bytes. */
struct shared_vertices {
    struct buffer_range range;
    const void *copy;
};

struct recorded_pass {
    struct pass pass; /* whose arrays are set at submit, since until then they may move */
    size_t first_cmd, first_use;
    bool counts;        /* the program began it, so it is timed */
    bool continues;     /* the last one that counts, after a blit was drawn */
    bool only_discards; /* from pawl_discard_contents: it is for zeroing, and no back end sees it */
};

struct pending_span {
    struct span span;
    uint64_t key; /* of its first byte, among those of all buffers */
};

/* A range of a ticket's buffer that the frame writes. */
struct slot_write {
    const struct ticket *ticket;
    uint64_t begin, end;
};

/* A copy into a buffer over the caller's memory, which the back end could not import. */
struct host_write {
    struct buffer *buffer;
    uint64_t offset, size;
};

/* Memory that the next frame in the same slot takes over. */
struct frame_memory {
    VEC(struct cmd) cmds;
    VEC(struct use) uses;
    uint64_t *listed;     /* a cache of what the open pass has among its uses; see uses.h */
    uint32_t listed_mask; /* its length less one */
    uint64_t stamp;       /* of the open pass, in its entries */
    VEC(struct slot) slots;
    VEC(struct recorded_pass) passes;
    VEC(struct claim) claims; /* of the open render pass: first its targets', then those on storage resources */
    VEC(struct pending_span) spans;
    VEC(struct placement) placements;
    VEC(struct buffer *) mappables;
    VEC(struct row_copy) host_reads; /* into its staging, at submit */
    VEC(struct ticket *) tickets;    /* each held */
    VEC(struct slot_write) slot_writes;
    VEC(struct host_write) host_writes;
    VEC(struct pass) gathered; /* all the passes of a submission that starts with this frame */
    struct arena arena;
    /* Room to work in. */
    VEC(struct keyed) order;
    VEC(struct row_copy) rows;
};

struct frame {
    struct frame_head head;

    /* The open pass, as every bind and draw needs it. */
    uint32_t takes;    /* an IN_* bit, or 0 between passes */
    uint32_t pending;  /* enum pending */
    uint64_t missing;  /* elements that the next draw must settle or refuse */
    uint64_t sent;     /* elements whose `bound` is what the back end has */
    uint64_t textures; /* those of them that are textures or samplers */
    struct pipeline *pipeline;
    struct staging stream;
    uint64_t index_count;
    /* A draw that ends within both is known to fit the vertex buffers. 0 until one has been checked. */
    uint64_t vertices_fit, instances_fit;
    uint32_t sent_vertices; /* as `sent`, for `vertices` */
    uint32_t sharing;       /* the `shared_vertices` that may still be bound */
    struct buffer_range vertices[PAWL_MAX_VERTEX_BUFFERS];
    struct buffer_range indices; /* with no buffer until some are bound */
    pawl_index_type index_type;
    pawl_rect scissor;
    pawl_viewport viewport;
    float blend_constant[4];
    uint32_t stencil_reference;

    struct buffer_range staged_indices; /* the latest */
    uint32_t top_staged_index;
    /* Draws with this pipeline and base vertex stay among their vertices, until more bytes are staged. */
    int32_t confined_base;
    const struct pipeline *confined;

    uint64_t pass_id;
    uint64_t thread;  /* on a shared device, the one that has a pass open or is in the middle of a call; else 0 */
    size_t held_uses; /* how many of the first it holds */
    const char *pass_label;
    struct targets *targets;
    size_t target_claims;
    uint32_t compares_on_clear; /* bits for the depth tests that drew before any draw wrote depth */
    uint8_t written_aspects;    /* of the depth target */
    bool depth_written, writes_storage, querying;
    bool zero_is_meant; /* as the depth target's clear value */
    uint32_t groups, groups_outside_pass;
    uint32_t open_query;
    /* Only in a part: its parent's pass, and the command that stands for it there. */
    size_t parent_pass, parent_cmd;
    bool is_joined; /* its uses are among its parent's */

    /* The copies that are being gathered into one command. */
    bool batch_sealed;
    struct transfer transfer;

    void *user;
    uint32_t pass_count, occlusion_count;
    uint32_t group_count; /* of those that can be timed */
    const struct group_border *last_border, *open_group;
    struct staging upload;
    /* Only in a FRAME_UPLOAD: */
    uint64_t contents_size;
    uint64_t upload_serial; /* that the rest of its commands follow, or 0 */
    bool is_for_upload_queue;

    struct frame *next;       /* among its device's uploads, or in a submission */
    struct surface *surfaces; /* a list of those that it has acquired from */
    const struct frame_extra *extras;
    bool lost_a_surface, stays_whole, has_run_shaders;

    /* From here on, nothing is zeroed for a new frame. */
    struct frame_memory memory;
    uint64_t batch_reads[32], batch_writes[32]; /* a bit for each buffer, which others may share */
    struct bound bound[MAX_ELEMENTS];
    struct shared_vertices shared_vertices[PAWL_MAX_VERTEX_BUFFERS];
    char last_uniforms[8][512]; /* of the first slots, at times: see slots.c */
};

static inline const char *pass_name(const struct frame *f) { return label_or_none(f->pass_label); }

/* For sort_keyed. NULL when the heap has no room. */
static inline struct keyed *room_to_sort(struct frame *f, size_t count) {
    return vec_reserve(heap_of(f), &f->memory.order, 2 * count + 1) ? f->memory.order.items : NULL;
}

/* It has no handle. Releasing it discards it. */
pawl_status frame_create(const char *call, struct device *d, enum frame_role role, struct frame **f);
/* The class's finish: it drops whatever a submit has not taken over. */
void finish_frame(struct object *object);
/* The class's hold_uses. */
void hold_uses(struct object *object);
/* An open frame or part; PAWL_OK unless it is spoiled. */
pawl_status find_any_frame(const char *call, pawl_frame frame, struct frame **f);
/* Refuses a frame that another thread is in. */
pawl_status check_thread(const char *call, struct frame *f);
/* Both of those. */
pawl_status find_frame(const char *call, pawl_frame frame, struct frame **f);
/* The same, with no pass open. */
pawl_status find_idle_frame(const char *call, pawl_frame frame, struct frame **f);
void frames_free_kept(struct device *d);

COLD pawl_status grow_cmds(const char *call, struct frame *f);
/* NULL when the heap has no room. */
void *keep_in_frame(struct frame *f, const void *bytes, size_t size);
pawl_status keep_text(const char *call, struct frame *f, const char *text, const char **kept);

#endif
