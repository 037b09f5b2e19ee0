#include "webgpu/draw_copy.h"

#include "webgpu/events.h"
#include "webgpu/formats.h"
#include "webgpu/scratch.h"

static const char shader[] = "@group(0) @binding(0) var source: texture_2d<f32>;"
                             "@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {"
                             "    return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);"
                             "}"
                             "@fragment fn color(@builtin(position) at: vec4f) -> @location(0) vec4f {"
                             "    return textureLoad(source, vec2i(at.xy), 0);"
                             "}"
                             "@fragment fn depth(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {"
                             "    return textureLoad(source, vec2i(at.xy), 0).x;"
                             "}";

static WGPURenderPipeline create_pipeline(struct backend_device *d, WGPUShaderModule module, pawl_format format) {
    const WGPUStencilFaceState keep = {WGPUCompareFunction_Always, WGPUStencilOperation_Keep, WGPUStencilOperation_Keep,
                                       WGPUStencilOperation_Keep};
    const WGPUDepthStencilState depth = {.format = web_format(format),
                                         .depthWriteEnabled = WGPUOptionalBool_True,
                                         .depthCompare = WGPUCompareFunction_Always,
                                         .stencilFront = keep,
                                         .stencilBack = keep};
    const WGPUColorTargetState color = {.format = web_format(format), .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment = {.module = module,
                                        .entryPoint = web_text(is_color(format) ? "color" : "depth"),
                                        .targetCount = is_color(format),
                                        .targets = &color};
    /* The layout that follows from the shader takes unfilterable textures, as it has no sampler. */
    return wgpu.DeviceCreateRenderPipeline(
        d->handle, &(WGPURenderPipelineDescriptor){.label = web_text("pawl copy"),
                                                   .vertex = {.module = module, .entryPoint = web_text("corner")},
                                                   .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                                                   .depthStencil = is_color(format) ? NULL : &depth,
                                                   .multisample = {.count = 1, .mask = UINT32_MAX},
                                                   .fragment = &fragment});
}

/* wgpu-native ends the process if it is given a module or a pipeline that had an error, so neither is kept. */
static pawl_status compile(struct copy_pipeline *p, struct failure *failure) {
    web_watch_compile(p->d);
    WGPUShaderModule module = web_wgsl(p->d, NULL, shader);
    pawl_status status = web_check_compile(p->d, false, failure);
    if (status == PAWL_OK) {
        web_watch_compile(p->d);
        p->handle = create_pipeline(p->d, module, (pawl_format)(p - p->d->copy_pipelines));
        status = web_check_compile(p->d, false, failure);
    }
    wgpu.ShaderModuleRelease(module);
    if (status != PAWL_OK) RELEASE(RenderPipeline, p->handle);
    return status;
}

/* After an error, the submit that needs the pipeline tries again. */
static void compile_ahead(struct job *job) {
    struct failure unheard;
    (void)compile(CONTAINER_OF(job, struct copy_pipeline, job), &unheard);
}

void web_expect_draw_copy(struct backend_device *d, pawl_format format, enum job_kind kind) {
    struct copy_pipeline *p = &d->copy_pipelines[format];
    if (p->d) return;
    *p = (struct copy_pipeline){.job = {.run = compile_ahead, .kind = kind}, .d = d};
    if (d->compiles_on_threads) job_start(d->jobs, &p->job);
    else compile_ahead(&p->job);
}

void web_draw_copy_free(struct backend_device *d) {
    for (struct copy_pipeline *p = d->copy_pipelines; p != d->copy_pipelines + COUNT(d->copy_pipelines); p++) {
        if (p->d) job_cancel(d->jobs, &p->job);
        RELEASE(RenderPipeline, p->handle);
    }
}

static pawl_status need_pipeline(struct backend_device *d, struct copy_pipeline *p, struct failure *failure) {
    if (p->job.run && d->compiles_on_threads) job_need(d->jobs, &p->job);
    if (p->handle) return PAWL_OK;
    jobs_count_stall(d->jobs);
    p->d = d;
    return compile(p, failure);
}

static WGPUBindGroup create_group(struct backend_device *d, WGPURenderPipeline pipeline, WGPUTexture from) {
    WGPUBindGroupLayout layout = wgpu.RenderPipelineGetBindGroupLayout(pipeline, 0);
    WGPUTextureView view = wgpu.TextureCreateView(from, NULL);
    WGPUBindGroup group = wgpu.DeviceCreateBindGroup(
        d->handle, &(WGPUBindGroupDescriptor){
                       .layout = layout, .entryCount = 1, .entries = &(WGPUBindGroupEntry){.textureView = view}});
    wgpu.TextureViewRelease(view);
    wgpu.BindGroupLayoutRelease(layout);
    return group;
}

static WGPURenderPassEncoder begin(WGPUCommandEncoder encoder, pawl_format format, WGPUTextureView target) {
    const bool stencil = formats[format].aspects & ASPECT_STENCIL;
    const WGPURenderPassColorAttachment color = {.view = target,
                                                 .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                 .loadOp = WGPULoadOp_Clear,
                                                 .storeOp = WGPUStoreOp_Store};
    const WGPURenderPassDepthStencilAttachment depth = {
        .view = target,
        .depthLoadOp = WGPULoadOp_Clear,
        .depthStoreOp = WGPUStoreOp_Store,
        .stencilLoadOp = stencil ? WGPULoadOp_Load : WGPULoadOp_Undefined,
        .stencilStoreOp = stencil ? WGPUStoreOp_Store : WGPUStoreOp_Undefined};
    return wgpu.CommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = is_color(format),
                                             .colorAttachments = &color,
                                             .depthStencilAttachment = is_color(format) ? NULL : &depth});
}

pawl_status web_draw_copy(struct backend_device *d, WGPUCommandEncoder encoder, pawl_format format,
                          const WGPUTexelCopyTextureInfo *to, WGPUTexture from, struct failure *failure) {
    const pawl_status status = need_pipeline(d, &d->copy_pipelines[format], failure);
    if (status != PAWL_OK) return status;
    WGPURenderPipeline pipeline = d->copy_pipelines[format].handle;
    WGPUBindGroup group = create_group(d, pipeline, from);
    WGPUTextureView target =
        wgpu.TextureCreateView(to->texture, &(WGPUTextureViewDescriptor){.format = web_format(format),
                                                                         .dimension = WGPUTextureViewDimension_2D,
                                                                         .baseMipLevel = to->mipLevel,
                                                                         .mipLevelCount = 1,
                                                                         .baseArrayLayer = to->origin.z,
                                                                         .arrayLayerCount = 1,
                                                                         .aspect = WGPUTextureAspect_All});
    WGPURenderPassEncoder pass = begin(encoder, format, target);
    wgpu.RenderPassEncoderSetPipeline(pass, pipeline);
    wgpu.RenderPassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    wgpu.RenderPassEncoderDraw(pass, 3, 1, 0, 0);
    wgpu.RenderPassEncoderEnd(pass);
    wgpu.RenderPassEncoderRelease(pass);
    wgpu.TextureViewRelease(target);
    wgpu.BindGroupRelease(group);
    return PAWL_OK;
}
