/* Turning a submission into commands. WebGPU's errors stick to the encoder, and are looked at once. */
#ifndef PAWL_WEBGPU_REPLAY_H
#define PAWL_WEBGPU_REPLAY_H

#include "webgpu/pipeline.h"

struct bound {
    union {
        struct buffer_range range; /* without the part of the offset that is dynamic */
        struct {
            const struct backend_view *view;
            const struct backend_sampler *sampler;
        };
    };
};

/* What the next draw or dispatch must tell WebGPU. The bits for groups are shifted by the group's number. */
enum {
    STALE_VARIANT = 1 << 0,
    STALE_PUSH = 1 << 1,
    STALE_CONTENTS = 1 << 2,
    STALE_GROUP = STALE_CONTENTS << PORTABLE_GROUPS
};

/* A render bundle that is being recorded. */
struct bundling {
    WGPURenderBundleEncoder encoder;
    VEC(WGPUBindGroup) groups; /* each held, since wgpu's encoder knows only their numbers */
};

enum { PARAMETER_SIZE = 2 * sizeof(uint32_t) };

struct parameters {
    struct bound_parameter {
        bool is_known;
        uint32_t first, second;
    } bound[DRAW_PARAMETERS];
    WGPUBuffer buffer; /* which is yet to get the values */
    size_t count;
    uint32_t values[512][2];
};

struct replay {
    struct backend_device *d;
    const struct submission *submission;
    WGPUCommandEncoder encoder;
    WGPURenderPassEncoder render;
    WGPUComputePassEncoder compute;
    const struct targets *targets; /* of `render` */
    struct bundling *bundling;     /* while set, it takes the binds and draws */
    bool reads_twins;              /* in this render pass */
    pawl_status status;
    struct failure *failure;
    uint64_t draw_calls;

    uint64_t scope; /* reads of a buffer whose `written_in` is this go to its twin */
    uint32_t stale;
    struct backend_pipeline *pipeline;
    const struct variant *variant;
    uint64_t unfilterable;
    /* While the pipeline's shortcut is taken, one of these two is set. */
    const char *pushed;                  /* the block's bytes */
    const struct backend_buffer *blocks; /* the stream in which it is found by instance */
    uint32_t first_word;                 /* of the block there */
    pawl_index_type index_type;
    WGPUBindGroup groups[PORTABLE_GROUPS];
    uint64_t drops[PORTABLE_GROUPS]; /* the cache's count when each was found; they last until it changes */
    uint32_t offsets[SPIRV_MAX_BINDINGS];
    struct bound bound[SPIRV_MAX_BINDINGS];
    struct parameters parameters;
};

/* Makes a call that render passes and render bundles both have. */
#define ENCODE(r, call, ...)                                                                      \
    (UNLIKELY((r)->bundling) ? wgpuRenderBundleEncoder##call((r)->bundling->encoder, __VA_ARGS__) \
                             : wgpuRenderPassEncoder##call((r)->render, __VA_ARGS__))

static inline void web_push(const struct replay *r) {
    if (UNLIKELY(r->bundling)) host_push_in_bundle(r->bundling->encoder, r->pipeline->shortcut.range, r->pushed);
    else host_push(r->render, r->pipeline->shortcut.range, r->pushed);
}

static inline struct backend_buffer *to_read(const struct replay *r, struct backend_buffer *b) {
    return UNLIKELY(b->written_in == r->scope) ? b->twin : b;
}

/* ---- bind.c ---- */

void web_bind_pipeline(struct replay *r, struct backend_pipeline *p);
/* Sets what is stale in the open pass. False when the heap has no room. */
bool web_settle(struct replay *r);
/* After this, a new pass gets all that the last one had. */
void web_unsettle(struct replay *r);

/* Notes a bind to a block that has a shortcut, or could have. */
void web_bind_shortened(struct replay *r, uint32_t element, struct buffer_range range);
/* For a draw that needs its instances, while `blocks` is set. */
COLD void web_leave_shortcut(struct replay *r);

static inline void web_bind_buffer(struct replay *r, uint32_t element, struct buffer_range range) {
    const struct shortcut *shortcut = &r->pipeline->shortcut;
    /* On the shortcut, no shader reads what the group has in this place. */
    if (shortcut->element >> element & 1 && range.buffer == r->blocks) {
        r->first_word = (uint32_t)(range.offset / 4);
        return;
    }
    if (shortcut->element >> element & 1 && r->pushed && range.buffer->bytes) {
        r->pushed = range.buffer->bytes + range.offset;
        r->stale |= STALE_PUSH;
        return;
    }
    if ((shortcut->candidates | shortcut->element) >> element & 1) web_bind_shortened(r, element, range);
    if (r->pipeline->dynamic & bit(element)) {
        r->offsets[r->pipeline->offset_index[element]] = range.offset & INT32_MAX;
        range.offset &= ~(uint64_t)INT32_MAX;
    }
    struct buffer_range *bound = &r->bound[element].range;
    r->stale |= STALE_GROUP << PORTABLE_BUFFERS;
    if (LIKELY(bound->buffer == range.buffer && bound->offset == range.offset && bound->size == range.size)) return;
    *bound = range;
    r->stale |= STALE_CONTENTS << PORTABLE_BUFFERS;
}

static inline void web_bind_texture(struct replay *r, const struct cmd *cmd) {
    const struct backend_view *view = r->bound[cmd->index].view = cmd->texture.view;
    /* One that goes unused stays out of the key, since a pipeline that does use it may share the layout. */
    r->bound[cmd->index].sampler = r->pipeline->sampling & bit(cmd->index) ? cmd->texture.sampler : NULL;
    r->stale |= (STALE_CONTENTS | STALE_GROUP) << PORTABLE_TEXTURES;
    const uint64_t element = r->pipeline->filtering & bit(cmd->index);
    if (LIKELY(!element || view->unfilterable == ((r->unfilterable & element) != 0))) return;
    r->unfilterable ^= element;
    r->stale |= STALE_VARIANT;
}

/* ---- render.c and compute.c ---- */

void web_replay_render(struct replay *r, const struct pass *pass);
void web_replay_draws(struct replay *r, const struct cmd *cmds, size_t count);
void web_replay_compute(struct replay *r, const struct pass *pass);

/* ---- parameters.c, for a pipeline that `has_parameters` ---- */

/* Before a direct draw. */
void web_bind_parameters(struct replay *r, uint32_t base_vertex, uint32_t base_instance);
/* Makes an indirect command's draws, one at a time. */
void web_draw_with_parameters(struct replay *r, const struct cmd *cmd);
/* Before the submit. */
void web_parameters_send(struct replay *r);

/* ---- bundle.c ---- */

void web_draw_bundle(struct replay *r, const struct cmd *cmd);
/* Keeps the group until the render bundle is finished. False when the heap has no room. */
bool web_bundling_holds(struct replay *r, WGPUBindGroup group);

/* ---- copy.c ---- */

struct place {
    WGPUBuffer buffer;
    uint64_t offset;
};

/* Any bytes, between two buffers. */
void web_copy_bytes(struct replay *r, struct place to, struct place from, uint64_t size);
void web_copy_span(struct replay *r, const struct span *span);
/* Brings a range of the buffer's twin up to date. False when the heap has no room. */
bool web_copy_to_twin(struct replay *r, struct backend_buffer *b, uint64_t offset, uint64_t size);
/* Unmapping drops what the CPU wrote into a range that was mapped for reading; this sends it by a copy. */
void web_keep_written(struct replay *r, struct backend_buffer *b, bool needed);
void web_resolve_queries(struct replay *r, enum query_kind kind, struct buffer_range to);

/* ---- transfer.c ---- */

void web_transfer(struct replay *r, const struct transfer *transfer, bool to_texture);
void web_copy_texture(struct replay *r, const struct texture_pair *pair);

#endif
