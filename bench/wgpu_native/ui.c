/* ui. */
#include "wgpu_native/shared.h"

#include "harness/scenes.h"

static struct program program;
static WGPURenderPipeline pipeline;
static WGPUBindGroup atlases[ATLASES];
static WGPUBuffer vertices, indices;
static size_t vertex_bytes, index_bytes;

static void new_ui_pipeline(WGPUBindGroupLayout textures) {
    const WGPUVertexAttribute attributes[] = {
        {WGPUVertexFormat_Float32x2, offsetof(struct glyph_vertex, x), 0},
        {WGPUVertexFormat_Float32x2, offsetof(struct glyph_vertex, u), 1},
        {WGPUVertexFormat_Unorm8x4, offsetof(struct glyph_vertex, color), 2},
    };
    const WGPUVertexBufferLayout buffer = {WGPUVertexStepMode_Vertex, sizeof(struct glyph_vertex), COUNT(attributes),
                                           attributes};
    const WGPUBlendState over = {
        .color = {WGPUBlendOperation_Add, WGPUBlendFactor_SrcAlpha, WGPUBlendFactor_OneMinusSrcAlpha},
        .alpha = {WGPUBlendOperation_Add, WGPUBlendFactor_One, WGPUBlendFactor_OneMinusSrcAlpha}};
    program = new_program(ui_wgsl, textures, WGPUShaderStage_Vertex, sizeof ui_projection);
    pipeline =
        new_pipeline(&program, (struct pipeline_choices){.fragment = "glyph", .vertices = &buffer, .blend = &over});
}

static void ui_setup(void) {
    new_image(WGPUTextureUsage_RenderAttachment, TARGET, TARGET);
    WGPUBindGroupLayout layout = new_texture_layout();
    new_ui_pipeline(layout);
    WGPUSampler sampler = new_linear_sampler();
    for (uint32_t i = 0; i < ATLASES; i++) atlases[i] = new_texture_group(layout, new_numbered_texture(i), sampler);
    vertex_bytes = bench.count * WIDGET_VERTEX_BYTES;
    index_bytes = bench.count * WIDGET_INDEX_BYTES;
    vertices = new_buffer(WGPUBufferUsage_Vertex | WGPUBufferUsage_CopyDst, vertex_bytes);
    indices = new_buffer(WGPUBufferUsage_Index | WGPUBufferUsage_CopyDst, index_bytes);
    if (has(STAGING)) new_transfers(WGPUMapMode_Write, vertex_bytes + index_bytes);
}

static void draw_widgets(WGPUCommandEncoder encoder, uint32_t n) {
    WGPURenderPassEncoder pass = begin_pass(encoder, n);
    wgpuRenderPassEncoderSetPipeline(pass, pipeline);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, vertices, 0, vertex_bytes);
    wgpuRenderPassEncoderSetIndexBuffer(pass, indices, WGPUIndexFormat_Uint16, 0, index_bytes);
    set_uniforms(pass, &program, ui_projection, sizeof ui_projection);
    for (uint32_t i = 0; i < bench.count; i++) {
        struct clip clip = widget_clip(i);
        uint32_t first_vertex = (i - i % WINDOW_WIDGETS) * WIDGET_VERTICES;
        wgpuRenderPassEncoderSetScissorRect(pass, (uint32_t)clip.x, (uint32_t)clip.y, (uint32_t)clip.width,
                                            (uint32_t)clip.height);
        wgpuRenderPassEncoderSetBindGroup(pass, 0, atlases[widget_atlas(i)], 0, NULL);
        wgpuRenderPassEncoderDrawIndexed(pass, WIDGET_INDICES, 1, i * WIDGET_INDICES, (int32_t)first_vertex, 0);
    }
    end_pass(pass);
}

static void ui_queue_frame(uint32_t n) {
    wgpuQueueWriteBuffer(queue, vertices, 0, scenes.glyphs[n % 2], vertex_bytes);
    wgpuQueueWriteBuffer(queue, indices, 0, scenes.glyph_indices, index_bytes);
    WGPUCommandEncoder encoder = begin();
    draw_widgets(encoder, n);
    submit(encoder, n);
}

static void ui_frame(uint32_t n) {
    struct mappable *staging = &transfers[n % IN_FLIGHT];
    uint8_t *mapped = writable(staging);
    memcpy(mapped, scenes.glyphs[n % 2], vertex_bytes);
    memcpy(mapped + vertex_bytes, scenes.glyph_indices, index_bytes);
    WGPUCommandEncoder encoder = begin();
    wgpuCommandEncoderCopyBufferToBuffer(encoder, staging->buffer, 0, vertices, 0, vertex_bytes);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, staging->buffer, vertex_bytes, indices, 0, index_bytes);
    draw_widgets(encoder, n);
    submit_staged(encoder, staging, n);
}

const struct method ui_methods[] = {
    {UI, PLAIN, "queue", PUSH, ui_setup, ui_queue_frame, NULL, image_result},
    {UI, PLAIN, "staging", PUSH | STAGING, ui_setup, ui_frame, NULL, image_result},
    {0},
};
