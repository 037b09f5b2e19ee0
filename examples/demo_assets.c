#include "demo_assets.h"

#include "common/matrix.h"
#include "common/random.h"

#include <math.h>

enum { PATTERN_SIZE = 128, LATTICE = 32 };

void make_column(pawl_device gpu, pawl_buffer *vertices, pawl_buffer *indices) {
    /* Rings of corners: the top's edge, the bevel's foot and the column's. */
    static const struct {
        float radius, y, outward, upward;
    } rings[3] = {{0.46f, 0, 0, 1}, {0.55f, -0.09f, 1, 0.15f}, {0.55f, -6, 1, 0}};
    struct {
        float position[3], normal[3];
    } corners[3][6];
    uint16_t triangles[COLUMN_INDICES] = {0, 2, 1, 0, 3, 2, 0, 4, 3, 0, 5, 4}, *next = triangles + 12;

    for (int ring = 0; ring < 3; ring++)
        for (int i = 0; i < 6; i++) {
            const float angle = TAU * ((float)i + 0.5f) / 6, across[3] = {cosf(angle), 0, sinf(angle)};
            for (int axis = 0; axis < 3; axis++) {
                corners[ring][i].position[axis] = axis == 1 ? rings[ring].y : across[axis] * rings[ring].radius;
                corners[ring][i].normal[axis] = axis == 1 ? rings[ring].upward : across[axis] * rings[ring].outward;
            }
            const int a = ring * 6 + i, b = ring * 6 + (i + 1) % 6, quad[6] = {a, b, b + 6, a, b + 6, a + 6};
            for (int k = 0; k < 6 && ring < 2; k++) *next++ = (uint16_t)quad[k];
        }
    *vertices = pawl_buffer_create(
        gpu,
        &(pawl_buffer_desc){.label = "column", .size = sizeof corners, .usage = PAWL_BUFFER_VERTEX, .data = corners});
    *indices = pawl_buffer_create(
        gpu, &(pawl_buffer_desc){
                 .label = "column", .size = sizeof triangles, .usage = PAWL_BUFFER_INDEX, .data = triangles});
}

static float ease(float a, float b, float t) { return a + (b - a) * t * t * (3 - 2 * t); }

/* Value noise from 0 to 1, in octaves from `cells` across up to LATTICE, which repeats when u or v reaches 1. */
static float noise(float lattice[LATTICE][LATTICE], float u, float v, int cells) {
    float sum = 0, total = 0;
    for (; cells <= LATTICE; cells *= 2) {
        const float x = u * (float)cells, y = v * (float)cells;
        const int left = (int)x, right = (left + 1) % cells;
        const float *top = lattice[(int)y], *bottom = lattice[((int)y + 1) % cells];
        const float fx = x - floorf(x), fy = y - floorf(y);
        sum += ease(ease(top[left], top[right], fx), ease(bottom[left], bottom[right], fx), fy) / (float)cells;
        total += 1 / (float)cells;
    }
    return sum / total;
}

static float shade(float lattice[LATTICE][LATTICE], enum pattern pattern, float u, float v) {
    if (pattern == PATTERN_MARBLE)
        return 0.45f + 0.55f * powf(fabsf(sinf(TAU * (u + v + 1.3f * noise(lattice, u, v, 4)))), 0.4f);
    if (pattern == PATTERN_GRANITE) return 0.55f + 0.45f * noise(lattice, u, v, 16);
    return 0.8f + 0.2f * cosf(TAU * 16 * hypotf(u - 0.5f, v - 0.5f));
}

pawl_texture make_pattern(pawl_device gpu, enum pattern pattern) {
    static uint8_t texels[PATTERN_SIZE][PATTERN_SIZE];
    const float size = PATTERN_SIZE;
    float lattice[LATTICE][LATTICE];
    uint64_t seed = 7 + (uint64_t)pattern;
    for (int i = 0; i < LATTICE * LATTICE; i++) lattice[i / LATTICE][i % LATTICE] = random_unit(&seed);
    for (int y = 0; y < PATTERN_SIZE; y++)
        for (int x = 0; x < PATTERN_SIZE; x++)
            texels[y][x] = (uint8_t)(255 * shade(lattice, pattern, (float)x / size, (float)y / size));
    return pawl_texture_create(gpu, &(pawl_texture_desc){.label = "pattern",
                                                         .format = PAWL_FORMAT_R8_UNORM,
                                                         .width = PATTERN_SIZE,
                                                         .height = PATTERN_SIZE,
                                                         .levels = PAWL_ALL_LEVELS,
                                                         .data = texels,
                                                         .data_size = sizeof texels});
}
