#include "harness/patterns.h"

#include "harness/crew.h"
#include "pattern_shaders.h"

/* A run is the number of draws that share something. With none, they all do. */
static const struct recipe {
    unsigned features;
    uint32_t meshes, mesh_run, material_run, pipeline_run;
    bool scissors, big_meshes, wide_indices;
    bool redundant; /* each draw sets everything, changed or not */
    bool threaded;
} recipes[WORKLOADS] = {
#define MATERIAL_RECIPE TEXTURED | MATERIAL_BLOCK, .meshes = MESHES, .mesh_run = 1, .material_run = 1
    [VERTEX_BLOCK] = {0, .meshes = 1},
    [SHARED_BLOCK] = {BOTH_STAGES, .meshes = 1},
    [TWO_BLOCKS] = {FRAGMENT_BLOCK, .meshes = 1},
    [OWN_MESHES] = {PACKED | TEXTURED | FOUR_TEXTURES | MATERIAL_BLOCK, .meshes = MOST_MESHES, .mesh_run = 1,
                    .material_run = 4},
    [SCISSORS] = {TEXTURED, .meshes = 1, .material_run = 1, .scissors = true},
    [UNSORTED_MATERIALS] = {MATERIAL_RECIPE},
    [UNSORTED_PIPELINES] = {MATERIAL_RECIPE, .pipeline_run = 5},
    [SKINNING] = {PACKED | SKINNED, .meshes = MESHES, .mesh_run = 1},
    [STORAGE_PER_DRAW] = {STORAGE_BLOCK, .meshes = 1},
    [SEPARATE_SAMPLERS] = {TEXTURED | SEPARATE, .meshes = 1, .material_run = 1},
    [PUSH_CONSTANTS] = {PUSHED, .meshes = 1},
    [MIXED_MESHES] = {0, .meshes = MESHES, .mesh_run = 1, .big_meshes = true},
    [INDEX_WIDTHS] = {0, .meshes = MESHES, .mesh_run = 1, .wide_indices = true},
    [REDUNDANT_BINDS] = {TEXTURED | MATERIAL_BLOCK, .meshes = MESHES, .mesh_run = 10, .material_run = 50,
                         .redundant = true},
    [ONE_THREAD] = {MATERIAL_RECIPE},
    [EIGHT_FRAMES] = {MATERIAL_RECIPE, .threaded = true},
    [EIGHT_PARTS] = {MATERIAL_RECIPE, .threaded = true},
    [NO_UPLOADS] = {MATERIAL_RECIPE},
    [STREAMING] = {MATERIAL_RECIPE},
};

enum { BIG_MESH_SIDE = 32, BIG_MESH_EVERY = 100, HIDDEN_EVERY = 64, WEIGHTED_JOINTS = 3 };

struct pattern pattern;

/* Everything that a shader adds to a pixel is noise from one of these. */
enum source { TINT, NORMAL, COLOR, GLOW, OWN_SURFACE, MATERIAL, TEXEL, STORED, BONE, SOURCES };

static struct pixel noise(enum source source, uint32_t index) { return noise_pixel(index * SOURCES + source); }

static void put(float *out, struct pixel p, float gain) {
    memcpy(out, (float[]){p.r * gain, p.g * gain, p.b * gain, p.a * gain}, 4 * sizeof *out);
}

static struct surface make_surface(enum source source, uint32_t index) {
    struct surface surface;
    put(surface.base, noise(source, index * 2), 1);
    put(surface.gloss, noise(source, index * 2 + 1), 1);
    return surface;
}

static uint8_t joint(uint32_t mesh, uint32_t k) { return (uint8_t)((mesh + k * 5) % BONES); }

static void put_vertex(void *out, uint32_t mesh, float x, float y) {
    const struct pixel tint = noise(TINT, mesh), normal = noise(NORMAL, mesh);
    if (uses(PACKED)) {
        const uint8_t third = 255 / WEIGHTED_JOINTS;
        *(struct packed_vertex *)out =
            (struct packed_vertex){{x, y, 0},
                                   tint,
                                   {normal.r, normal.g},
                                   {joint(mesh, 0), joint(mesh, 1), joint(mesh, 2), joint(mesh, 3)},
                                   {third, third, third, 0}};
    } else {
        struct float_vertex *vertex = out;
        *vertex = (struct float_vertex){.position = {x, y, 0}};
        put(vertex->tint, tint, unorm(1));
    }
}

/* A unit square of `side` by `side` cells. */
static struct indexed_mesh make_square(uint32_t mesh, uint32_t side, bool wide) {
    const uint32_t row = side + 1, count = side * side * 6, corners[] = {0, 1, row, 1, row + 1, row};
    const uint32_t vertex_bytes = row * row * pattern.stride, index_bytes = count * (wide ? 4 : 2);
    uint8_t *vertices = allocate(vertex_bytes);
    void *indices = allocate(index_bytes);
    for (uint32_t y = 0; y < row; y++)
        for (uint32_t x = 0; x < row; x++)
            put_vertex(vertices + (size_t)(y * row + x) * pattern.stride, mesh, (float)x / (float)side,
                       (float)y / (float)side);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t cell = i / 6, index = cell / side * row + cell % side + corners[i % 6];
        if (wide) ((uint32_t *)indices)[i] = index;
        else ((uint16_t *)indices)[i] = (uint16_t)index;
    }
    return (struct indexed_mesh){vertices, indices, vertex_bytes, index_bytes, count, wide};
}

static void make_meshes(const struct recipe *recipe) {
    static const struct attribute floats[] = {{FLOAT3, 0}, {FLOAT4, offsetof(struct float_vertex, tint)}};
    static const struct attribute packed[] = {{FLOAT3, 0},
                                              {UNORM8X4, offsetof(struct packed_vertex, tint)},
                                              {SNORM16X2, offsetof(struct packed_vertex, normal)},
                                              {UINT8X4, offsetof(struct packed_vertex, joints)},
                                              {UNORM8X4, offsetof(struct packed_vertex, weights)}};
    pattern.attributes = uses(PACKED) ? packed : floats;
    pattern.attribute_count = uses(SKINNED) ? 5 : uses(PACKED) ? 3 : 2;
    pattern.stride = uses(PACKED) ? sizeof(struct packed_vertex) : sizeof(struct float_vertex);
    pattern.mesh_count = recipe->meshes;
    for (uint32_t i = 0; i < recipe->meshes; i++) {
        const bool big = recipe->big_meshes && i % BIG_MESH_EVERY == 0;
        pattern.meshes[i] = make_square(i, big ? BIG_MESH_SIDE : 1 + i % 2, recipe->wide_indices && i / 2 % 2);
    }
}

static void make_materials(void) {
    pattern.texture_count = uses(FOUR_TEXTURES) ? MATERIAL_TEXTURES : uses(TEXTURED);
    uint32_t texel = 0;
    for (uint32_t i = 0; i < PATTERN_MATERIALS; i++) {
        pattern.materials[i] = make_surface(MATERIAL, i);
        for (uint32_t k = 0; k < MATERIAL_TEXTURES; k++)
            for (uint32_t t = 0; t < TEXTURE_SIDE * TEXTURE_SIDE; t++) pattern.texels[i][k][t] = noise(TEXEL, texel++);
    }
    for (uint32_t i = 0; i < STORAGE_BUFFERS; i++) pattern.stored[i] = make_surface(STORED, i);
}

/* One of `count` things, at random for each run. */
static uint16_t pick(uint32_t i, uint32_t run, uint32_t count) {
    return (uint16_t)(run ? mix(i / run * 4099 + count) % count : 0);
}

/* These draws lie behind the one before, so that the depth test shows. */
static bool hidden(uint32_t i) { return i % HIDDEN_EVERY == HIDDEN_EVERY - 1; }

static unsigned changes(const struct draw *draw, uint32_t i) {
    const struct draw *last = draw - 1;
    if (draw->pipeline != last->pipeline) return ~0U;
    return (draw->mesh != last->mesh ? SET_MESH : 0U) | (draw->material != last->material ? SET_MATERIAL : 0U) |
           (i % SKELETON_RUN == 0 ? SET_SKELETON : 0U) | SET_STORAGE | SET_SCISSOR;
}

static void make_draws(const struct recipe *recipe) {
    const unsigned all = SET_PIPELINE | SET_MESH | (uses(TEXTURED) ? SET_MATERIAL : 0U) |
                         (uses(STORAGE_BLOCK) ? SET_STORAGE : 0U) | (uses(SKINNED) ? SET_SKELETON : 0U) |
                         (recipe->scissors ? SET_SCISSOR : 0U);
    pattern.draws = allocate(bench.count * sizeof *pattern.draws);
    for (uint32_t thread = 0; thread < pattern.threads; thread++) {
        for (uint32_t i = first_draw(thread); i < first_draw(thread + 1); i++) {
            const uint32_t pixel = i - hidden(i);
            struct draw *draw = &pattern.draws[i];
            *draw = (struct draw){.pipeline = (uint8_t)pick(i, recipe->pipeline_run, MOST_PIPELINES),
                                  .mesh = pick(i, recipe->mesh_run, recipe->meshes),
                                  .material = pick(i, recipe->material_run, PATTERN_MATERIALS),
                                  .storage = pick(i, 1, STORAGE_BUFFERS),
                                  .x = (uint16_t)(pixel % PATTERN_SIDE),
                                  .y = (uint16_t)(pixel / PATTERN_SIDE)};
            draw->sets = (uint8_t)(i == first_draw(thread) || recipe->redundant ? all : all & changes(draw, i));
        }
    }
}

/* A scissored draw is two pixels wide, so that it would hide the next without its scissor. */
static struct blocks *make_blocks(uint32_t n, bool scissors) {
    const float step = 2 / (float)PATTERN_SIDE;
    struct blocks *blocks = allocate(bench.count * sizeof *blocks);
    for (uint32_t i = 0; i < bench.count; i++) {
        const float x = pattern.draws[i].x * step - 1, y = 1 - pattern.draws[i].y * step;
        blocks[i] = (struct blocks){.object.transform = {{scissors ? 2 * step : step},
                                                         {0, -step},
                                                         {0, 0, 1},
                                                         {x, y, hidden(i) ? 0.75F : 0.5F, 1}},
                                    .surface = make_surface(OWN_SURFACE, i * 2 + n)};
        put(blocks[i].object.color, noise(COLOR, i * 2 + n), 1);
        put(blocks[i].object.glow, noise(GLOW, i * 2 + n), 1);
    }
    return blocks;
}

static struct pixel bone_noise(uint32_t n, uint32_t skeleton, uint32_t bone) {
    return noise(BONE, (skeleton * BONES + bone) * 2 + n % 2);
}

/* The meshes are flat, so a bone's third column moves nothing and can carry its noise. */
static struct skeleton *make_skeletons(uint32_t n) {
    struct skeleton *skeletons = allocate(skeleton_count() * sizeof *skeletons);
    for (uint32_t i = 0; i < skeleton_count(); i++) {
        for (uint32_t bone = 0; bone < BONES; bone++) {
            static const float identity[4][4] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
            memcpy(skeletons[i].bones[bone], identity, sizeof identity);
            put(skeletons[i].bones[bone][2], bone_noise(n, i, bone), WEIGHTED_JOINTS);
        }
    }
    return skeletons;
}

void make_pattern(void) {
    const struct recipe *recipe = &recipes[bench.workload];
    pattern.features = recipe->features;
    pattern.threads = recipe->threaded ? CREW : 1;
    pattern.pipeline_count = recipe->pipeline_run ? MOST_PIPELINES : 1;
    make_meshes(recipe);
    make_materials();
    make_draws(recipe);
    for (uint32_t n = 0; n < 2; n++) {
        pattern.blocks[n] = make_blocks(n, recipe->scissors);
        if (uses(SKINNED)) pattern.skeletons[n] = make_skeletons(n);
    }
    start_crew(pattern.threads);
}

static void add(struct pixel *sum, struct pixel p) {
    *sum = make_pixel((uint32_t)sum->r + p.r, (uint32_t)sum->g + p.g, (uint32_t)sum->b + p.b, (uint32_t)sum->a + p.a);
}

static void add_surface(struct pixel *sum, enum source source, uint32_t index) {
    add(sum, noise(source, index * 2));
    add(sum, noise(source, index * 2 + 1));
}

/* As pattern.vert and pattern.frag. */
static struct pixel drawn_pixel(uint32_t n, uint32_t i) {
    const struct draw *draw = &pattern.draws[i];
    const struct pixel normal = noise(NORMAL, draw->mesh);
    const uint32_t mark = mix(draw->pipeline), own = i * 2 + n % 2;
    const uint32_t texel = material_sampler(draw->material) == REPEATING ? 0 : TEXTURE_SIDE - 1;
    struct pixel sum = make_pixel(mark, mark, mark, mark);
    add(&sum, noise(COLOR, own));
    add(&sum, noise(TINT, draw->mesh));
    if (uses(PACKED)) add(&sum, make_pixel(normal.r, normal.g, 0, 0));
    for (uint32_t k = 0; k < WEIGHTED_JOINTS && uses(SKINNED); k++)
        add(&sum, bone_noise(n, i / SKELETON_RUN, joint(draw->mesh, k)));
    if (uses(STORAGE_BLOCK)) add(&sum, noise(STORED, draw->storage * 2U));
    if (uses(BOTH_STAGES)) add(&sum, noise(GLOW, own));
    if (uses(FRAGMENT_BLOCK)) add_surface(&sum, OWN_SURFACE, own);
    if (uses(MATERIAL_BLOCK)) add_surface(&sum, MATERIAL, draw->material);
    for (uint32_t k = 0; k < pattern.texture_count; k++) add(&sum, pattern.texels[draw->material][k][texel]);
    return sum;
}

size_t expect_pattern(struct pixel *out, uint32_t n) {
    const uint32_t pixels = PATTERN_SIDE * PATTERN_SIDE;
    for (uint32_t i = 0; i < pixels; i++) out[i] = i < bench.count && !hidden(i) ? drawn_pixel(n, i) : clear_color(n);
    return pixels * sizeof *out;
}

static struct spirv find_shader(const struct compiled *shader, unsigned features) {
    for (; shader->words; shader++)
        if (shader->features == features) return (struct spirv){shader->words, shader->size};
    fail("shaders/CMakeLists.txt lists no shader with the features %#x", features);
}

enum { VERTEX_FEATURES = PACKED | SKINNED | STORAGE_BLOCK | PUSHED };

struct spirv pattern_vertex_shader(unsigned features) { return find_shader(pattern_vert, features & VERTEX_FEATURES); }

struct spirv pattern_fragment_shader(unsigned features, uint32_t pipeline) {
    const struct spirv marked = find_shader(pattern_frag, features & ~(unsigned)VERTEX_FEATURES);
    uint32_t *words = allocate(marked.size);
    make_variant(words, marked.words, marked.size, pipeline);
    return (struct spirv){words, marked.size};
}
