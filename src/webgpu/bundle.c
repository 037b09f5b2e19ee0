#include "webgpu/bundle.h"

#include "webgpu/events.h"
#include "webgpu/formats.h"
#include "webgpu/render.h"
#include "webgpu/split.h"

/* wgpu gives each render bundle tables as long as the device has resources, which a short one does not repay. */
enum { FEWEST_CMDS = 256 };

struct backend_bundle {
    bool fits;
    WGPURenderBundle handles[4]; /* by which of depth and stencil the pass has read-only */
};

static bool cmd_fits(const struct cmd *cmd) {
    switch (cmd->kind) {
    case CMD_BIND_PIPELINE: /* wgpu does not pass the stencil reference on to a render bundle */
        return !cmd->pipeline->has_parameters && !uses_stencil(&cmd->pipeline->info->desc.depth);
    /* A render bundle has no call for several. */
    case CMD_DRAW_INDIRECT:
    case CMD_DRAW_INDEXED_INDIRECT: return false;
    default: return true;
    }
}

/* An empty slot is a format that is undefined. */
static WGPURenderBundleEncoder begin(struct backend_device *d, const struct targets *targets) {
    WGPUTextureFormat colors[PAWL_MAX_COLOR_TARGETS];
    for (uint32_t i = 0; i < targets->color_count; i++) colors[i] = web_format(targets->layout.colors[i]);
    const WGPURenderBundleEncoderDescriptor desc = {.label = web_text("pawl bundle"),
                                                    .colorFormatCount = targets->color_count,
                                                    .colorFormats = colors,
                                                    .depthStencilFormat = web_format(targets->layout.depth),
                                                    .sampleCount = targets->layout.samples,
                                                    .depthReadOnly = targets->depth.depth_read_only,
                                                    .stencilReadOnly = targets->depth.stencil_read_only};
    return wgpu.DeviceCreateRenderBundleEncoder(d->handle, &desc);
}

static WGPURenderBundle record(struct replay *r, const struct cmd *cmd) {
    struct bundle_recording bundling = {.encoder = begin(r->d, r->pass->targets)};
    r->bundling = &bundling;
    web_replay_draws(r, cmd->bundle.cmds, cmd->bundle.count);
    r->bundling = NULL;
    /* wgpu-native ends the process if a render bundle is finished with an object that had an error. */
    if (r->status == PAWL_OK) {
        r->status = web_check(r->d, r->failure);
        web_watch(r->d);
    }
    WGPURenderBundle made = r->status == PAWL_OK ? wgpu.RenderBundleEncoderFinish(bundling.encoder, NULL) : NULL;
    wgpu.RenderBundleEncoderRelease(bundling.encoder);
    VEC_EACH(group, bundling.groups) wgpu.BindGroupRelease(*group);
    vec_free(r->d->heap, &bundling.groups);
    return made;
}

bool web_bundle_hold(struct replay *r, WGPUBindGroup group) {
    WGPUBindGroup *held = vec_push(r->d->heap, &r->bundling->groups);
    if (held) wgpu.BindGroupAddRef(*held = group);
    return held != NULL;
}

/* NULL for one that is better replayed call by call, or when the heap has no room. */
static struct backend_bundle *find_bundle(struct backend_device *d, const struct cmd *cmd) {
    struct backend_bundle **kept = cmd->bundle.kept;
    if (d->quirks.is_cpu_vulkan && cmd->bundle.count > BINDS_PER_PASS) return NULL; /* it may have to be split */
    const bool pays =
        d->fast_paths == PAWL_FAST_PATHS_AUTO ? cmd->bundle.count >= FEWEST_CMDS : d->fast_paths != PAWL_FAST_PATHS_OFF;
    if (pays && !*kept && (*kept = mem_alloc(d->heap, 1, sizeof **kept))) {
        size_t fitting = 0;
        while (fitting < cmd->bundle.count && cmd_fits(&cmd->bundle.cmds[fitting])) fitting++;
        (*kept)->fits = fitting == cmd->bundle.count;
    }
    return *kept && (*kept)->fits ? *kept : NULL;
}

void web_draw_bundle(struct replay *r, const struct cmd *cmd) {
    const uint32_t read_only = read_only_aspects(r->pass->targets);
    const bool is_refused = read_only && r->d->quirks.bundles_write_depth;
    struct backend_bundle *b = is_refused || r->reads_mirrors || !cmd->bundle.kept ? NULL : find_bundle(r->d, cmd);
    if (!b) {
        web_replay_draws(r, cmd->bundle.cmds, cmd->bundle.count);
        return;
    }
    WGPURenderBundle *handle = &b->handles[read_only / ASPECT_DEPTH];
    if (!*handle) *handle = record(r, cmd);
    if (*handle) wgpu.RenderPassEncoderExecuteBundles(r->render, 1, handle);
    r->binds += cmd->bundle.count;
    r->d->draw_calls++;
}

void web_bundle_destroy(struct backend_device *d, struct backend_bundle *b) {
    for (size_t i = 0; i < COUNT(b->handles); i++) RELEASE(RenderBundle, b->handles[i]);
    mem_free(d->heap, b);
}
