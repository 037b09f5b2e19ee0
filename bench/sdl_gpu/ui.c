/* ui. */
#include "sdl_gpu/shared.h"

#include "harness/scenes.h"

static SDL_GPUGraphicsPipeline *pipeline;
static SDL_GPUTextureSamplerBinding atlases[ATLASES];
static SDL_GPUBufferBinding vertices, indices;

static void new_ui_pipeline(void) {
    const SDL_GPUVertexBufferDescription buffer = {.pitch = sizeof(struct glyph_vertex)};
    const SDL_GPUVertexAttribute attributes[] = {
        {0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, offsetof(struct glyph_vertex, x)},
        {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, offsetof(struct glyph_vertex, u)},
        {2, 0, SDL_GPU_VERTEXELEMENTFORMAT_UBYTE4_NORM, offsetof(struct glyph_vertex, color)},
    };
    const SDL_GPUColorTargetBlendState over = {.src_color_blendfactor = SDL_GPU_BLENDFACTOR_SRC_ALPHA,
                                               .dst_color_blendfactor = SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
                                               .color_blend_op = SDL_GPU_BLENDOP_ADD,
                                               .src_alpha_blendfactor = SDL_GPU_BLENDFACTOR_ONE,
                                               .dst_alpha_blendfactor = SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
                                               .alpha_blend_op = SDL_GPU_BLENDOP_ADD,
                                               .enable_blend = true};
    SDL_GPUGraphicsPipelineCreateInfo info =
        mesh_pipeline(VERTEX_SHADER(vert_ui, .num_uniform_buffers = 1), FRAGMENT_SHADER(frag_ui, .num_samplers = 1));
    info.vertex_input_state = (SDL_GPUVertexInputState){&buffer, 1, attributes, COUNT(attributes)};
    info.target_info.color_target_descriptions = &(SDL_GPUColorTargetDescription){FORMAT, over};
    pipeline = new_pipeline(info);
}

static void ui_setup(void) {
    new_image(SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, TARGET, TARGET);
    new_ui_pipeline();
    SDL_GPUSampler *sampler = need(SDL_CreateGPUSampler(
        device, &(SDL_GPUSamplerCreateInfo){.min_filter = SDL_GPU_FILTER_LINEAR, .mag_filter = SDL_GPU_FILTER_LINEAR}));
    for (uint32_t i = 0; i < ATLASES; i++)
        atlases[i] = (SDL_GPUTextureSamplerBinding){new_numbered_texture(i), sampler};
    upload = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, bench.count * (WIDGET_VERTEX_BYTES + WIDGET_INDEX_BYTES));
    vertices.buffer = new_buffer(SDL_GPU_BUFFERUSAGE_VERTEX, bench.count * WIDGET_VERTEX_BYTES);
    indices.buffer = new_buffer(SDL_GPU_BUFFERUSAGE_INDEX, bench.count * WIDGET_INDEX_BYTES);
}

/* All the windows at once, since SDL cannot upload inside a render pass. */
static void upload_widgets(SDL_GPUCommandBuffer *commands, uint32_t n) {
    const uint32_t vertex_bytes = bench.count * WIDGET_VERTEX_BYTES, index_bytes = bench.count * WIDGET_INDEX_BYTES;
    uint8_t *mapped = map(upload, true);
    memcpy(mapped, scenes.glyphs[n % 2], vertex_bytes);
    memcpy(mapped + vertex_bytes, scenes.glyph_indices, index_bytes);
    SDL_UnmapGPUTransferBuffer(device, upload);
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    copy_to_buffer(pass, upload, 0, vertices.buffer, 0, vertex_bytes, true);
    copy_to_buffer(pass, upload, vertex_bytes, indices.buffer, 0, index_bytes, true);
    SDL_EndGPUCopyPass(pass);
}

static void ui_frame(uint32_t n) {
    SDL_GPUCommandBuffer *commands = begin();
    upload_widgets(commands, n);
    SDL_GPURenderPass *pass = begin_pass(commands, n);
    SDL_BindGPUGraphicsPipeline(pass, pipeline);
    SDL_BindGPUVertexBuffers(pass, 0, &vertices, 1);
    SDL_BindGPUIndexBuffer(pass, &indices, SDL_GPU_INDEXELEMENTSIZE_16BIT);
    SDL_PushGPUVertexUniformData(commands, 0, ui_projection, sizeof ui_projection);
    for (uint32_t i = 0; i < bench.count; i++) {
        struct clip clip = widget_clip(i);
        uint32_t first_vertex = (i - i % WINDOW_WIDGETS) * WIDGET_VERTICES;
        SDL_SetGPUScissor(pass, &(SDL_Rect){clip.x, clip.y, clip.width, clip.height});
        SDL_BindGPUFragmentSamplers(pass, 0, &atlases[widget_atlas(i)], 1);
        SDL_DrawGPUIndexedPrimitives(pass, WIDGET_INDICES, 1, i * WIDGET_INDICES, (int32_t)first_vertex, 0);
    }
    SDL_EndGPURenderPass(pass);
    submit(commands, n);
}

const struct method ui_methods[] = {
    {UI, PLAIN, "plain", 0, ui_setup, ui_frame, NULL, image_result},
    {0},
};
