/* create_destroy, create_use_destroy, create_textures, pipelines_cold and pipelines_warm. */
#include "sdl_gpu/shared.h"

static void create_all(void) {
    for (uint32_t i = 0; i < bench.count; i++) buffers[i] = new_buffer(SDL_GPU_BUFFERUSAGE_VERTEX, BUFFER_BYTES);
}

static void create_frame(uint32_t n) {
    create_all();
    for (uint32_t i = 0; i < bench.count; i++) SDL_ReleaseGPUBuffer(device, buffers[i]);
    submit(begin(), n);
}

static void create_result(void *out) {
    create_all();
    fill(buffers[last_buffer()], NULL, 0, bench.source[0], BUFFER_BYTES);
    fetch(buffers[last_buffer()], out, BUFFER_BYTES);
}

static SDL_GPUGraphicsPipeline *pipeline;

static void draw_pixel(SDL_GPUCommandBuffer *commands, SDL_GPURenderPass *pass, SDL_GPUBuffer *mesh, uint32_t n,
                       uint32_t i) {
    SDL_BindGPUVertexBuffers(pass, 0, &(SDL_GPUBufferBinding){.buffer = mesh}, 1);
    SDL_PushGPUVertexUniformData(commands, 0, &bench.uniforms[n % 2][i], sizeof(struct uniform));
    SDL_DrawGPUPrimitives(pass, 3, 1, 0, 0);
}

static void use_setup(void) {
    new_image(SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, TARGET, TARGET);
    upload = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, BUFFERS * sizeof(struct mesh));
    pipeline = new_pipeline(mesh_pipeline(VERTEX_SHADER(vert_uniform, .num_uniform_buffers = 1),
                                          FRAGMENT_SHADER(frag_plain, .num_samplers = 0)));
}

static void use_frame(uint32_t n) {
    const uint32_t size = sizeof(struct mesh);
    struct mesh *meshes = map(upload, true);
    for (uint32_t i = 0; i < bench.count; i++) meshes[i] = make_mesh(draw_mesh(i));
    SDL_UnmapGPUTransferBuffer(device, upload);
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    for (uint32_t i = 0; i < bench.count; i++) {
        buffers[i] = new_buffer(SDL_GPU_BUFFERUSAGE_VERTEX, size);
        copy_to_buffer(copy, upload, i * size, buffers[i], 0, size, false);
    }
    SDL_EndGPUCopyPass(copy);
    SDL_GPURenderPass *pass = begin_pass(commands, n);
    SDL_BindGPUGraphicsPipeline(pass, pipeline);
    for (uint32_t i = 0; i < bench.count; i++) draw_pixel(commands, pass, buffers[i], n, i);
    SDL_EndGPURenderPass(pass);
    submit(commands, n);
    for (uint32_t i = 0; i < bench.count; i++) SDL_ReleaseGPUBuffer(device, buffers[i]);
}

static SDL_GPUTexture *tiles[TILES];

static void textures_frame(uint32_t n) {
    if (!upload) upload = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, bench.count * TILE_BYTES);
    for (uint32_t i = 0; i < bench.count; i++) SDL_ReleaseGPUTexture(device, tiles[i]);
    memcpy(map(upload, true), tile_data(n, 0), bench.count * TILE_BYTES);
    SDL_UnmapGPUTransferBuffer(device, upload);
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    for (uint32_t i = 0; i < bench.count; i++) {
        tiles[i] = new_texture(SDL_GPU_TEXTUREUSAGE_SAMPLER, TILE_SIDE, TILE_SIDE);
        copy_to_texture(pass, upload, i * TILE_BYTES, tiles[i], (struct point){0, 0}, TILE_SIDE, TILE_SIDE, false);
    }
    SDL_EndGPUCopyPass(pass);
    submit(commands, n);
}

static void textures_result(void *out) {
    SDL_GPUTransferBuffer *gathered = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, bench.count * TILE_BYTES);
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    for (uint32_t i = 0; i < bench.count; i++) download_level(pass, tiles[i], 0, TILE_SIDE, gathered, i * TILE_BYTES);
    SDL_EndGPUCopyPass(pass);
    finish_download(commands, gathered, out, bench.count * TILE_BYTES);
}

static void variants_setup(void) {
    struct mesh mesh = make_mesh(0);
    new_image(SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, TARGET, TARGET);
    buffers[0] = new_filled_buffer(SDL_GPU_BUFFERUSAGE_VERTEX, &mesh, sizeof mesh);
}

/* SDL has no cache of its own on disk, so "warm" is the driver's. */
static void variants_frame(uint32_t n) {
    SDL_GPUShader *vertex = VERTEX_SHADER(vert_uniform, .num_uniform_buffers = 1);
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPURenderPass *pass = begin_pass(commands, n);
    for (uint32_t i = 0; i < bench.count; i++) {
        uint32_t variant[COUNT(frag_variant)];
        make_variant(variant, frag_variant, sizeof variant, i);
        SDL_BindGPUGraphicsPipeline(pass,
                                    new_pipeline(mesh_pipeline(vertex, FRAGMENT_SHADER(variant, .num_samplers = 0))));
        draw_pixel(commands, pass, buffers[0], n, i);
    }
    SDL_EndGPURenderPass(pass);
    submit(commands, n);
}

const struct method creation_methods[] = {
    {CREATE_DESTROY, PLAIN, "plain", 0, NULL, create_frame, NULL, create_result},
    {CREATE_USE_DESTROY, PLAIN, "plain", 0, use_setup, use_frame, NULL, image_result},
    {CREATE_TEXTURES, PLAIN, "plain", 0, NULL, textures_frame, NULL, textures_result},
    {PIPELINES_COLD, PLAIN, "plain", 0, variants_setup, variants_frame, NULL, image_result},
    {PIPELINES_WARM, PLAIN, "plain", 0, variants_setup, variants_frame, NULL, image_result},
    {0},
};
