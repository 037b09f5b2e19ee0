/* startup, draw_uniform and draw_material. */
#include "sdl_gpu/shared.h"

enum { INDEXED = PEER_FLAG }; /* the uniforms lie in an array, indexed by the instance number */

static SDL_GPUGraphicsPipeline *pipelines[PIPELINES];
static SDL_GPUBufferBinding meshes[MESHES];
static SDL_GPUTextureSamplerBinding materials[TEXTURES];

static uint32_t uniform_bytes(void) { return bench.count * (uint32_t)sizeof(struct uniform); }

static SDL_GPUGraphicsPipeline *new_draw_pipeline(SDL_GPUShader *fragment) {
    SDL_GPUShader *vertex = has(INDEXED) ? VERTEX_SHADER(vert_indexed, .num_storage_buffers = 1)
                                         : VERTEX_SHADER(vert_uniform, .num_uniform_buffers = 1);
    return new_pipeline(mesh_pipeline(vertex, fragment));
}

static void draw_setup(void) {
    bool material = bench.workload == DRAW_MATERIAL;
    new_image(SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, TARGET, TARGET);
    for (uint32_t i = 0; i < (material ? MESHES : 1); i++) {
        struct mesh mesh = make_mesh(i);
        meshes[i].buffer = new_filled_buffer(SDL_GPU_BUFFERUSAGE_VERTEX, &mesh, sizeof mesh);
    }
    if (has(INDEXED)) {
        upload = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, uniform_bytes());
        buffers[0] = new_buffer(SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ, uniform_bytes());
    }
    if (!material) {
        pipelines[0] = new_draw_pipeline(FRAGMENT_SHADER(frag_plain, .num_samplers = 0));
        return;
    }
    pipelines[0] = new_draw_pipeline(FRAGMENT_SHADER(frag_material0, .num_samplers = 1));
    pipelines[1] = new_draw_pipeline(FRAGMENT_SHADER(frag_material1, .num_samplers = 1));
    SDL_GPUSampler *sampler = need(SDL_CreateGPUSampler(device, &(SDL_GPUSamplerCreateInfo){0}));
    for (uint32_t i = 0; i < TEXTURES; i++)
        materials[i] = (SDL_GPUTextureSamplerBinding){new_numbered_texture(i), sampler};
}

static void draw_frame(uint32_t n) {
    const bool material = bench.workload == DRAW_MATERIAL, indexed = has(INDEXED);
    const struct uniform *uniforms = bench.uniforms[n % 2];
    SDL_GPUCommandBuffer *commands = begin();
    if (indexed) {
        memcpy(map(upload, true), uniforms, uniform_bytes());
        SDL_UnmapGPUTransferBuffer(device, upload);
        SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
        copy_to_buffer(copy, upload, 0, buffers[0], 0, uniform_bytes(), true);
        SDL_EndGPUCopyPass(copy);
    }
    SDL_GPURenderPass *pass = begin_pass(commands, n);
    SDL_BindGPUGraphicsPipeline(pass, pipelines[0]);
    SDL_BindGPUVertexBuffers(pass, 0, &meshes[0], 1);
    if (indexed) SDL_BindGPUVertexStorageBuffers(pass, 0, &buffers[0], 1);
    for (uint32_t i = 0; i < bench.count; i++) {
        if (material) {
            if (i % PIPELINE_RUN == 0) SDL_BindGPUGraphicsPipeline(pass, pipelines[draw_pipeline(i)]);
            SDL_BindGPUVertexBuffers(pass, 0, &meshes[draw_mesh(i)], 1);
            SDL_BindGPUFragmentSamplers(pass, 0, &materials[draw_texture(i)], 1);
        }
        if (!indexed) SDL_PushGPUVertexUniformData(commands, 0, &uniforms[i], sizeof(struct uniform));
        SDL_DrawGPUPrimitives(pass, 3, 1, 0, indexed ? i : 0);
    }
    SDL_EndGPURenderPass(pass);
    submit(commands, n);
}

const struct method draws_methods[] = {
    {STARTUP, PLAIN, "plain", 0, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, PLAIN, "push", 0, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, TUNED, "indexed", INDEXED, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, PLAIN, "push", 0, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, TUNED, "indexed", INDEXED, draw_setup, draw_frame, NULL, image_result},
    {0},
};
