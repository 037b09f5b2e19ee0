/* Patterns of ordinary draws. Each becomes one list of draws, which every peer replays with its own calls. */
#ifndef BENCH_PATTERNS_H
#define BENCH_PATTERNS_H

#include "harness/inputs.h"
#include "shaders/features.h"

enum { PATTERN_SIDE = 512, MOST_MESHES = 1000, MOST_PIPELINES = 4, STORAGE_BUFFERS = 1000 };
enum { PATTERN_MATERIALS = 256, MATERIAL_TEXTURES = 4, BONES = 16, SKELETON_RUN = 4 };
enum { CLAMPING, REPEATING, SAMPLERS };

/* What is set before a draw, besides its own blocks. */
enum {
    SET_PIPELINE = 1 << 0,
    SET_MESH = 1 << 1,
    SET_MATERIAL = 1 << 2,
    SET_STORAGE = 1 << 3,
    SET_SKELETON = 1 << 4,
    SET_SCISSOR = 1 << 5,
};

struct draw {
    uint8_t sets, pipeline;
    uint16_t mesh, material, storage;
    uint16_t x, y; /* the one pixel that it colours, which is also its scissor */
};

struct surface {
    float base[4], gloss[4];
};
struct blocks {
    struct {
        float transform[4][4], color[4], glow[4];
    } object;
    struct surface surface; /* for FRAGMENT_BLOCK */
};
struct skeleton {
    float bones[BONES][4][4];
};

struct float_vertex {
    float position[3], tint[4];
};
struct packed_vertex {
    float position[3];
    struct pixel tint;
    int16_t normal[2];
    uint8_t joints[4], weights[4];
};
enum attribute_format { FLOAT3, FLOAT4, UNORM8X4, SNORM16X2, UINT8X4 };
enum { MOST_ATTRIBUTES = 5 };
struct attribute {
    enum attribute_format format;
    uint32_t offset;
};

struct indexed_mesh {
    const void *vertices, *indices;
    uint32_t vertex_bytes, index_bytes, index_count;
    bool wide; /* 32-bit indices */
};

struct spirv {
    const uint32_t *words;
    size_t size;
};

/* The running pattern. Frame n uses element n % 2 of the pairs. */
extern struct pattern {
    unsigned features;
    uint32_t threads, pipeline_count, mesh_count, texture_count; /* the last is for each material */
    uint32_t stride, attribute_count;
    const struct attribute *attributes;
    struct indexed_mesh meshes[MOST_MESHES];
    struct surface materials[PATTERN_MATERIALS];
    struct pixel texels[PATTERN_MATERIALS][MATERIAL_TEXTURES][TEXTURE_SIDE * TEXTURE_SIDE];
    struct surface stored[STORAGE_BUFFERS];
    struct draw *draws;
    struct blocks *blocks[2];
    struct skeleton *skeletons[2]; /* one for each SKELETON_RUN draws */
} pattern;

void make_pattern(void);
size_t expect_pattern(struct pixel *out, uint32_t n);
struct spirv pattern_vertex_shader(unsigned features);
struct spirv pattern_fragment_shader(unsigned features, uint32_t pipeline);

static inline bool uses(unsigned features) { return (pattern.features & features) != 0; }
static inline uint32_t material_sampler(uint32_t material) { return uses(SEPARATE) ? material % SAMPLERS : CLAMPING; }
static inline uint32_t skeleton_count(void) { return (bench.count + SKELETON_RUN - 1) / SKELETON_RUN; }
/* A thread's draws end where the next one's begin. Its first draw sets everything. */
static inline uint32_t first_draw(uint32_t thread) { return bench.count * thread / pattern.threads; }

/* A peer's methods for the patterns on one thread, given the fields that follow the workload. */
#define PATTERN_METHODS(...)                                                                                        \
    {VERTEX_BLOCK, __VA_ARGS__}, {SHARED_BLOCK, __VA_ARGS__}, {TWO_BLOCKS, __VA_ARGS__}, {OWN_MESHES, __VA_ARGS__}, \
        {SCISSORS, __VA_ARGS__}, {UNSORTED_MATERIALS, __VA_ARGS__}, {UNSORTED_PIPELINES, __VA_ARGS__},              \
        {SKINNING, __VA_ARGS__}, {STORAGE_PER_DRAW, __VA_ARGS__}, {SEPARATE_SAMPLERS, __VA_ARGS__},                 \
        {PUSH_CONSTANTS, __VA_ARGS__}, {MIXED_MESHES, __VA_ARGS__}, {INDEX_WIDTHS, __VA_ARGS__},                    \
        {REDUNDANT_BINDS, __VA_ARGS__}, {                                                                           \
        ONE_THREAD, __VA_ARGS__                                                                                     \
    }

#endif
