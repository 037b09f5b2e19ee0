/* The patterns of draws, on one thread and on several, and beside threads that load textures.
 * Group 0 has the material, the storage buffer or the skeleton: no pattern has two of them. */
#include "wgpu_native/shared.h"

#include "harness/crew.h"
#include "harness/loaders.h"
#include "harness/patterns.h"

enum { MATERIAL_BINDING = 1 + MATERIAL_TEXTURES };

static struct {
    WGPUBuffer vertices, indices;
    WGPUIndexFormat type;
    uint32_t count;
} meshes[MOST_MESHES];
static struct program program;
static uint32_t block_size;
static WGPURenderPipeline variants[MOST_PIPELINES];
static WGPUTextureView color, depth;
static WGPUBindGroup groups[STORAGE_BUFFERS];
static WGPUBuffer skeletons;
static WGPUTexture loaded[LOADERS][KEPT_TEXTURES];
static WGPUCommandBuffer recorded[1 + CREW]; /* the frame's uploads come first */

static WGPUBindGroupLayout make_materials(void) {
    const WGPUSampler samplers[] = {
        [CLAMPING] = new_sampler(WGPUFilterMode_Nearest, WGPUAddressMode_ClampToEdge, WGPUCompareFunction_Undefined),
        [REPEATING] = new_sampler(WGPUFilterMode_Nearest, WGPUAddressMode_Repeat, WGPUCompareFunction_Undefined)};
    const uint32_t last = pattern.texture_count + 1, count = last + uses(MATERIAL_BLOCK);
    WGPUBindGroupLayoutEntry slots[MATERIAL_BINDING + 1] = {sampler_entry(0, WGPUSamplerBindingType_Filtering)};
    for (uint32_t k = 1; k < last; k++) slots[k] = texture_entry(k, WGPUTextureSampleType_Float);
    slots[last] = (WGPUBindGroupLayoutEntry){
        .binding = MATERIAL_BINDING,
        .visibility = WGPUShaderStage_Fragment,
        .buffer = {.type = WGPUBufferBindingType_Uniform, .minBindingSize = sizeof(struct surface)}};
    WGPUBindGroupLayout layout = new_layout(slots, count);
    for (uint32_t i = 0; i < PATTERN_MATERIALS; i++) {
        WGPUBindGroupEntry entries[COUNT(slots)] = {{.sampler = samplers[material_sampler(i)]}};
        for (uint32_t k = 1; k < last; k++) {
            WGPUTexture texture = new_filled_texture(TEXTURE_SIDE, pattern.texels[i][k - 1]);
            entries[k] = (WGPUBindGroupEntry){.binding = k, .textureView = wgpuTextureCreateView(texture, NULL)};
        }
        entries[last] = (WGPUBindGroupEntry){
            .binding = MATERIAL_BINDING,
            .buffer = new_filled_buffer(WGPUBufferUsage_Uniform, &pattern.materials[i], sizeof(struct surface)),
            .size = sizeof(struct surface)};
        groups[i] = new_group(layout, entries, count);
    }
    return layout;
}

static WGPUBindGroupLayout new_vertex_layout(WGPUBufferBindingLayout buffer) {
    return new_layout(&(WGPUBindGroupLayoutEntry){.visibility = WGPUShaderStage_Vertex, .buffer = buffer}, 1);
}

static WGPUBindGroupLayout make_storage(void) {
    const size_t size = sizeof *pattern.stored;
    WGPUBindGroupLayout layout = new_vertex_layout(
        (WGPUBufferBindingLayout){.type = WGPUBufferBindingType_ReadOnlyStorage, .minBindingSize = size});
    for (uint32_t i = 0; i < STORAGE_BUFFERS; i++) {
        WGPUBuffer buffer = new_filled_buffer(WGPUBufferUsage_Storage, &pattern.stored[i], size);
        groups[i] = new_group(layout, &(WGPUBindGroupEntry){.buffer = buffer, .size = size}, 1);
    }
    return layout;
}

static WGPUBindGroupLayout make_skeletons(void) {
    const size_t size = sizeof(struct skeleton);
    WGPUBindGroupLayout layout = new_vertex_layout((WGPUBufferBindingLayout){
        .type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = true, .minBindingSize = size});
    new_transfers(WGPUMapMode_Write, skeleton_count() * size);
    skeletons = new_buffer(WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst, skeleton_count() * size);
    groups[0] = new_group(layout, &(WGPUBindGroupEntry){.buffer = skeletons, .size = size}, 1);
    return layout;
}

static bool keeps_line(const char *line) {
#define TAG(feature)            \
    {                           \
        "// " #feature, feature \
    }
    static const struct {
        const char *text;
        unsigned feature;
    } tags[] = {TAG(PACKED),         TAG(SKINNED),        TAG(STORAGE_BLOCK), TAG(BOTH_STAGES),
                TAG(FRAGMENT_BLOCK), TAG(MATERIAL_BLOCK), TAG(TEXTURED),      TAG(FOUR_TEXTURES)};
    for (size_t i = 0; i < COUNT(tags); i++)
        if (strstr(line, tags[i].text)) return uses(tags[i].feature);
    return true;
}

static struct program new_variant(WGPUBindGroupLayout layout, WGPUShaderStage stages, uint32_t index) {
    char lines[sizeof pattern_wgsl], code[sizeof pattern_wgsl + 32];
    memcpy(lines, pattern_wgsl, sizeof lines);
    char *end = code + snprintf(code, sizeof code, "const MARK = %uu;\n", mix(index));
    for (const char *line = strtok(lines, "\n"); line; line = strtok(NULL, "\n"))
        if (keeps_line(line)) end = stpcpy(stpcpy(end, line), "\n");
    return new_program(code, layout, stages, block_size);
}

/* A draw's two blocks are one here, which both stages see. */
static void make_pipelines(WGPUBindGroupLayout layout) {
    static const WGPUVertexFormat formats[] = {[FLOAT3] = WGPUVertexFormat_Float32x3,
                                               [FLOAT4] = WGPUVertexFormat_Float32x4,
                                               [UNORM8X4] = WGPUVertexFormat_Unorm8x4,
                                               [SNORM16X2] = WGPUVertexFormat_Snorm16x2,
                                               [UINT8X4] = WGPUVertexFormat_Uint8x4};
    const WGPUShaderStage stages =
        WGPUShaderStage_Vertex | (uses(BOTH_STAGES | FRAGMENT_BLOCK) ? WGPUShaderStage_Fragment : 0);
    WGPUVertexAttribute attributes[MOST_ATTRIBUTES];
    for (uint32_t i = 0; i < pattern.attribute_count; i++)
        attributes[i] = (WGPUVertexAttribute){formats[pattern.attributes[i].format], pattern.attributes[i].offset, i};
    const WGPUVertexBufferLayout vertices = {.stepMode = WGPUVertexStepMode_Vertex,
                                             .arrayStride = pattern.stride,
                                             .attributeCount = pattern.attribute_count,
                                             .attributes = attributes};
    block_size = uses(FRAGMENT_BLOCK) ? sizeof(struct blocks) : offsetof(struct blocks, surface);
    reserve_uniforms(bench.count, block_size, stages);
    program = new_variant(layout, stages, 0);
    for (uint32_t i = 0; i < pattern.pipeline_count; i++)
        variants[i] =
            new_pipeline(&program, (struct pipeline_choices){.fragment = "shade",
                                                             .shader = i ? new_variant(layout, stages, i).shader : NULL,
                                                             .vertices = &vertices,
                                                             .depth = &depth_test});
}

static void setup(void) {
    image = new_texture(WGPUTextureUsage_RenderAttachment, PATTERN_SIDE, PATTERN_SIDE);
    color = wgpuTextureCreateView(image, NULL);
    depth = wgpuTextureCreateView(
        new_levels(depth_test.format, WGPUTextureUsage_RenderAttachment, PATTERN_SIDE, PATTERN_SIDE, 1), NULL);
    make_pipelines(uses(TEXTURED)        ? make_materials()
                   : uses(STORAGE_BLOCK) ? make_storage()
                   : uses(SKINNED)       ? make_skeletons()
                                         : NULL);
    for (uint32_t i = 0; i < pattern.mesh_count; i++) {
        const struct indexed_mesh *mesh = &pattern.meshes[i];
        meshes[i].vertices = new_filled_buffer(WGPUBufferUsage_Vertex, mesh->vertices, mesh->vertex_bytes);
        meshes[i].indices = new_filled_buffer(WGPUBufferUsage_Index, mesh->indices, mesh->index_bytes);
        meshes[i].type = mesh->wide ? WGPUIndexFormat_Uint32 : WGPUIndexFormat_Uint16;
        meshes[i].count = mesh->index_count;
    }
}

static void replay(WGPURenderPassEncoder pass, uint32_t thread, uint32_t n) {
    const uint32_t end = first_draw(thread + 1);
    const struct blocks *blocks = pattern.blocks[n % 2];
    for (uint32_t i = first_draw(thread); i < end; i++) {
        const struct draw draw = pattern.draws[i];
        if (draw.sets & SET_PIPELINE) wgpuRenderPassEncoderSetPipeline(pass, variants[draw.pipeline]);
        if (draw.sets & SET_MESH) {
            wgpuRenderPassEncoderSetVertexBuffer(pass, 0, meshes[draw.mesh].vertices, 0, WGPU_WHOLE_SIZE);
            wgpuRenderPassEncoderSetIndexBuffer(pass, meshes[draw.mesh].indices, meshes[draw.mesh].type, 0,
                                                WGPU_WHOLE_SIZE);
        }
        if (draw.sets & SET_MATERIAL) wgpuRenderPassEncoderSetBindGroup(pass, 0, groups[draw.material], 0, NULL);
        if (draw.sets & SET_STORAGE) wgpuRenderPassEncoderSetBindGroup(pass, 0, groups[draw.storage], 0, NULL);
        if (draw.sets & SET_SKELETON)
            wgpuRenderPassEncoderSetBindGroup(pass, 0, groups[0], 1,
                                              &(uint32_t){i / SKELETON_RUN * (uint32_t)sizeof(struct skeleton)});
        if (draw.sets & SET_SCISSOR) wgpuRenderPassEncoderSetScissorRect(pass, draw.x, draw.y, 1, 1);
        set_uniforms_at(pass, &program, i * uniforms.stride, &blocks[i], block_size);
        wgpuRenderPassEncoderDrawIndexed(pass, meshes[draw.mesh].count, 1, 0, 0, 0);
    }
}

static void record(uint32_t thread, uint32_t n) {
    WGPURenderPassColorAttachment target = cleared(color, n);
    if (thread) target.loadOp = WGPULoadOp_Load;
    const WGPURenderPassDepthStencilAttachment far = {
        .view = depth, .depthLoadOp = target.loadOp, .depthStoreOp = WGPUStoreOp_Store, .depthClearValue = 1};
    WGPUCommandEncoder encoder = begin();
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){
                     .colorAttachmentCount = 1, .colorAttachments = &target, .depthStencilAttachment = &far});
    replay(pass, thread, n);
    end_pass(pass);
    recorded[1 + thread] = finish(encoder);
}

static void draw_frames(uint32_t n) {
    struct mappable *bones = &transfers[n % IN_FLIGHT];
    WGPUCommandEncoder uploads = begin_with_uniforms(n);
    if (skeletons) {
        memcpy(writable(bones), pattern.skeletons[n % 2], bones->size);
        unmap(bones);
        wgpuCommandEncoderCopyBufferToBuffer(uploads, bones->buffer, 0, skeletons, 0, bones->size);
    }
    recorded[0] = finish(uploads);
    record_on_crew(record, n);
    submit_all_with_uniforms(recorded, 1 + pattern.threads, n);
    if (skeletons) request_map(bones, WGPUMapMode_Write);
}

/* The next frame's submit carries the write. */
static void load(uint32_t loader, uint32_t slot, const void *texels) {
    if (loaded[loader][slot]) wgpuTextureRelease(loaded[loader][slot]);
    loaded[loader][slot] = new_filled_texture(LOADED_SIDE, texels);
}

static void read_loaded(uint32_t loader, uint32_t slot, void *out) { fetch_levels(&loaded[loader][slot], 1, 0, out); }

static void streaming_setup(void) {
    setup();
    start_loaders(load);
}

static void streaming_result(void *out) {
    check_loaders(read_loaded);
    image_result(out);
}

const struct method patterns_methods[] = {
    PATTERN_METHODS(PLAIN, "offset", 0, setup, draw_frames, NULL, image_result),
    PATTERN_METHODS(PLAIN, "push", PUSH, setup, draw_frames, NULL, image_result),
    {EIGHT_FRAMES, PLAIN, "offset", 0, setup, draw_frames, NULL, image_result},
    {EIGHT_FRAMES, PLAIN, "push", PUSH, setup, draw_frames, NULL, image_result},
    {NO_UPLOADS, PLAIN, "push", PUSH, setup, draw_frames, NULL, image_result},
    {STREAMING, PLAIN, "push", PUSH, streaming_setup, draw_frames, NULL, streaming_result},
    {0},
};
