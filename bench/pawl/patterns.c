/* The patterns of draws, on one thread and on several, and beside threads that load textures. */
#include "pawl/shared.h"

#include "harness/crew.h"
#include "harness/loaders.h"
#include "harness/patterns.h"

static struct {
    pawl_buffer vertices, indices;
    pawl_index_type type;
    uint32_t count;
} meshes[MOST_MESHES];
static pawl_pipeline variants[MOST_PIPELINES];
static pawl_texture depth, textures[PATTERN_MATERIALS][MATERIAL_TEXTURES], loaded[LOADERS][KEPT_TEXTURES];
static pawl_sampler samplers[SAMPLERS];
static pawl_frame frames[CREW];
static pawl_pass parts[CREW];

static pawl_shader new_shader(struct spirv code) {
    return pawl_shader_create(gpu, &(pawl_shader_desc){.spirv = code.words, .spirv_size = code.size});
}

static void make_pipelines(void) {
    static const pawl_vertex_format formats[] = {[FLOAT3] = PAWL_VERTEX_FLOAT3,
                                                 [FLOAT4] = PAWL_VERTEX_FLOAT4,
                                                 [UNORM8X4] = PAWL_VERTEX_UNORM8X4,
                                                 [SNORM16X2] = PAWL_VERTEX_SNORM16X2,
                                                 [UINT8X4] = PAWL_VERTEX_UINT8X4};
    pawl_pipeline_desc desc = {.vertex = new_shader(pattern_vertex_shader(pattern.features)),
                               .buffers[0].stride = pattern.stride,
                               .colors[0].format = PAWL_FORMAT_RGBA8_UNORM,
                               .depth = depth_test};
    for (uint32_t i = 0; i < pattern.attribute_count; i++)
        desc.attributes[i] = (pawl_attribute){formats[pattern.attributes[i].format], 0, pattern.attributes[i].offset};
    for (uint32_t i = 0; i < pattern.pipeline_count; i++) {
        desc.fragment = new_shader(pattern_fragment_shader(pattern.features, i));
        variants[i] = pawl_pipeline_create(gpu, &desc);
    }
}

static void setup(void) {
    image = new_texture(PAWL_TEXTURE_TARGET, PATTERN_SIDE, PATTERN_SIDE, NULL);
    depth = new_depth(PAWL_TEXTURE_TARGET, PATTERN_SIDE);
    samplers[CLAMPING] = new_sampler(PAWL_WRAP_CLAMP, PAWL_COMPARE_NONE);
    samplers[REPEATING] = new_sampler(PAWL_WRAP_REPEAT, PAWL_COMPARE_NONE);
    make_pipelines();
    for (uint32_t i = 0; i < pattern.mesh_count; i++) {
        const struct indexed_mesh *mesh = &pattern.meshes[i];
        meshes[i].vertices = new_buffer(PAWL_BUFFER_VERTEX, mesh->vertex_bytes, mesh->vertices);
        meshes[i].indices = new_buffer(PAWL_BUFFER_INDEX, mesh->index_bytes, mesh->indices);
        meshes[i].type = mesh->wide ? PAWL_INDEX_32 : PAWL_INDEX_16;
        meshes[i].count = mesh->index_count;
    }
    for (uint32_t i = 0; i < PATTERN_MATERIALS; i++)
        for (uint32_t k = 0; k < pattern.texture_count; k++)
            textures[i][k] = new_texture(PAWL_TEXTURE_SAMPLED, TEXTURE_SIDE, TEXTURE_SIDE, pattern.texels[i][k]);
    for (uint32_t i = 0; i < STORAGE_BUFFERS && uses(STORAGE_BLOCK); i++)
        buffers[i] = new_buffer(PAWL_BUFFER_STORAGE, sizeof *pattern.stored, &pattern.stored[i]);
}

static void set_material(pawl_pass pass, uint32_t material) {
    if (uses(SEPARATE)) {
        pawl_bind_texture(pass, PAWL_SLOT(2, 0), textures[material][0], (pawl_sampler){0});
        pawl_bind_sampler(pass, PAWL_SLOT(2, 1), samplers[material_sampler(material)]);
    } else {
        for (uint32_t k = 0; k < pattern.texture_count; k++)
            pawl_bind_texture(pass, PAWL_SLOT(2, k), textures[material][k], samplers[CLAMPING]);
    }
    if (uses(MATERIAL_BLOCK))
        pawl_set_uniforms(pass, PAWL_SLOT(3, 0), &pattern.materials[material], sizeof(struct surface));
}

/* Records a thread's draws, and ends the pass. */
static void replay(pawl_pass pass, uint32_t thread, uint32_t n) {
    const uint32_t slot = uses(PUSHED) ? PAWL_SLOT_PUSH : PAWL_SLOT(1, 0), end = first_draw(thread + 1);
    const bool own_surface = uses(FRAGMENT_BLOCK);
    const struct blocks *blocks = pattern.blocks[n % 2];
    for (uint32_t i = first_draw(thread); i < end; i++) {
        const struct draw draw = pattern.draws[i];
        if (draw.sets & SET_PIPELINE) pawl_bind_pipeline(pass, variants[draw.pipeline]);
        if (draw.sets & SET_MESH) {
            pawl_bind_vertices(pass, 0, meshes[draw.mesh].vertices, 0);
            pawl_bind_indices(pass, meshes[draw.mesh].indices, 0, meshes[draw.mesh].type);
        }
        if (draw.sets & SET_MATERIAL) set_material(pass, draw.material);
        if (draw.sets & SET_STORAGE) pawl_bind_buffer(pass, PAWL_SLOT(0, 0), buffers[draw.storage], 0, PAWL_WHOLE);
        if (draw.sets & SET_SKELETON)
            pawl_set_uniforms(pass, PAWL_SLOT(1, 1), &pattern.skeletons[n % 2][i / SKELETON_RUN],
                              sizeof(struct skeleton));
        if (draw.sets & SET_SCISSOR) pawl_set_scissor(pass, (pawl_rect){draw.x, draw.y, 1, 1});
        pawl_set_uniforms(pass, slot, &blocks[i].object, sizeof blocks->object);
        if (own_surface) pawl_set_uniforms(pass, PAWL_SLOT(3, 0), &blocks[i].surface, sizeof blocks->surface);
        pawl_draw_indexed(pass, meshes[draw.mesh].count, 1, 0, 0, 0);
    }
    pawl_pass_end(pass);
}

/* The first thread's pass clears the targets, and the others keep what it drew. */
static pawl_pass begin_frame(uint32_t thread, uint32_t n) {
    pawl_render_desc desc = {.colors[0] = cleared(image, n), .depth = {.texture = depth, .clear = 1}};
    if (thread) desc.colors[0].load = desc.depth.load = PAWL_LOAD_KEEP;
    frames[thread] = pawl_frame_begin(gpu);
    return pawl_render_begin(frames[thread], &desc);
}

static void record_frame(uint32_t thread, uint32_t n) { replay(begin_frame(thread, n), thread, n); }
static void record_part(uint32_t thread, uint32_t n) { replay(parts[thread], thread, n); }

static void draw_frames(uint32_t n) {
    record_on_crew(record_frame, n);
    for (uint32_t i = 0; i < pattern.threads; i++) submit(frames[i], n);
}

static void draw_parts(uint32_t n) {
    const double start = now();
    const pawl_pass pass = begin_frame(0, n);
    pawl_pass_split(pass, pattern.threads, parts);
    run_on_crew(record_part, n);
    pawl_pass_end(pass);
    count_recording(start);
    submit(frames[0], n);
}

static void load(uint32_t loader, uint32_t slot, const void *texels) {
    if (loaded[loader][slot].id) pawl_texture_destroy(loaded[loader][slot]);
    loaded[loader][slot] = new_texture(PAWL_TEXTURE_SAMPLED, LOADED_SIDE, LOADED_SIDE, texels);
}

static void read_loaded(uint32_t loader, uint32_t slot, void *out) {
    image = loaded[loader][slot];
    image_result(out);
}

static void streaming_setup(void) {
    setup();
    start_loaders(load);
}

static void streaming_result(void *out) {
    image_result(out);
    check_loaders(read_loaded);
}

const struct method patterns_methods[] = {
    PATTERN_METHODS(PLAIN, "plain", 0, setup, draw_frames, NULL, image_result),
    {EIGHT_FRAMES, PLAIN, "plain", SHARED_DEVICE, setup, draw_frames, NULL, image_result},
    {EIGHT_PARTS, PLAIN, "plain", SHARED_DEVICE, setup, draw_parts, NULL, image_result},
    {NO_UPLOADS, PLAIN, "plain", SHARED_DEVICE, setup, draw_frames, NULL, image_result},
    {STREAMING, PLAIN, "plain", SHARED_DEVICE, streaming_setup, draw_frames, NULL, streaming_result},
    {0},
};
