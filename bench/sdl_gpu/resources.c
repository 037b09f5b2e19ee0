/* Making and reading back what several workloads need. */
#include "sdl_gpu/shared.h"

SDL_GPUTransferBuffer *upload, *downloads[IN_FLIGHT];
SDL_GPUTexture *image;
SDL_GPUBuffer *buffers[BUFFERS];
static uint32_t image_w, image_h;

SDL_GPUBuffer *new_buffer(SDL_GPUBufferUsageFlags usage, uint32_t size) {
    return need(SDL_CreateGPUBuffer(device, &(SDL_GPUBufferCreateInfo){.usage = usage, .size = size}));
}

SDL_GPUTransferBuffer *new_transfer(SDL_GPUTransferBufferUsage usage, uint32_t size) {
    return need(SDL_CreateGPUTransferBuffer(device, &(SDL_GPUTransferBufferCreateInfo){.usage = usage, .size = size}));
}

SDL_GPUTexture *new_levels(SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage, uint32_t w, uint32_t h,
                           uint32_t levels) {
    return need(SDL_CreateGPUTexture(device, &(SDL_GPUTextureCreateInfo){.type = SDL_GPU_TEXTURETYPE_2D,
                                                                         .format = format,
                                                                         .usage = usage,
                                                                         .width = w,
                                                                         .height = h,
                                                                         .layer_count_or_depth = 1,
                                                                         .num_levels = levels}));
}

SDL_GPUTexture *new_texture(SDL_GPUTextureUsageFlags usage, uint32_t w, uint32_t h) {
    return new_levels(FORMAT, usage, w, h, 1);
}

void new_image(SDL_GPUTextureUsageFlags usage, uint32_t w, uint32_t h) {
    image = new_texture(usage, image_w = w, image_h = h);
}

void *map(SDL_GPUTransferBuffer *transfer, bool cycle) {
    return need(SDL_MapGPUTransferBuffer(device, transfer, cycle));
}

void copy_to_buffer(SDL_GPUCopyPass *pass, SDL_GPUTransferBuffer *from, uint32_t from_offset, SDL_GPUBuffer *to,
                    uint32_t to_offset, uint32_t size, bool cycle) {
    SDL_UploadToGPUBuffer(pass, &(SDL_GPUTransferBufferLocation){from, from_offset},
                          &(SDL_GPUBufferRegion){to, to_offset, size}, cycle);
}

void copy_to_texture(SDL_GPUCopyPass *pass, SDL_GPUTransferBuffer *from, uint32_t offset, SDL_GPUTexture *to,
                     struct point at, uint32_t w, uint32_t h, bool cycle) {
    SDL_UploadToGPUTexture(pass, &(SDL_GPUTextureTransferInfo){.transfer_buffer = from, .offset = offset},
                           &(SDL_GPUTextureRegion){.texture = to, .x = at.x, .y = at.y, .w = w, .h = h, .d = 1}, cycle);
}

void download_buffer(SDL_GPUCommandBuffer *commands, SDL_GPUBuffer *from, uint32_t size, SDL_GPUTransferBuffer *to) {
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    SDL_DownloadFromGPUBuffer(pass, &(SDL_GPUBufferRegion){from, 0, size}, &(SDL_GPUTransferBufferLocation){to, 0});
    SDL_EndGPUCopyPass(pass);
}

void download_image(SDL_GPUCommandBuffer *commands, SDL_GPUTransferBuffer *to) {
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    SDL_DownloadFromGPUTexture(pass, &(SDL_GPUTextureRegion){.texture = image, .w = image_w, .h = image_h, .d = 1},
                               &(SDL_GPUTextureTransferInfo){.transfer_buffer = to});
    SDL_EndGPUCopyPass(pass);
}

void fill(SDL_GPUBuffer *buffer, SDL_GPUTexture *texture, uint32_t w, const void *data, uint32_t size) {
    SDL_GPUTransferBuffer *transfer = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, size);
    void *mapped = map(transfer, false);
    if (data) memcpy(mapped, data, size);
    else memset(mapped, 0, size);
    SDL_UnmapGPUTransferBuffer(device, transfer);
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    if (buffer) copy_to_buffer(pass, transfer, 0, buffer, 0, size, false);
    if (w) copy_to_texture(pass, transfer, 0, texture, (struct point){0, 0}, w, size / 4 / w, false);
    SDL_EndGPUCopyPass(pass);
    submit_unfenced(commands);
    SDL_ReleaseGPUTransferBuffer(device, transfer);
}

void finish_download(SDL_GPUCommandBuffer *commands, SDL_GPUTransferBuffer *transfer, void *out, uint32_t size) {
    submit(commands, 0);
    peer_wait(0);
    memcpy(out, map(transfer, false), size);
}

void fetch(SDL_GPUBuffer *buffer, void *out, uint32_t size) {
    SDL_GPUTransferBuffer *transfer = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, size);
    SDL_GPUCommandBuffer *commands = begin();
    if (buffer) download_buffer(commands, buffer, size, transfer);
    else download_image(commands, transfer);
    finish_download(commands, transfer, out, size);
}

void image_result(void *out) { fetch(NULL, out, image_w * image_h * 4); }

SDL_GPUColorTargetInfo cleared(SDL_GPUTexture *texture, uint32_t n) {
    struct pixel c = clear_color(n);
    return (SDL_GPUColorTargetInfo){.texture = texture,
                                    .clear_color = {unorm(c.r), unorm(c.g), unorm(c.b), unorm(c.a)},
                                    .load_op = SDL_GPU_LOADOP_CLEAR,
                                    .store_op = SDL_GPU_STOREOP_STORE};
}

SDL_GPURenderPass *begin_pass(SDL_GPUCommandBuffer *commands, uint32_t n) {
    SDL_GPUColorTargetInfo target = cleared(image, n);
    target.cycle = true;
    return SDL_BeginGPURenderPass(commands, &target, 1, NULL);
}

SDL_GPUBuffer *new_filled_buffer(SDL_GPUBufferUsageFlags usage, const void *data, uint32_t size) {
    SDL_GPUBuffer *buffer = new_buffer(usage, size);
    fill(buffer, NULL, 0, data, size);
    return buffer;
}

SDL_GPUTexture *new_filled_texture(uint32_t side, const void *data) {
    SDL_GPUTexture *texture = new_texture(SDL_GPU_TEXTUREUSAGE_SAMPLER, side, side);
    fill(NULL, texture, side, data, side * side * 4);
    return texture;
}

SDL_GPUTexture *new_numbered_texture(uint32_t index) {
    struct pixel texels[TEXTURE_SIDE * TEXTURE_SIDE];
    make_texture(index, texels);
    return new_filled_texture(TEXTURE_SIDE, texels);
}

void download_level(SDL_GPUCopyPass *pass, SDL_GPUTexture *from, uint32_t level, uint32_t side,
                    SDL_GPUTransferBuffer *to, uint32_t offset) {
    SDL_DownloadFromGPUTexture(
        pass, &(SDL_GPUTextureRegion){.texture = from, .mip_level = level, .w = side, .h = side, .d = 1},
        &(SDL_GPUTextureTransferInfo){.transfer_buffer = to, .offset = offset});
}

SDL_GPUShader *new_shader(const uint32_t *code, size_t size, SDL_GPUShaderCreateInfo info) {
    info.code = (const Uint8 *)code;
    info.code_size = size;
    info.entrypoint = "main";
    info.format = SDL_GPU_SHADERFORMAT_SPIRV;
    return need(SDL_CreateGPUShader(device, &info));
}

SDL_GPUGraphicsPipelineCreateInfo mesh_pipeline(SDL_GPUShader *vertex, SDL_GPUShader *fragment) {
    static const SDL_GPUVertexBufferDescription buffer = {.pitch = sizeof(struct vertex)};
    static const SDL_GPUVertexAttribute attribute = {.format = SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3};
    static const SDL_GPUColorTargetDescription target = {.format = FORMAT};
    return (SDL_GPUGraphicsPipelineCreateInfo){
        .vertex_shader = vertex,
        .fragment_shader = fragment,
        .vertex_input_state = {&buffer, 1, &attribute, 1},
        .primitive_type = SDL_GPU_PRIMITIVETYPE_TRIANGLELIST,
        .rasterizer_state = {.enable_depth_clip = true},
        .target_info = {.color_target_descriptions = &target, .num_color_targets = 1}};
}

SDL_GPUGraphicsPipeline *new_pipeline(SDL_GPUGraphicsPipelineCreateInfo info) {
    return need(SDL_CreateGPUGraphicsPipeline(device, &info));
}

SDL_GPUComputePipeline *new_kernel(const uint32_t *code, size_t size, uint32_t inputs, uint32_t threads) {
    return need(
        SDL_CreateGPUComputePipeline(device, &(SDL_GPUComputePipelineCreateInfo){.code = (const Uint8 *)code,
                                                                                 .code_size = size,
                                                                                 .entrypoint = "main",
                                                                                 .format = SDL_GPU_SHADERFORMAT_SPIRV,
                                                                                 .num_readonly_storage_buffers = inputs,
                                                                                 .num_readwrite_storage_buffers = 1,
                                                                                 .threadcount_x = threads,
                                                                                 .threadcount_y = 1,
                                                                                 .threadcount_z = 1}));
}

SDL_GPUSampler *new_sampler(SDL_GPUSamplerAddressMode wrap, bool compare) {
    return need(SDL_CreateGPUSampler(device, &(SDL_GPUSamplerCreateInfo){.address_mode_u = wrap,
                                                                         .address_mode_v = wrap,
                                                                         .compare_op = SDL_GPU_COMPAREOP_LESS_OR_EQUAL,
                                                                         .enable_compare = compare}));
}

SDL_GPUDepthStencilTargetInfo cleared_depth(SDL_GPUTexture *texture, SDL_GPUStoreOp store) {
    return (SDL_GPUDepthStencilTargetInfo){.texture = texture,
                                           .clear_depth = 1,
                                           .load_op = SDL_GPU_LOADOP_CLEAR,
                                           .store_op = store,
                                           .stencil_load_op = SDL_GPU_LOADOP_DONT_CARE,
                                           .stencil_store_op = SDL_GPU_STOREOP_DONT_CARE};
}

SDL_GPUGraphicsPipelineCreateInfo depth_pipeline(SDL_GPUShader *vertex, SDL_GPUShader *fragment) {
    SDL_GPUGraphicsPipelineCreateInfo info = mesh_pipeline(vertex, fragment);
    info.depth_stencil_state = (SDL_GPUDepthStencilState){
        .compare_op = SDL_GPU_COMPAREOP_LESS, .enable_depth_test = true, .enable_depth_write = true};
    info.target_info.depth_stencil_format = DEPTH_FORMAT;
    info.target_info.has_depth_stencil_target = true;
    return info;
}
