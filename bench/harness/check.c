#include "harness/check.h"

#include "harness/image_copy.h"
#include "harness/inputs.h"
#include "harness/patterns.h"
#include "harness/scenes.h"

void consume_counter(uint32_t n, const volatile uint32_t *words) {
    if (words[0] != n + 1 || words[1] != ~(n + 1)) fail("wrong counter in frame %u", n);
}

void consume_frame(uint32_t n, const uint8_t *pixels) {
    if (bench.workload == READBACK_4K) {
        uint8_t *out = bench.frames[n % IN_FLIGHT];
        if (out != pixels) copy_image(out, pixels);
        if (out[IMAGE_BYTES - 4] != clear_color(n).r) fail("wrong pixel in frame %u", n);
        return;
    }
    unsigned wrong = 0, red = clear_color(n).r;
    for (uint32_t y = 0; y < IMAGE_H; y++) wrong |= pixels[image_offset((struct point){y, y})] ^ red;
    if (wrong) fail("wrong pixel in frame %u", n);
}

/* Each expect_* function writes a result and returns its size. */

static size_t expect_clear(struct pixel *pixels, size_t count, uint32_t n) {
    for (size_t i = 0; i < count; i++) pixels[i] = clear_color(n);
    return count * sizeof *pixels;
}

static uint32_t add_saturated(uint32_t a, uint32_t b) { return a + b > 255 ? 255 : a + b; }

/* As variant.frag. */
static struct pixel variant_pixel(uint32_t index, uint32_t red) {
    uint32_t x = red ^ mix(index);
    for (uint32_t round = 0; round < 16; round++) x = mix(x + round);
    return word_pixel(x);
}

static struct pixel drawn_pixel(uint32_t n, uint32_t i) {
    struct pixel c = draw_color(n, i);
    uint32_t mesh = draw_mesh(i), texture = draw_texture(i);
    switch (bench.workload) {
    case DRAW_MATERIAL:
    case BUNDLE: return make_pixel(c.r, texture, texture >> 8, mesh + 128 * draw_pipeline(i));
    case CREATE_USE_DESTROY:
        return make_pixel(add_saturated(c.r, mesh), add_saturated(c.g, mesh), add_saturated(c.b, mesh),
                          add_saturated(c.a, mesh));
    case PIPELINES_COLD:
    case PIPELINES_WARM: return variant_pixel(i, c.r);
    default: return c;
    }
}

static size_t expect_draws(struct pixel *pixels, uint32_t n, uint32_t draws) {
    size_t size = expect_clear(pixels, TARGET_BYTES / 4, n);
    for (uint32_t i = 0; i < draws; i++) pixels[i] = drawn_pixel(n, i);
    return size;
}

/* As chain.comp. */
static size_t expect_chain(uint32_t *words, const void *start, uint64_t steps) {
    uint32_t in[CHAIN_WORDS + 1];
    memcpy(words, start, CHAIN_BYTES);
    while (steps--) {
        memcpy(in, words, CHAIN_BYTES);
        in[CHAIN_WORDS] = in[0];
        for (uint32_t i = 0; i < CHAIN_WORDS; i++) words[i] = in[i + 1] * 1664525U + i + 1;
    }
    return CHAIN_BYTES;
}

static size_t expect_independent(uint32_t *words, uint32_t n) {
    size_t size = 0;
    for (uint32_t i = 0; i < bench.count; i++)
        size += expect_chain(words + size / 4, dispatch_data(dispatch_input(n, i)), 1);
    return size;
}

static size_t expect_copy(void *out, const void *in, size_t size) {
    memcpy(out, in, size);
    return size;
}

static size_t expect_writes(uint8_t *bytes, uint32_t frames) {
    memset(bytes, 0, WRITE_TARGET_BYTES);
    for (uint32_t n = 0; n < frames; n++)
        for (uint32_t i = 0; i < bench.count; i++) memcpy(bytes + write_offset(n, i), write_data(n, i), WRITE_BYTES);
    return WRITE_TARGET_BYTES;
}

static size_t expect_damage(uint8_t *bytes, uint32_t frames) {
    memcpy(bytes, bench.source[1], IMAGE_BYTES);
    /* That many frames write every cell, so earlier ones leave no trace, and a fast peer runs tens of thousands. */
    const uint32_t cells = (IMAGE_W / RECT_W) * (IMAGE_H / RECT_H);
    for (uint32_t n = frames > cells ? frames - cells : 0; n < frames; n++)
        for (uint32_t i = 0; i < RECTS; i++) copy_rect(bytes + image_offset(rect_origin(n, i)), IMAGE_PITCH, n, i);
    return IMAGE_BYTES;
}

static size_t expect(void *out, uint32_t frames) {
    uint32_t last = frames - 1;
    if (is_pattern(bench.workload)) return expect_pattern(out, last);
    if (draws_pixels()) return expect_draws(out, last, bench.count);
    switch (bench.workload) {
    case SUBMIT_EMPTY: return expect_draws(out, last, 0);
    case DISPATCH_CHAIN: return expect_chain(out, bench.source[0], (uint64_t)frames * bench.count);
    case INDEPENDENT_DISPATCHES: return expect_independent(out, last);
    case UPLOAD_SMALL: return expect_writes(out, frames);
    case UPLOAD_4K: return expect_copy(out, bench.source[last % 2], IMAGE_BYTES);
    case UPLOAD_DAMAGE: return expect_damage(out, frames);
    case READBACK_4K: return expect_clear(out, IMAGE_BYTES / 4, last);
    case CREATE_DESTROY: return expect_copy(out, bench.source[0], BUFFER_BYTES);
    case CREATE_TEXTURES: return expect_copy(out, tile_data(last, 0), (size_t)bench.count * TILE_BYTES);
    case MIPMAPS: return make_mip_chain(out);
    case SCENE: return expect_scene(out, last);
    case GPU_BOUND: return expect_layers(out, last);
    case UI: return expect_widgets(out, last);
    case SMALL_PASS_CHAIN: return expect_small_passes(out, last);
    case READBACK_LATENCY:
    case READBACK_4K_MAPPED: return 0; /* checked as each frame arrives */
    default: fail("%s has no expected result", workloads[bench.workload].name);
    }
}

/* A first frame is timed until its result is in hand, so the room for that is kept small. */
size_t result_capacity(void) {
    if (is_pattern(bench.workload)) return sizeof(struct pixel) * PATTERN_SIDE * PATTERN_SIDE;
    return workloads[bench.workload].timing == TIME_FIRST_FRAME ? TARGET_BYTES : IMAGE_BYTES;
}

void check_result(const uint8_t *got, uint32_t frames) {
    uint8_t *want = allocate(result_capacity());
    size_t size = expect(want, frames);
    for (size_t i = 0; i < size; i++)
        if (got[i] != want[i]) fail("wrong result: byte %zu is %u, not %u", i, got[i], want[i]);
    free(want);
}
