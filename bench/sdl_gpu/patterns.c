/* The patterns of draws, on one thread and on several, and beside threads that load textures. */
#include "sdl_gpu/shared.h"

#include "harness/crew.h"
#include "harness/loaders.h"
#include "harness/patterns.h"

enum { SETUP_BYTES = 4 << 20 };

static struct {
    SDL_GPUBufferBinding vertices, indices;
    SDL_GPUIndexElementSize type;
    uint32_t count;
} meshes[MOST_MESHES];
static SDL_GPUGraphicsPipeline *variants[MOST_PIPELINES];
static SDL_GPUTexture *depth, *loaded[LOADERS][KEPT_TEXTURES];
static SDL_GPUTextureSamplerBinding textures[PATTERN_MATERIALS][MATERIAL_TEXTURES];
static SDL_GPUTransferBuffer *stagings[LOADERS];
static SDL_GPUCommandBuffer *recorded[CREW];

/* SDL_GPU has neither push constants nor separate samplers: a uniform block and a combined sampler stand in. */
static void make_pipelines(void) {
    static const SDL_GPUVertexElementFormat formats[] = {[FLOAT3] = SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3,
                                                         [FLOAT4] = SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4,
                                                         [UNORM8X4] = SDL_GPU_VERTEXELEMENTFORMAT_UBYTE4_NORM,
                                                         [SNORM16X2] = SDL_GPU_VERTEXELEMENTFORMAT_SHORT2_NORM,
                                                         [UINT8X4] = SDL_GPU_VERTEXELEMENTFORMAT_UBYTE4};
    const unsigned features =
        (pattern.features & ~(unsigned)(PUSHED | SEPARATE)) | (uses(BOTH_STAGES) ? STAGE_SETS : 0);
    const SDL_GPUVertexBufferDescription buffer = {.pitch = pattern.stride};
    SDL_GPUVertexAttribute attributes[MOST_ATTRIBUTES];
    for (uint32_t i = 0; i < pattern.attribute_count; i++)
        attributes[i] =
            (SDL_GPUVertexAttribute){i, 0, formats[pattern.attributes[i].format], pattern.attributes[i].offset};
    struct spirv code = pattern_vertex_shader(features);
    SDL_GPUShader *vertex = new_shader(code.words, code.size,
                                       (SDL_GPUShaderCreateInfo){.stage = SDL_GPU_SHADERSTAGE_VERTEX,
                                                                 .num_storage_buffers = uses(STORAGE_BLOCK),
                                                                 .num_uniform_buffers = uses(SKINNED) ? 2 : 1});
    const SDL_GPUShaderCreateInfo fragment = {.stage = SDL_GPU_SHADERSTAGE_FRAGMENT,
                                              .num_samplers = pattern.texture_count,
                                              .num_uniform_buffers =
                                                  uses(BOTH_STAGES | FRAGMENT_BLOCK | MATERIAL_BLOCK)};
    for (uint32_t i = 0; i < pattern.pipeline_count; i++) {
        code = pattern_fragment_shader(features, i);
        SDL_GPUGraphicsPipelineCreateInfo info = depth_pipeline(vertex, new_shader(code.words, code.size, fragment));
        info.vertex_input_state = (SDL_GPUVertexInputState){&buffer, 1, attributes, pattern.attribute_count};
        variants[i] = new_pipeline(info);
    }
}

/* Appends to the one transfer buffer that fills every resource, and returns the offset. */
static uint32_t stage(const void *data, uint32_t size) {
    static uint32_t used;
    const uint32_t offset = used;
    used += size;
    if (used > SETUP_BYTES) fail("the pattern's data is more than %d bytes", SETUP_BYTES);
    memcpy((uint8_t *)map(upload, false) + offset, data, size);
    SDL_UnmapGPUTransferBuffer(device, upload);
    return offset;
}

static SDL_GPUBuffer *staged_buffer(SDL_GPUCopyPass *pass, SDL_GPUBufferUsageFlags usage, const void *data,
                                    uint32_t size) {
    SDL_GPUBuffer *buffer = new_buffer(usage, size);
    copy_to_buffer(pass, upload, stage(data, size), buffer, 0, size, false);
    return buffer;
}

static void make_resources(SDL_GPUCopyPass *pass) {
    SDL_GPUSampler *samplers[] = {[CLAMPING] = new_sampler(SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE, false),
                                  [REPEATING] = new_sampler(SDL_GPU_SAMPLERADDRESSMODE_REPEAT, false)};
    for (uint32_t i = 0; i < pattern.mesh_count; i++) {
        const struct indexed_mesh *mesh = &pattern.meshes[i];
        meshes[i].vertices.buffer = staged_buffer(pass, SDL_GPU_BUFFERUSAGE_VERTEX, mesh->vertices, mesh->vertex_bytes);
        meshes[i].indices.buffer = staged_buffer(pass, SDL_GPU_BUFFERUSAGE_INDEX, mesh->indices, mesh->index_bytes);
        meshes[i].type = mesh->wide ? SDL_GPU_INDEXELEMENTSIZE_32BIT : SDL_GPU_INDEXELEMENTSIZE_16BIT;
        meshes[i].count = mesh->index_count;
    }
    for (uint32_t i = 0; i < PATTERN_MATERIALS; i++) {
        for (uint32_t k = 0; k < pattern.texture_count; k++) {
            SDL_GPUTexture *texture = new_texture(SDL_GPU_TEXTUREUSAGE_SAMPLER, TEXTURE_SIDE, TEXTURE_SIDE);
            copy_to_texture(pass, upload, stage(pattern.texels[i][k], TEXTURE_BYTES), texture, (struct point){0, 0},
                            TEXTURE_SIDE, TEXTURE_SIDE, false);
            textures[i][k] = (SDL_GPUTextureSamplerBinding){texture, samplers[material_sampler(i)]};
        }
    }
    for (uint32_t i = 0; i < STORAGE_BUFFERS && uses(STORAGE_BLOCK); i++)
        buffers[i] =
            staged_buffer(pass, SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ, &pattern.stored[i], sizeof *pattern.stored);
}

static void setup(void) {
    new_image(SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, PATTERN_SIDE, PATTERN_SIDE);
    depth = new_levels(DEPTH_FORMAT, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET, PATTERN_SIDE, PATTERN_SIDE, 1);
    upload = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, SETUP_BYTES);
    make_pipelines();
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    make_resources(pass);
    SDL_EndGPUCopyPass(pass);
    submit_unfenced(commands);
}

static void replay(SDL_GPUCommandBuffer *commands, SDL_GPURenderPass *pass, uint32_t thread, uint32_t n) {
    const uint32_t end = first_draw(thread + 1);
    const bool both_stages = uses(BOTH_STAGES), own_surface = uses(FRAGMENT_BLOCK);
    const struct blocks *blocks = pattern.blocks[n % 2];
    for (uint32_t i = first_draw(thread); i < end; i++) {
        const struct draw draw = pattern.draws[i];
        if (draw.sets & SET_PIPELINE) SDL_BindGPUGraphicsPipeline(pass, variants[draw.pipeline]);
        if (draw.sets & SET_MESH) {
            SDL_BindGPUVertexBuffers(pass, 0, &meshes[draw.mesh].vertices, 1);
            SDL_BindGPUIndexBuffer(pass, &meshes[draw.mesh].indices, meshes[draw.mesh].type);
        }
        if (draw.sets & SET_MATERIAL) {
            SDL_BindGPUFragmentSamplers(pass, 0, textures[draw.material], pattern.texture_count);
            if (uses(MATERIAL_BLOCK))
                SDL_PushGPUFragmentUniformData(commands, 0, &pattern.materials[draw.material], sizeof(struct surface));
        }
        if (draw.sets & SET_STORAGE) SDL_BindGPUVertexStorageBuffers(pass, 0, &buffers[draw.storage], 1);
        if (draw.sets & SET_SKELETON)
            SDL_PushGPUVertexUniformData(commands, 1, &pattern.skeletons[n % 2][i / SKELETON_RUN],
                                         sizeof(struct skeleton));
        if (draw.sets & SET_SCISSOR) SDL_SetGPUScissor(pass, &(SDL_Rect){draw.x, draw.y, 1, 1});
        SDL_PushGPUVertexUniformData(commands, 0, &blocks[i].object, sizeof blocks->object);
        if (both_stages) SDL_PushGPUFragmentUniformData(commands, 0, &blocks[i].object, sizeof blocks->object);
        if (own_surface) SDL_PushGPUFragmentUniformData(commands, 0, &blocks[i].surface, sizeof blocks->surface);
        SDL_DrawGPUIndexedPrimitives(pass, meshes[draw.mesh].count, 1, 0, 0, 0);
    }
}

static void record(uint32_t thread, uint32_t n) {
    SDL_GPUColorTargetInfo color = cleared(image, n);
    SDL_GPUDepthStencilTargetInfo far = cleared_depth(depth, SDL_GPU_STOREOP_STORE);
    if (thread) color.load_op = far.load_op = SDL_GPU_LOADOP_LOAD;
    SDL_GPUCommandBuffer *commands = recorded[thread] = begin();
    SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(commands, &color, 1, &far);
    replay(commands, pass, thread, n);
    SDL_EndGPURenderPass(pass);
}

static void submit_recorded(uint32_t thread, uint32_t n) {
    if (thread + 1 < pattern.threads) submit_unfenced(recorded[thread]);
    else submit(recorded[thread], n);
}

/* A command buffer must be submitted by the thread that acquired it. */
static void draw_frames(uint32_t n) {
    record_on_crew(record, n);
    take_turns(submit_recorded, n);
}

static void load(uint32_t loader, uint32_t slot, const void *texels) {
    if (loaded[loader][slot]) SDL_ReleaseGPUTexture(device, loaded[loader][slot]);
    loaded[loader][slot] = new_texture(SDL_GPU_TEXTUREUSAGE_SAMPLER, LOADED_SIDE, LOADED_SIDE);
    memcpy(map(stagings[loader], true), texels, LOADED_BYTES);
    SDL_UnmapGPUTransferBuffer(device, stagings[loader]);
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    copy_to_texture(pass, stagings[loader], 0, loaded[loader][slot], (struct point){0, 0}, LOADED_SIDE, LOADED_SIDE,
                    false);
    SDL_EndGPUCopyPass(pass);
    submit_unfenced(commands);
}

static void read_loaded(uint32_t loader, uint32_t slot, void *out) {
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    download_level(pass, loaded[loader][slot], 0, LOADED_SIDE, downloads[0], 0);
    SDL_EndGPUCopyPass(pass);
    finish_download(commands, downloads[0], out, LOADED_BYTES);
    SDL_UnmapGPUTransferBuffer(device, downloads[0]);
}

static void streaming_setup(void) {
    setup();
    for (uint32_t i = 0; i < LOADERS; i++) stagings[i] = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, LOADED_BYTES);
    downloads[0] = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, LOADED_BYTES);
    start_loaders(load);
}

static void streaming_result(void *out) {
    check_loaders(read_loaded);
    image_result(out);
}

const struct method patterns_methods[] = {
    PATTERN_METHODS(PLAIN, "plain", 0, setup, draw_frames, NULL, image_result),
    {EIGHT_FRAMES, PLAIN, "plain", 0, setup, draw_frames, NULL, image_result},
    {NO_UPLOADS, PLAIN, "plain", 0, setup, draw_frames, NULL, image_result},
    {STREAMING, PLAIN, "plain", 0, streaming_setup, draw_frames, NULL, streaming_result},
    {0},
};
