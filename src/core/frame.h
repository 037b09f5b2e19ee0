/* Recording. A frame is a list of passes over one array of commands and one of uses. Every recording function checks,
 * then reserves, then changes state, so that a refusal leaves nothing half done. */
#ifndef PAWL_CORE_FRAME_H
#define PAWL_CORE_FRAME_H

#include "core/pipeline.h"

#include <pawl/frame.h>

enum frame_role {
    FRAME_PUBLIC,
    FRAME_BUNDLE,   /* has one pass and is never submitted; its handle is known only to the core */
    FRAME_INTERNAL, /* the core's own work, which no error spoils */
};

/* What a call may be recorded into. */
enum { IN_RENDER = 1 << 0, IN_COMPUTE = 1 << 1, IN_COPY = 1 << 2, IN_BUNDLE = 1 << 3 };
enum { IN_DRAWS = IN_RENDER | IN_BUNDLE, IN_SHADERS = IN_DRAWS | IN_COMPUTE, IN_ANY = IN_SHADERS | IN_COPY };

/* A buffer or uniforms that last until the pass ends. They meet a pipeline's element when a draw needs them. */
struct slot {
    uint32_t number;
    uint32_t element;      /* of the current pipeline, where `settled_size` is set */
    uint64_t settled_size; /* uniforms of this size are known to fit that element; else 0 */
    struct buffer *buffer; /* NULL for uniforms */
    struct buffer_range range;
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
    uint32_t levels; /* a mask */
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
    bool counts;    /* the program began it, so it is timed */
    bool continues; /* the last one that counts, after a blit was drawn */
};

/* A pass in a submission that is being put together. */
struct scheduled {
    const struct frame *frame;
    size_t pass;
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

/* Memory that the next frame in the same slot takes over. */
struct frame_memory {
    VEC(struct cmd) cmds;
    VEC(struct use) uses;
    VEC(struct slot) slots;
    VEC(struct recorded_pass) passes;
    VEC(struct claim) claims; /* of the open render pass: first its targets', then those on storage resources */
    VEC(struct pending_span) spans;
    VEC(struct placement) placements;
    VEC(struct buffer *) mappables;
    VEC(struct row_copy) relays;  /* into its staging, at submit */
    VEC(struct ticket *) tickets; /* each held */
    VEC(struct slot_write) slot_writes;
    struct arena arena;
};

struct frame {
    struct object object;

    /* The open pass, as every bind and draw needs it. */
    uint32_t takes;   /* an IN_* bit, or 0 between passes */
    uint32_t pending; /* enum pending */
    uint64_t missing; /* elements that the next draw must settle or refuse */
    uint64_t sent;    /* elements whose `bound` is what the back end has */
    uint64_t stamp;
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

    struct buffer_range staged_indices; /* the latest */
    uint32_t top_staged_index;
    /* Draws with this pipeline and base vertex stay among their vertices, until more bytes are staged. */
    int32_t confined_base;
    const struct pipeline *confined;

    uint64_t pass_id;
    const char *pass_label;
    struct targets *targets;
    size_t target_claims;
    uint32_t compares_on_clear; /* bits for the depth tests that drew before any draw wrote depth */
    bool depth_written, writes_depth_target, writes_storage, querying;
    bool zero_is_meant; /* as the depth target's clear value */
    uint32_t groups, groups_outside_pass;

    /* The copies that are being gathered into one command. */
    uint64_t batch_start; /* on the device's clock */
    bool batch_sealed;
    struct transfer transfer;

    enum frame_role role;
    pawl_status status;
    struct error *error; /* that spoiled it */
    bool loss_unreported;
    void *user;
    uint32_t pass_count, occlusion_count;
    struct staging upload;
    struct surface *surfaces; /* a list of those that it has acquired from */
    const struct frame_extra *extras;
    bool lost_a_surface, stays_whole, has_run_shaders;

    /* From here on, nothing is zeroed for a new frame. */
    struct frame_memory memory;
    struct bound bound[MAX_ELEMENTS];
    struct shared_vertices shared_vertices[PAWL_MAX_VERTEX_BUFFERS];
};

struct bundle {
    struct object object;
    struct backend_bundle *native; /* or NULL */
    pawl_pass_layout layout;
    struct cmd *cmds;
    struct use *uses; /* each held */
    struct claim *claims;
    size_t cmd_count, use_count, claim_count;
    struct chunk *chunks;
    uint32_t compares_on_clear;
    bool depth_written, writes_depth_target, writes_storage;
};

static inline struct device *device_of(const struct frame *f) { return f->object.device; }
static inline const pawl_allocator *heap_of(const struct frame *f) { return &f->object.device->heap; }
static inline const char *pass_name(const struct frame *f) { return label_or_none(f->pass_label); }

/* ---- frame.c ---- */

/* It has no handle. Releasing it discards it. */
pawl_status frame_create(const char *call, struct device *d, enum frame_role role, struct frame **f);
pawl_frame frame_begin(const char *call, pawl_device device);
/* An open frame; PAWL_OK unless it is spoiled. */
pawl_status find_frame(const char *call, pawl_frame frame, struct frame **f);
/* The same, with no pass open. */
pawl_status find_idle_frame(const char *call, pawl_frame frame, struct frame **f);
/* Ends a frame's handle, and those of its passes. */
void frame_end(struct frame *f);
/* Does nothing to a frame that is internal, or spoiled already. */
void frame_spoil(struct frame *f, struct error *error);
/* PAWL_OK, or the status that spoiled the frame, whose error becomes the thread's latest again. */
pawl_status frame_verdict(struct frame *f);
/* For a thread that has just been refused the device of this frame or pass. Other ids are passed over. */
void spoil_from_outside(const char *call, uint64_t id);
/* The open frame that an id of a frame or pass is or was part of, or NULL. */
struct frame *frame_around(const struct device *d, uint64_t id);
void frames_spoil_all(struct device *d);
/* For the call that ends a frame: its status needs an error, and a loss spoils open frames without one. */
void frame_report_loss(const char *call, const struct frame *f);
void frames_spoil_users(const char *call, const struct buffer *b);
void frames_free_kept(struct device *d);

/* Hot paths fill in their entries where they lie. A struct that is built on the stack and then copied has to wait for
 * every earlier store, and those to staging are slow. The arrays have often left the cache since the last frame. */
static ALWAYS_INLINE void prefetch_ahead(const void *entry) {
    __builtin_prefetch((const void *)((uintptr_t)entry + 512), 1);
}

static ALWAYS_INLINE bool has_cmd_room(const struct frame *f) {
    return LIKELY(f->memory.cmds.count < f->memory.cmds.capacity);
}

/* There is room. In a copy pass, the caller has closed the batch. */
static ALWAYS_INLINE struct cmd *next_cmd(struct frame *f, enum cmd_kind kind, uint32_t index) {
    struct cmd *cmd = &f->memory.cmds.items[f->memory.cmds.count++];
    prefetch_ahead(cmd);
    cmd->kind = kind;
    cmd->index = index;
    return cmd;
}

COLD pawl_status grow_cmds(const char *call, struct frame *f);
static ALWAYS_INLINE pawl_status reserve_cmd(const char *call, struct frame *f) {
    return has_cmd_room(f) ? PAWL_OK : grow_cmds(call, f);
}

static ALWAYS_INLINE pawl_status emit_range(const char *call, struct frame *f, enum cmd_kind kind, uint32_t index,
                                            struct backend_buffer *buffer, uint64_t offset, uint64_t size) {
    TRY(reserve_cmd(call, f));
    next_cmd(f, kind, index)->range = (struct buffer_range){buffer, offset, size};
    return PAWL_OK;
}

static inline pawl_status emit(const char *call, struct frame *f, struct cmd cmd) {
    TRY(reserve_cmd(call, f));
    *next_cmd(f, cmd.kind, cmd.index) = cmd;
    return PAWL_OK;
}

/* NULL when the heap has no room. */
void *keep_in_frame(struct frame *f, const void *bytes, size_t size);
pawl_status keep_text(const char *call, struct frame *f, const char *text, const char **kept);

/* ---- pass.c ---- */

struct frame *find_recording(pawl_pass pass);

/* NULL for another thread, an ended pass, one of another kind, or a spoiled frame. */
static ALWAYS_INLINE struct frame *recording(pawl_pass pass, uint32_t kinds) {
    struct frame *f = LIKELY(this_thread.pass_id == pass.id) ? this_thread.frame : find_recording(pass);
    return LIKELY(f && f->takes & kinds) ? f : NULL;
}

COLD pawl_status explain_pass(const char *call, pawl_pass pass, uint32_t kinds);

/* Declares `f`, or returns the reason why the pass cannot take this call. */
#define RECORDING(f, pass, kinds)                   \
    struct frame *const f = recording(pass, kinds); \
    if (UNLIKELY(!f)) return failed(explain_pass(__func__, pass, kinds))

/* The frame of an open pass, spoiled or not. */
struct frame *frame_of_pass(pawl_pass pass);
pawl_status open_pass(const char *call, struct frame *f, enum pass_kind kind, const char *label);
pawl_status close_pass(const char *call, struct frame *f);
/* Makes the open pass one of the program's. */
pawl_status count_pass(const char *call, struct frame *f);
/* Gives the open pass a handle. If it could not open, calls on the none that this returns will stay quiet. */
pawl_pass publish_pass(const char *call, struct frame *f, pawl_status opened);

/* ---- targets.c ---- */

/* A pass that only clears some aspects of one level and layer to zeros. */
pawl_status record_clear(const char *call, struct frame *f, struct texture *root, uint32_t level, uint32_t layer,
                         uint32_t aspects);
/* For a pipeline or bundle that is used in the open pass. */
pawl_status check_fits_pass(const char *call, struct frame *f, const pawl_pass_layout *layout, bool writes_depth_target,
                            const char *user, const void *object);

/* ---- uses.c ---- */

static inline bool is_listed(const struct frame *f, const struct object *object, uint32_t access) {
    return object->stamp == f->stamp && has_all(object->listed_access, access);
}

/* Adds to the open pass's uses, and holds the object until the frame ends. The caller fills in the rest. NULL when the
 * heap has no room. */
struct use *add_use(struct frame *f, struct object *object, uint32_t access);
pawl_status list_use(const char *call, struct frame *f, struct use use);
struct use texture_use(struct texture *t, uint32_t access);
pawl_status list_texture(const char *call, struct frame *f, struct texture *t, uint32_t access);
pawl_status list_buffer(const char *call, struct frame *f, struct buffer *b, uint32_t access, uint64_t offset,
                        uint64_t size);

/* For what is neither buffer nor texture. */
static inline pawl_status use_object(const char *call, struct frame *f, struct object *object) {
    CHECK_MEMORY(call, f, LIKELY(object->stamp == f->stamp) || add_use(f, object, 0));
    return PAWL_OK;
}

/* By a shader. */
static inline pawl_status use_texture(const char *call, struct frame *f, struct texture *t, uint32_t access) {
    return LIKELY(is_listed(f, &t->object, access)) ? PAWL_OK : list_texture(call, f, t, access);
}

/* By a draw or dispatch. Only a storage buffer can be written by one, so only there do ranges matter. */
static inline pawl_status use_buffer(const char *call, struct frame *f, struct buffer *b, uint32_t access,
                                     uint64_t offset, uint64_t size) {
    if (LIKELY(is_listed(f, &b->object, access) && !(b->usage & PAWL_BUFFER_STORAGE))) return PAWL_OK;
    return list_buffer(call, f, b, access, offset, size);
}

/* Orders the bytes or layers of all buffers and textures along one line. No buffer is larger than half the spacing. */
static inline uint64_t position_key(const struct object *object, uint64_t position) {
    return ((uint64_t)(object->type == TYPE_TEXTURE) << INDEX_BITS | object->index) << 40 | position;
}

struct claim texture_claim(const struct use *use);
/* Refuses a write that overlaps another claim. Between the draws of a pass, storage writes may share. */
pawl_status check_claims(const char *call, struct frame *f, const struct claim *claims, size_t count,
                         bool writes_may_share);

/* ---- bind.c ---- */

/* Leaves the pass with no pipeline. */
void unbind_pipeline(struct frame *f);

#define CHECK_PIPELINE(call, f) \
    CHECK(call, f, (f)->pipeline, BIND_NO_PIPELINE, "pass \"%s\" has no pipeline.", pass_name(f))
COLD pawl_status report_filtering(const char *call, struct frame *f, const struct texture *t, const struct sampler *s);

static inline struct slot *find_slot(const struct frame *f, uint32_t number) {
    for (size_t i = 0; i < f->memory.slots.count; i++)
        if (f->memory.slots.items[i].number == number) return &f->memory.slots.items[i];
    return NULL;
}

static ALWAYS_INLINE bool same_range(struct buffer_range a, struct buffer_range b) {
    return a.buffer == b.buffer && a.offset == b.offset && a.size == b.size;
}

/* ---- vertices.c: only for a device without `bounds_vertices` ---- */

pawl_status note_shared_vertices(const char *call, struct frame *f, uint32_t index, const void *data,
                                 struct buffer_range range);
void note_staged_indices(struct frame *f, const void *data, struct buffer_range range, pawl_index_type type);
/* Whether an indexed draw with this base vertex is known to stay among its vertices. */
static ALWAYS_INLINE bool is_confined(const struct frame *f, int32_t base_vertex) {
    return !f->sharing || (f->confined == f->pipeline && f->confined_base == base_vertex &&
                           f->indices.buffer == f->staged_indices.buffer);
}
/* Binds anew, from chunks of their own, the shared vertices that a draw could fetch past. It is an indexed draw with
 * this base vertex or, with NULL, an indirect one. */
pawl_status confine_vertices(const char *call, struct frame *f, const int32_t *base_vertex);

/* ---- draw.c ---- */

/* Draws with the depth tests in `compares` come before any of them writes depth. */
pawl_status note_depth_tests(const char *call, struct frame *f, uint32_t compares, bool then_written, const char *user,
                             const void *object);

/* ---- viewport.c ---- */

/* The part of `rect` that lies in a `width` by `height` image. */
pawl_status clamp_rect(const char *call, struct frame *f, pawl_rect *rect, uint32_t width, uint32_t height);

/* ---- submit.c ---- */

/* The device's own open copy pass, for the first contents of new resources. */
pawl_status setup_frame(const char *call, struct device *d, struct frame **setup);
/* Submits it now, waiting for room as any submit does. */
pawl_status submit_setup(const char *call, struct device *d);

/* ---- zeroing.c ---- */

bool mark_all_stale(struct texture *root);
void mark_none_stale(struct texture *root); /* where all is */
/* Zeroes what those of `uses` that are of shared textures have discarded, since the program may look at any time. */
pawl_status zero_shared(const char *call, struct device *d, const struct use *uses, size_t count,
                        struct frame **zeroing);
/* Goes through a pass's uses. What they would read stale is zeroed by new passes of `*zeroing`, which is made on first
 * need. What they write whole stops being stale, and what they discard becomes so. */
pawl_status zero_for_pass(const char *call, struct device *d, const struct use *uses, size_t count,
                          struct frame **zeroing);

#endif
