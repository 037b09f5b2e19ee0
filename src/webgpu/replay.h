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
enum { STALE_VARIANT = 1 << 0, STALE_CONTENTS = 1 << 1, STALE_GROUP = STALE_CONTENTS << WEBGPU_GROUPS };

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

/* The debug groups that are open, which must be closed and opened again at a split. */
struct markers {
    uint32_t depth;
    const char *texts[PAWL_MAX_GROUP_DEPTH];
};

/* The commands whose effect a render pass must get back after a split. */
enum { STATE_VIEWPORT, STATE_SCISSOR, STATE_STENCIL, STATE_BLEND, STATE_OCCLUSION, STATE_INDICES, STATE_VERTICES };

struct replay {
    struct backend_device *d;
    const struct submission *submission;
    WGPUCommandEncoder encoder;
    WGPURenderPassEncoder render;
    WGPUComputePassEncoder compute;
    const struct pass *pass; /* that `render` is of */
    const struct cmd *states[STATE_VERTICES + PAWL_MAX_VERTEX_BUFFERS];
    struct bundling *bundling; /* while set, it takes the binds and draws */
    bool reads_twins;          /* in this render pass */
    pawl_status status;
    struct failure *failure;
    struct markers in_encoder, in_pass;
    uint64_t binds; /* of groups, in the WebGPU pass that is open */

    uint64_t scope; /* reads of a buffer whose `written_in` is this go to its twin */
    uint32_t stale;
    struct backend_pipeline *pipeline;
    const struct variant *variant;
    uint64_t unfilterable;
    pawl_index_type index_type;
    WGPUBindGroup groups[WEBGPU_GROUPS];
    uint64_t drops[WEBGPU_GROUPS]; /* the cache's count when each was found; they last until it changes */
    uint32_t offsets[SPIRV_MAX_BINDINGS];
    struct bound bound[SPIRV_MAX_BINDINGS];
    struct parameters parameters;
};

/* Makes a call that render passes and render bundles both have. */
#define ENCODE(r, call, ...)                                                                      \
    (UNLIKELY((r)->bundling) ? wgpuRenderBundleEncoder##call((r)->bundling->encoder, __VA_ARGS__) \
                             : wgpuRenderPassEncoder##call((r)->render, __VA_ARGS__))

static inline struct backend_buffer *to_read(const struct replay *r, struct backend_buffer *b) {
    return UNLIKELY(b->written_in == r->scope) ? b->twin : b;
}

/* ---- bind.c ---- */

void web_bind_pipeline(struct replay *r, struct backend_pipeline *p);
/* Sets what is stale in the open pass. False when the heap has no room. */
bool web_settle(struct replay *r);
/* After this, a new pass gets all that the last one had. */
void web_unsettle(struct replay *r);
void web_bind_buffer(struct replay *r, uint32_t element, struct buffer_range range);
void web_bind_texture(struct replay *r, const struct cmd *cmd);

/* ---- markers.c. Each acts on the open pass, or else on the encoder. ---- */

void web_replay_marker(struct replay *r, const struct cmd *cmd);
void web_close_markers(struct replay *r);
void web_reopen_markers(struct replay *r);

/* ---- split.c ---- */

enum { BINDS_PER_PASS = 8192 };

/* Whether the open pass must end, for a call of web_split, before the next draw or dispatch. */
bool web_must_split(const struct replay *r);
void web_split(struct replay *r);
/* As web_split, where an occlusion query was ended early. Waits to tell whether it has counted a sample. */
bool web_split_in_query(struct replay *r, uint32_t query);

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
