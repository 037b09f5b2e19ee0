/* The state of the running case, and the data that the workloads send to the GPU. */
#ifndef BENCH_INPUTS_H
#define BENCH_INPUTS_H

#include "harness/support.h"
#include "harness/workloads.h"

enum {
    SPIN = 1 << 0,          /* wait by calling peer_poll in a loop */
    THREADS = 1 << 1,       /* copy_image uses several threads */
    SHARED_DEVICE = 1 << 2, /* pawl's device is made with `shared` */
    PEER_FLAG = 1 << 3,     /* this bit and those above are the peer's own */
};

struct uniform {
    float place[4], color[4], gain[4], bias[4];
};
struct vertex {
    float x, y, tint;
};
struct mesh {
    struct vertex vertices[3];
};
struct point {
    uint32_t x, y;
};
struct pixel {
    uint8_t r, g, b, a;
};

extern struct bench {
    enum workload workload;
    unsigned flags;
    double scale;
    bool polled;                 /* frames may be awaited through peer_poll */
    uint32_t count;              /* draws, dispatches, writes or objects in a frame */
    const char *cache_folder;    /* for compiled pipelines, or NULL */
    struct uniform *uniforms[2]; /* frame n uses element n % 2 */
    uint8_t *source[2];          /* noise, likewise */
    uint8_t *frames[IN_FLIGHT];  /* where readback_4k puts frame n % IN_FLIGHT */
} bench;

/* Whether each draw of the workload colours one pixel, from bench.uniforms. */
bool draws_pixels(void);
/* Fills in the arrays that bench.workload needs. */
void make_inputs(void);
void make_texture(uint32_t index, struct pixel *out);
/* Every level of the mipmaps texture, packed, largest first. Each texel is the exact mean of the four above it. */
size_t make_mip_chain(struct pixel *out);
/* Copies variant.frag's SPIR-V with `index` in place of its mark, which makes it a shader that no cache has seen. */
void make_variant(uint32_t *out, const uint32_t *code, size_t size, uint32_t index);

static inline bool has(unsigned flags) { return (bench.flags & flags) != 0; }

static inline uint32_t mix(uint32_t x) {
    x = (x + 1) * 0x9e3779b1U;
    x = (x ^ x >> 15) * 0x2c9277b5U;
    return x ^ x >> 13;
}

/* Each channel is taken modulo 256. */
static inline struct pixel make_pixel(uint32_t r, uint32_t g, uint32_t b, uint32_t a) {
    return (struct pixel){(uint8_t)r, (uint8_t)g, (uint8_t)b, (uint8_t)a};
}

static inline struct pixel word_pixel(uint32_t x) { return make_pixel(x, x >> 8, x >> 16, x >> 24); }
static inline struct pixel noise_pixel(uint32_t seed) { return word_pixel(mix(seed)); }
static inline float unorm(uint32_t byte) { return (float)byte / 255.0F; }

static inline struct pixel clear_color(uint32_t n) { return noise_pixel(n); }
static inline struct pixel draw_color(uint32_t n, uint32_t i) { return noise_pixel(i * 2 + n % 2); }
static inline uint32_t draw_texture(uint32_t i) { return i * 7 % TEXTURES; }
static inline uint32_t draw_mesh(uint32_t i) { return i * 3 % MESHES; }
static inline uint32_t draw_pipeline(uint32_t i) { return i / PIPELINE_RUN % PIPELINES; }

/* A triangle that covers the centre of one pixel and of no other. */
static inline struct mesh make_mesh(uint32_t index) {
    float tint = unorm(index);
    return (struct mesh){{{0, 0, tint}, {1.5F, 0, tint}, {0, 1.5F, tint}}};
}

static inline uint32_t write_offset(uint32_t n, uint32_t i) {
    return (i * 7919 + n * 4099) % WRITE_SLOTS * WRITE_BYTES;
}
static inline const uint8_t *write_data(uint32_t n, uint32_t i) {
    return bench.source[n % 2] + (size_t)i * WRITE_BYTES;
}
static inline const uint8_t *tile_data(uint32_t n, uint32_t i) { return bench.source[n % 2] + (size_t)i * TILE_BYTES; }

/* Where a level starts in the packed chain. */
static inline uint32_t mip_offset(uint32_t level) { return (MIP_BYTES - ((uint32_t)MIP_BYTES >> 2 * level)) / 3 * 4; }

static inline uint32_t last_buffer(void) { return (bench.count - 1) % BUFFERS; }
static inline uint32_t dispatch_input(uint32_t n, uint32_t i) { return (n + i) % DISPATCH_INPUTS; }
static inline const uint8_t *dispatch_data(uint32_t input) { return bench.source[0] + (size_t)input * CHAIN_BYTES; }

static inline struct point rect_origin(uint32_t n, uint32_t i) {
    enum { COLUMNS = IMAGE_W / RECT_W, ROWS = IMAGE_H / RECT_H };
    uint32_t cell = (i * 37 + n * 101) % (COLUMNS * ROWS);
    return (struct point){cell % COLUMNS * RECT_W, cell / COLUMNS * RECT_H};
}

static inline size_t image_offset(struct point p) { return (size_t)p.y * IMAGE_PITCH + (size_t)p.x * 4; }

static inline void copy_rect(uint8_t *out, size_t out_pitch, uint32_t n, uint32_t i) {
    const uint8_t *in = bench.source[n % 2] + image_offset(rect_origin(n, i));
    for (size_t y = 0; y < RECT_H; y++) memcpy(out + y * out_pitch, in + y * IMAGE_PITCH, RECT_PITCH);
}

#endif
