/* Turning a submission into commands. WebGPU's errors stick to the encoder, and are looked at once. */
#ifndef PAWL_WEBGPU_REPLAY_H
#define PAWL_WEBGPU_REPLAY_H

#include "webgpu/pipeline.h"

union bound {
    struct buffer_range range; /* without the part of the offset that is dynamic */
    struct {
        const struct backend_view *view;
        const struct backend_sampler *sampler;
    };
};

/* What the next draw or dispatch must tell WebGPU. STALE_GROUP is shifted by the group's number. */
enum { STALE_VARIANT = 1 << 0, STALE_GROUP = 1 << 1 };

/* A render bundle that is being recorded. */
struct bundle_recording {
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

struct replay {
    struct backend_device *d;
    const struct submission *submission;
    WGPUCommandEncoder encoder;
    WGPURenderPassEncoder render;
    WGPUComputePassEncoder compute;
    const struct pass *pass; /* that `render` or `compute` is of */
    struct pass_state state;
    const struct cmd *query;           /* the occlusion query that is open */
    struct bundle_recording *bundling; /* while set, it takes the binds and draws */
    bool reads_mirrors;                /* in this render pass, or the last dispatch */
    pawl_status status;
    struct failure *failure;
    struct markers in_encoder, in_pass;
    uint64_t binds; /* of groups, in the WebGPU pass that is open */

    uint64_t scope; /* reads of a buffer whose `written_in` is this go to its mirror */
    uint32_t stale;
    struct backend_pipeline *pipeline;
    const struct variant *variant;
    uint64_t unfilterable;
    pawl_index_type index_type;
    uint32_t offsets[SPIRV_MAX_BINDINGS];
    union bound bound[SPIRV_MAX_BINDINGS];
    struct parameters parameters;
};

/* Makes a call that render passes and render bundles both have. */
#define ENCODE(r, call, ...)                                                                       \
    (UNLIKELY((r)->bundling) ? wgpu.RenderBundleEncoder##call((r)->bundling->encoder, __VA_ARGS__) \
                             : wgpu.RenderPassEncoder##call((r)->render, __VA_ARGS__))

static inline struct backend_buffer *to_read(const struct replay *r, struct backend_buffer *b) {
    return UNLIKELY(b->written_in == r->scope) ? b->mirror : b;
}

#endif
