/* The same steps on SDL_GPU, where it has the call. */
#include "calls/call.h"
#include "sdl_gpu/shared.h"

#define LIBRARY LIBRARY_SDL

/* For calls that take new descriptor sets. lavapipe maps memory for each set, and crashes when the mappings run out. */
enum { MOST_SETS = THOUSAND };

static struct {
    SDL_GPUBufferBinding meshes[2], indices[2];
    SDL_GPUTextureSamplerBinding textures[2];
    SDL_GPUBuffer *storage[2], *arguments;
    SDL_GPUTexture *mipmapped;
    SDL_GPUGraphicsPipeline *drawing[2];
    SDL_GPUGraphicsPipelineCreateInfo drawing_info;
    SDL_GPUComputePipeline *computing;
} stage;

static SDL_GPUCommandBuffer *commands;
static SDL_GPURenderPass *pass;
static SDL_GPUCopyPass *copy;
static void **made;

void open_sdl(void) {
    peer_open();
    made = allocate(MILLION * sizeof *made);
    new_image(SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, SIDE, SIDE);
    upload = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, AREA_BYTES);
    downloads[0] = new_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, AREA_BYTES);
    memset(map(upload, false), 0, AREA_BYTES);
    SDL_UnmapGPUTransferBuffer(device, upload);
    SDL_GPUSampler *sampler = need(SDL_CreateGPUSampler(device, &(SDL_GPUSamplerCreateInfo){0}));
    for (int i = 0; i < 2; i++) {
        stage.meshes[i].buffer = new_filled_buffer(SDL_GPU_BUFFERUSAGE_VERTEX, zeros, sizeof(struct mesh));
        stage.indices[i].buffer = new_filled_buffer(SDL_GPU_BUFFERUSAGE_INDEX, zeros, PIECE_BYTES);
        stage.storage[i] = new_filled_buffer(STORAGE, zeros, AREA_BYTES);
        stage.textures[i] = (SDL_GPUTextureSamplerBinding){new_filled_texture(SIDE, zeros), sampler};
    }
    stage.arguments = new_filled_buffer(SDL_GPU_BUFFERUSAGE_INDIRECT, indirect_arguments, sizeof indirect_arguments);
    stage.mipmapped = new_levels(FORMAT, SDL_GPU_TEXTUREUSAGE_SAMPLER | SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, SIDE, SIDE,
                                 (uint32_t)SDL_MostSignificantBitIndex32(SIDE) + 1);
    SDL_GPUShader *vertex = VERTEX_SHADER(vert_uniform, .num_uniform_buffers = 1);
    stage.drawing_info = mesh_pipeline(vertex, FRAGMENT_SHADER(frag_material0, .num_samplers = 1));
    stage.drawing[0] = new_pipeline(stage.drawing_info);
    stage.drawing[1] = new_pipeline(mesh_pipeline(vertex, FRAGMENT_SHADER(frag_material1, .num_samplers = 1)));
    stage.computing = new_kernel(comp_counter, sizeof comp_counter, 0, 1);
}

static SDL_GPURenderPass *begin_render(void) {
    SDL_GPUColorTargetInfo target = cleared(image, 0);
    return SDL_BeginGPURenderPass(commands, &target, 1, NULL);
}

static void open_frame(void) { commands = begin(); }
static void close_frame(void) { submit(commands, 0); }
static void await_frame(void) { peer_wait(0); }

static void open_render(void) {
    open_frame();
    pass = begin_render();
    SDL_BindGPUGraphicsPipeline(pass, stage.drawing[0]);
    SDL_BindGPUVertexBuffers(pass, 0, &stage.meshes[0], 1);
    SDL_BindGPUIndexBuffer(pass, &stage.indices[0], SDL_GPU_INDEXELEMENTSIZE_16BIT);
    SDL_BindGPUFragmentSamplers(pass, 0, &stage.textures[0], 1);
    SDL_PushGPUVertexUniformData(commands, 0, zeros, sizeof(struct uniform));
}

static void close_render(void) {
    SDL_EndGPURenderPass(pass);
    close_frame();
}
static void open_copy(void) {
    open_frame();
    copy = SDL_BeginGPUCopyPass(commands);
}
static void close_copy(void) {
    SDL_EndGPUCopyPass(copy);
    close_frame();
}

/* SDL frees released objects as it finds frames finished, so for releases the wait is timed too. */
static void close_and_await(void) {
    close_frame();
    await_frame();
}

static const struct scope alone = {NULL, NULL, NULL};
static const struct scope in_frame = {open_frame, close_frame, await_frame};
static const struct scope releasing = {open_frame, close_and_await, NULL};
static const struct scope in_render = {open_render, close_render, await_frame};
static const struct scope in_copy = {open_copy, close_copy, await_frame};

static void draw(void) { SDL_DrawGPUPrimitives(pass, 3, 1, 0, 0); }

/* To see what the one before it wrote, a dispatch needs a pass of its own. */
static SDL_GPUComputePass *begin_dispatch(SDL_GPUBuffer *written) {
    SDL_GPUComputePass *compute =
        SDL_BeginGPUComputePass(commands, NULL, 0, &(SDL_GPUStorageBufferReadWriteBinding){.buffer = written}, 1);
    SDL_BindGPUComputePipeline(compute, stage.computing);
    return compute;
}

static void dispatch(SDL_GPUBuffer *written) {
    SDL_GPUComputePass *compute = begin_dispatch(written);
    SDL_DispatchGPUCompute(compute, 1, 1, 1);
    SDL_EndGPUComputePass(compute);
}

static SDL_GPUTextureRegion patch(uint32_t i) {
    struct point at = patch_origin(i);
    return (SDL_GPUTextureRegion){
        .texture = stage.textures[0].texture, .x = at.x, .y = at.y, .w = PATCH, .h = PATCH, .d = 1};
}

static void write_piece(uint32_t i) {
    memcpy((uint8_t *)map(upload, false) + piece_offset(i), zeros, PIECE_BYTES);
    SDL_UnmapGPUTransferBuffer(device, upload);
}

CALL("frame_begin + frame_submit", in_frame, MILLION) { SDL_SubmitGPUCommandBuffer(begin()); }
CALL("frame_begin + frame_discard", alone, MILLION) { SDL_CancelGPUCommandBuffer(begin()); }
CALL("group_push + group_pop", in_frame, MILLION) {
    SDL_PushGPUDebugGroup(commands, "group");
    SDL_PopGPUDebugGroup(commands);
}
CALL("mark", in_frame, MILLION) { SDL_InsertGPUDebugLabel(commands, "mark"); }
CALL("render_begin + pass_end", in_frame, MILLION) { SDL_EndGPURenderPass(begin_render()); }
CALL("compute_begin + pass_end", in_frame, MILLION) {
    SDL_EndGPUComputePass(SDL_BeginGPUComputePass(commands, NULL, 0, NULL, 0));
}
CALL("copy_begin + pass_end", in_frame, MILLION) { SDL_EndGPUCopyPass(SDL_BeginGPUCopyPass(commands)); }

CALL("draw", in_render, MILLION) { draw(); }
CALL("draw_indexed", in_render, MILLION) { SDL_DrawGPUIndexedPrimitives(pass, 3, 1, 0, 0, 0); }
CALL("draw_indirect", in_render, MILLION) { SDL_DrawGPUPrimitivesIndirect(pass, stage.arguments, 0, 1); }
CALL("draw_indexed_indirect", in_render, MILLION) { SDL_DrawGPUIndexedPrimitivesIndirect(pass, stage.arguments, 0, 1); }
CALL("bind_pipeline, its binds + draw", in_render, MOST_SETS) {
    SDL_BindGPUGraphicsPipeline(pass, stage.drawing[i % 2]);
    draw();
}
CALL("bind_vertices + draw", in_render, MILLION) {
    SDL_BindGPUVertexBuffers(pass, 0, &stage.meshes[i % 2], 1);
    draw();
}
CALL("bind_indices + draw_indexed", in_render, MILLION) {
    SDL_BindGPUIndexBuffer(pass, &stage.indices[i % 2], SDL_GPU_INDEXELEMENTSIZE_16BIT);
    SDL_DrawGPUIndexedPrimitives(pass, 3, 1, 0, 0, 0);
}
CALL("bind_texture + draw", in_render, MOST_SETS) {
    SDL_BindGPUFragmentSamplers(pass, 0, &stage.textures[i % 2], 1);
    draw();
}
CALL("set_uniforms + draw", in_render, MILLION) {
    SDL_PushGPUVertexUniformData(commands, 0, &(struct uniform){.color[0] = (float)i}, sizeof(struct uniform));
    draw();
}
CALL("set_scissor + draw", in_render, MILLION) {
    SDL_SetGPUScissor(pass, &(SDL_Rect){(int)(i % 8), 0, 8, 8});
    draw();
}
CALL("set_viewport + draw", in_render, MILLION) {
    SDL_SetGPUViewport(pass, &(SDL_GPUViewport){(float)(i % 8), 0, 8, 8, 0, 1});
    draw();
}
CALL("set_stencil_reference + draw", in_render, MILLION) {
    SDL_SetGPUStencilReference(pass, (uint8_t)i);
    draw();
}
CALL("set_blend_constant + draw", in_render, MILLION) {
    SDL_SetGPUBlendConstants(pass, (SDL_FColor){.r = (float)(i % 2)});
    draw();
}

CALL("dispatch", in_frame, MOST_SETS) { dispatch(stage.storage[0]); }
CALL("bind_buffer + dispatch", in_frame, MOST_SETS) { dispatch(stage.storage[i % 2]); }
CALL("dispatch_indirect", in_frame, MOST_SETS) {
    SDL_GPUComputePass *compute = begin_dispatch(stage.storage[0]);
    SDL_DispatchGPUComputeIndirect(compute, stage.arguments, DISPATCH_ARGUMENTS_AT);
    SDL_EndGPUComputePass(compute);
}

CALL("write_buffer", in_copy, MILLION) {
    write_piece(i);
    copy_to_buffer(copy, upload, piece_offset(i), stage.storage[0], piece_offset(i), PIECE_BYTES, false);
}
CALL("write_texture", in_copy, MILLION) {
    write_piece(i);
    copy_to_texture(copy, upload, piece_offset(i), stage.textures[0].texture, patch_origin(i), PATCH, PATCH, false);
}
CALL("copy_buffer", in_copy, MILLION) {
    SDL_CopyGPUBufferToBuffer(copy, &(SDL_GPUBufferLocation){stage.storage[1], 0},
                              &(SDL_GPUBufferLocation){stage.storage[0], piece_offset(i)}, PIECE_BYTES, false);
}
CALL("copy_texture", in_copy, MILLION) {
    SDL_GPUTextureRegion to = patch(i);
    SDL_CopyGPUTextureToTexture(copy, &(SDL_GPUTextureLocation){.texture = stage.textures[1].texture},
                                &(SDL_GPUTextureLocation){.texture = to.texture, .x = to.x, .y = to.y}, PATCH, PATCH, 1,
                                false);
}
CALL("copy_to_texture", in_copy, MILLION) {
    copy_to_texture(copy, upload, piece_offset(i), stage.textures[0].texture, patch_origin(i), PATCH, PATCH, false);
}
CALL("copy_to_buffer", in_copy, MILLION) {
    SDL_GPUTextureRegion from = patch(i);
    SDL_DownloadFromGPUTexture(
        copy, &from, &(SDL_GPUTextureTransferInfo){.transfer_buffer = downloads[0], .offset = piece_offset(i)});
}
CALL("read_buffer", in_copy, MILLION) {
    SDL_DownloadFromGPUBuffer(copy, &(SDL_GPUBufferRegion){stage.storage[0], piece_offset(i), PIECE_BYTES},
                              &(SDL_GPUTransferBufferLocation){downloads[0], piece_offset(i)});
}
CALL("blit", in_frame, MILLION) {
    SDL_GPUTextureRegion to = patch(i);
    SDL_BlitGPUTexture(
        commands, &(SDL_GPUBlitInfo){.source = {.texture = stage.textures[0].texture, .w = SIDE, .h = SIDE},
                                     .destination = {.texture = image, .x = to.x, .y = to.y, .w = PATCH, .h = PATCH},
                                     .load_op = SDL_GPU_LOADOP_LOAD,
                                     .filter = SDL_GPU_FILTER_LINEAR});
}
CALL("generate_mipmaps", in_frame, MILLION) { SDL_GenerateMipmapsForGPUTexture(commands, stage.mipmapped); }

CALL("device_create", alone, TWICE) {
    made[i] = need(SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, "vulkan"));
}
THEN("device_destroy", alone) { SDL_DestroyGPUDevice(made[i]); }
CALL("buffer_create", in_frame, MILLION) { made[i] = new_buffer(SDL_GPU_BUFFERUSAGE_VERTEX, PIECE_BYTES); }
THEN("buffer_destroy", releasing) { SDL_ReleaseGPUBuffer(device, made[i]); }
/* SDL searches a list for each buffer that a frame uses, so larger counts would take minutes. */
CALL("buffer_create with data", in_copy, 30 * THOUSAND) {
    made[i] = new_buffer(SDL_GPU_BUFFERUSAGE_VERTEX, PIECE_BYTES);
    write_piece(i);
    copy_to_buffer(copy, upload, piece_offset(i), made[i], 0, PIECE_BYTES, false);
}
THEN("bind_vertices of each + draw", in_render) {
    SDL_BindGPUVertexBuffers(pass, 0, &(SDL_GPUBufferBinding){.buffer = made[i]}, 1);
    draw();
}
THEN("buffer_destroy, after use", releasing) { SDL_ReleaseGPUBuffer(device, made[i]); }
CALL("buffer_map + buffer_unmap", alone, MILLION) {
    map(upload, false);
    SDL_UnmapGPUTransferBuffer(device, upload);
}
CALL("texture_create", in_frame, MILLION) { made[i] = new_texture(SDL_GPU_TEXTUREUSAGE_SAMPLER, PATCH, PATCH); }
THEN("texture_destroy", releasing) { SDL_ReleaseGPUTexture(device, made[i]); }
/* Each is one of the driver's, of which there may be only 4,000. */
CALL("sampler_create", alone, THOUSAND) {
    made[i] = need(SDL_CreateGPUSampler(device, &(SDL_GPUSamplerCreateInfo){.address_mode_v = i % 3}));
}
THEN("sampler_destroy", releasing) { SDL_ReleaseGPUSampler(device, made[i]); }
CALL("shader_create", alone, MILLION) {
    made[i] = FRAGMENT_SHADER(frag_lit, .num_samplers = 2, .num_uniform_buffers = 1);
}
THEN("shader_destroy", releasing) { SDL_ReleaseGPUShader(device, made[i]); }
CALL("pipeline_create, the same again", alone, MILLION) { made[i] = new_pipeline(stage.drawing_info); }
THEN("pipeline_destroy", releasing) { SDL_ReleaseGPUGraphicsPipeline(device, made[i]); }
