#include "harness/inputs.h"

#include "harness/loaders.h"
#include "harness/patterns.h"
#include "harness/scenes.h"

struct bench bench;

static void *make_noise(size_t size, uint32_t seed) {
    uint32_t *words = allocate(size);
    for (size_t i = 0; i < size / 4; i++) words[i] = mix((uint32_t)i + (seed << 24));
    return words;
}

/* Draw i colours pixel i. */
static struct uniform *make_uniforms(uint32_t n) {
    const float step = 2 / (float)TARGET, gain = unorm(1);
    struct uniform *uniforms = allocate(bench.count * sizeof *uniforms);
    for (uint32_t i = 0; i < bench.count; i++) {
        struct pixel c = draw_color(n, i);
        struct point at = {i % TARGET, i / TARGET};
        uniforms[i] = (struct uniform){.place = {(float)at.x * step - 1, 1 - (float)at.y * step, step, -step},
                                       .color = {c.r, c.g, c.b, c.a},
                                       .gain = {gain, gain, gain, gain}};
    }
    return uniforms;
}

static size_t source_bytes(void) {
    switch (bench.workload) {
    case UPLOAD_SMALL: return (size_t)WRITES * WRITE_BYTES;
    case UPLOAD_4K:
    case UPLOAD_DAMAGE: return IMAGE_BYTES;
    case GPU_BOUND: return HEAVY_BYTES;
    case CREATE_TEXTURES: return (size_t)TILES * TILE_BYTES;
    case STREAMING: return (size_t)2 * LOADED_BYTES;
    default: return BUFFER_BYTES;
    }
}

bool draws_pixels(void) {
    const enum workload w = bench.workload;
    return w == STARTUP || w == DRAW_UNIFORM || w == DRAW_MATERIAL || w == CREATE_USE_DESTROY || w == PIPELINES_COLD ||
           w == PIPELINES_WARM || w == BUNDLE;
}

void make_inputs(void) {
    for (uint32_t n = 0; n < 2; n++) bench.source[n] = make_noise(source_bytes(), n);
    for (uint32_t n = 0; n < 2 && draws_pixels(); n++) bench.uniforms[n] = make_uniforms(n);
    if (is_pattern(bench.workload)) make_pattern();
    switch (bench.workload) {
    case READBACK_4K:
        for (int i = 0; i < IN_FLIGHT; i++) bench.frames[i] = allocate(IMAGE_BYTES);
        break;
    case SCENE: make_scene(); break;
    case GPU_BOUND: make_layers(); break;
    case UI: make_widgets(); break;
    default: break;
    }
}

void make_texture(uint32_t index, struct pixel *out) {
    for (int i = 0; i < TEXTURE_SIDE * TEXTURE_SIDE; i++) out[i] = make_pixel(index, index >> 8, 0, 255);
}

/* The four texels above one lie by equal steps on either side of it. */
static void spread_level(uint8_t *large, const uint8_t *small, uint32_t side) {
    for (uint32_t y = 0; y < side * 2; y++) {
        for (uint32_t byte = 0; byte < side * 8; byte++) {
            uint32_t x = byte / 4, parent = (y / 2 * side + x / 2) * 4 + byte % 4;
            uint32_t step = mix(parent * 2 + y % 2 + side) % 11;
            *large++ = (uint8_t)(x % 2 ? small[parent] + step : small[parent] - step);
        }
    }
}

size_t make_mip_chain(struct pixel *out) {
    const size_t texels = mip_offset(MIP_LEVELS) / sizeof *out;
    struct pixel *level = out + texels - 1;
    *level = make_pixel(120, 125, 130, 135);
    for (uint32_t side = 1; side < MIP_SIDE; side *= 2) {
        struct pixel *larger = level - (size_t)side * side * 4;
        spread_level((uint8_t *)larger, (const uint8_t *)level, side);
        level = larger;
    }
    return texels * sizeof *out;
}

void make_variant(uint32_t *out, const uint32_t *code, size_t size, uint32_t index) {
    const uint32_t mark = 0x5a17c0de;
    for (size_t i = 0; i < size / 4; i++) out[i] = code[i] == mark ? mix(index) : code[i];
}
