/* create_destroy, create_use_destroy, create_textures, pipelines_cold and pipelines_warm. */
#include "wgpu_native/shared.h"

static void create_all(void) {
    for (uint32_t i = 0; i < bench.count; i++) buffers[i] = new_buffer(WGPUBufferUsage_Vertex | COPYABLE, BUFFER_BYTES);
}

static void create_frame(uint32_t n) {
    create_all();
    for (uint32_t i = 0; i < bench.count; i++) wgpuBufferRelease(buffers[i]);
    submit(NULL, n);
}

static void create_result(void *out) {
    create_all();
    wgpuQueueWriteBuffer(queue, buffers[last_buffer()], 0, bench.source[0], BUFFER_BYTES);
    fetch(buffers[last_buffer()], out, BUFFER_BYTES);
}

static struct program program;
static WGPURenderPipeline pipeline;

static void pixels_setup(void) {
    new_image(WGPUTextureUsage_RenderAttachment, TARGET, TARGET);
    reserve_uniforms(bench.count, sizeof(struct uniform), WGPUShaderStage_Vertex);
}

static void new_pixel_program(void) {
    program = new_program(draw_wgsl, NULL, WGPUShaderStage_Vertex, sizeof(struct uniform));
}

static void draw_pixel(WGPURenderPassEncoder pass, WGPUBuffer mesh, uint32_t n, uint32_t i) {
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, mesh, 0, sizeof(struct mesh));
    set_uniforms(pass, &program, &bench.uniforms[n % 2][i], sizeof(struct uniform));
    wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
}

static void use_setup(void) {
    pixels_setup();
    new_pixel_program();
    pipeline = new_pipeline(&program, (struct pipeline_choices){.fragment = "plain", .vertices = &mesh_vertices});
}

static void use_frame(uint32_t n) {
    WGPUCommandEncoder encoder = begin_with_uniforms(n);
    WGPURenderPassEncoder pass = begin_pass(encoder, n);
    wgpuRenderPassEncoderSetPipeline(pass, pipeline);
    for (uint32_t i = 0; i < bench.count; i++) {
        struct mesh mesh = make_mesh(draw_mesh(i));
        WGPUBuffer buffer = new_filled_buffer(WGPUBufferUsage_Vertex, &mesh, sizeof mesh);
        draw_pixel(pass, buffer, n, i);
        wgpuBufferRelease(buffer);
    }
    end_pass(pass);
    submit_with_uniforms(encoder, n);
}

static WGPUTexture tiles[TILES];

static void textures_frame(uint32_t n) {
    for (uint32_t i = 0; i < bench.count && tiles[i]; i++) wgpuTextureRelease(tiles[i]);
    for (uint32_t i = 0; i < bench.count; i++) tiles[i] = new_filled_texture(TILE_SIDE, tile_data(n, i));
    submit(NULL, n);
}

static void textures_result(void *out) { fetch_levels(tiles, bench.count, 0, out); }

static void variants_setup(void) {
    struct mesh mesh = make_mesh(0);
    pixels_setup();
    buffers[0] = new_filled_buffer(WGPUBufferUsage_Vertex, &mesh, sizeof mesh);
}

/* webgpu.h has no pipeline cache, so "warm" is the driver's. */
static void variants_frame(uint32_t n) {
    new_pixel_program();
    WGPUCommandEncoder encoder = begin_with_uniforms(n);
    WGPURenderPassEncoder pass = begin_pass(encoder, n);
    for (uint32_t i = 0; i < bench.count; i++) {
        char code[sizeof variant_wgsl + 32];
        snprintf(code, sizeof code, "%s const MARK = %uu;", variant_wgsl, mix(i));
        const struct pipeline_choices choices = {
            .fragment = "variant", .shader = new_shader(code), .vertices = &mesh_vertices};
        wgpuRenderPassEncoderSetPipeline(pass, new_pipeline(&program, choices));
        draw_pixel(pass, buffers[0], n, i);
    }
    end_pass(pass);
    submit_with_uniforms(encoder, n);
}

const struct method creation_methods[] = {
    {CREATE_DESTROY, PLAIN, "plain", 0, NULL, create_frame, NULL, create_result},
    {CREATE_USE_DESTROY, PLAIN, "offset", 0, use_setup, use_frame, NULL, image_result},
    {CREATE_USE_DESTROY, PLAIN, "push", PUSH, use_setup, use_frame, NULL, image_result},
    {CREATE_TEXTURES, PLAIN, "plain", 0, NULL, textures_frame, NULL, textures_result},
    {PIPELINES_COLD, PLAIN, "plain", 0, variants_setup, variants_frame, NULL, image_result},
    {PIPELINES_WARM, PLAIN, "plain", 0, variants_setup, variants_frame, NULL, image_result},
    {0},
};
