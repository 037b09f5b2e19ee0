/* Where and how a fragment shader's inputs are interpolated. */
#include "common.h"

#include "qualifiers.frag.h"
#include "qualifiers.vert.h"
#include "qualifiers_sample.h"

#define SIDE 8
#define SAMPLES 4

enum { PIXELS = SIDE * SIDE };
/* The inputs of qualifiers.frag. Those before LINEAR differ only in how they are declared. */
enum { LINEAR = 5, FLAT, PLAIN, OVERRULED, INPUTS };

struct corner {
    float position[4], value[2];
};

/* SwiftShader, which Chromium runs on too, interpolates to zero if a vertex is in the eye's plane, and gets perspective
 * wrong at a sample. It does so with any caller. */
static const struct corner flat_triangles[][3] = {
    {{{-0.83f, -0.61f, 0.5f, 1}, {0, 0}}, {{0.9f, -0.21f, 0.3f, 1}, {1, 0}}, {{-0.27f, 0.92f, 0.5f, 1}, {0, 1}}}};
static const struct corner deep_triangles[][3] = {
    {{{-0.83f, -0.61f, 0.5f, 1}, {0, 0}}, {{2.7f, -0.63f, 1, 3}, {1, 0}}, {{-0.54f, 1.84f, 1, 2}, {0, 1}}},
    /* one vertex in the eye's plane, and one behind it */
    {{{0.13f, 0.87f, 1, 2}, {0, 0}}, {{-1.1f, -1.03f, 0, 0}, {1, 0}}, {{1.7f, -1.21f, 0, -0.5f}, {0, 1}}}};

/* Returns their number. */
static size_t choose_triangles(pawl_device gpu, const struct corner (**triangles)[3]) {
    bool is_flat = strstr(pawl_device_adapter(gpu).name, "SwiftShader");
#ifdef __EMSCRIPTEN__
    is_flat |= true;
#endif
    *triangles = is_flat ? flat_triangles : deep_triangles;
    return is_flat ? LENGTH(flat_triangles) : LENGTH(deep_triangles);
}

/* The value at a place, in pixels from the top left. Both of its parts, and their sum, are 0 to 1 in the triangle. */
static void value_at(const struct corner *corners, bool linear, float x, float y, float value[2]) {
    float weights[3], sum = 0;
    for (size_t i = 0; i < 3; i++) {
        const float *a = corners[(i + 1) % 3].position, *b = corners[(i + 2) % 3].position;
        weights[i] = (x / SIDE * 2 - 1) * (a[1] * b[3] - a[3] * b[1]) +
                     (1 - y / SIDE * 2) * (a[3] * b[0] - a[0] * b[3]) + (a[0] * b[1] - a[1] * b[0]);
        if (linear) weights[i] *= corners[i].position[3];
        sum += weights[i];
    }
    value[0] = weights[1] / sum;
    value[1] = weights[2] / sum;
}

static float from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const float size = ldexpf((float)(bits & 1023) + (exponent ? 1024.0f : 0), (exponent ? exponent : 1) - 25);
    return bits >> 15 ? -size : size;
}

/* For each pixel, the mean of an input over the samples that are covered, and how many are. */
struct picture {
    float values[PIXELS][2];
    int covered[PIXELS];
};

static pawl_pipeline make_viewer(pawl_device gpu, const pawl_shader_desc *fragment, pawl_topology topology) {
    /* Debian 12's lavapipe interpolates at the wrong places. */
    if (strstr(pawl_device_adapter(gpu).driver, "Mesa 22.")) skip();
    need_format(gpu, PAWL_FORMAT_RGBA16_FLOAT, PAWL_TEXTURE_TARGET);
    return make_pipeline(gpu, &qualifiers_vert, fragment,
                         &(pawl_pipeline_desc){.colors[0].format = PAWL_FORMAT_RGBA16_FLOAT,
                                               .attributes = {{.format = PAWL_VERTEX_FLOAT4},
                                                              {.format = PAWL_VERTEX_FLOAT2, .offset = 16}},
                                               .topology = topology,
                                               .samples = SAMPLES});
}

static struct picture view(pawl_device gpu, pawl_pipeline viewer, const struct corner *corners, uint32_t input) {
    const pawl_texture resolved = make_target(gpu, PAWL_FORMAT_RGBA16_FLOAT, SIDE, SIDE);
    const pawl_texture target = new_texture(.width = SIDE, .height = SIDE, .format = PAWL_FORMAT_RGBA16_FLOAT,
                                            .usage = PAWL_TEXTURE_TARGET, .samples = SAMPLES);
    IN_PASS(begin_render(frame, .colors[0] = {.texture = target, .resolve = resolved}),
            pawl_bind_pipeline(pass, viewer), pawl_set_uniforms(pass, 0, &input, sizeof input),
            pawl_set_vertices(pass, 0, corners, 3 * sizeof *corners), pawl_draw(pass, 3, 1, 0, 0));
    uint16_t texels[PIXELS][4];
    read_texture(resolved, texels, sizeof texels);
    struct picture picture = {0};
    for (size_t i = 0; i < PIXELS; i++) {
        const float share = from_half(texels[i][3]);
        picture.covered[i] = (int)lroundf(share * SAMPLES);
        for (size_t c = 0; picture.covered[i] && c < 2; c++) picture.values[i][c] = from_half(texels[i][c]) / share;
    }
    return picture;
}

#define TOLERANCE 0.015f /* vertices may move to the nearest sixteenth of a pixel */

static bool is_inside(const float value[2], float margin) {
    return value[0] >= -margin && value[1] >= -margin && value[0] + value[1] <= 1 + margin;
}

static void assert_near(const float seen[2], const float expected[2]) {
    for (size_t c = 0; c < 2; c++) assert_float_equal(seen[c], expected[c], TOLERANCE);
}

static void value_at_centre(const struct corner *corners, bool linear, size_t pixel, float value[2]) {
    const size_t row = pixel / SIDE;
    value_at(corners, linear, (float)(pixel % SIDE) + 0.5f, (float)row + 0.5f, value);
}

TEST(centroid_input_stays_inside_its_triangle_and_others_keep_to_the_centre) {
    const pawl_pipeline viewer = make_viewer(gpu, &qualifiers_frag, PAWL_TRIANGLES);
    const struct corner(*triangles)[3];
    for (size_t t = 0, count = choose_triangles(gpu, &triangles); t < count; t++) {
        for (uint32_t input = 0; input < INPUTS; input++) {
            if (t && input == LINEAR) continue; /* which means little behind the eye */
            const struct picture seen = view(gpu, viewer, triangles[t], input);
            int centres_outside = 0;
            for (size_t i = 0; i < PIXELS; i++) {
                if (!seen.covered[i]) continue;
                float centre[2];
                value_at_centre(triangles[t], input == LINEAR, i, centre);
                centres_outside += !is_inside(centre, 2 * TOLERANCE);
                const bool is_whole = seen.covered[i] == SAMPLES && !t; /* clipping makes several triangles */
                if (input == FLAT) assert_near(seen.values[i], triangles[t][0].value);
                else if (input >= PLAIN || is_whole) assert_near(seen.values[i], centre);
                else assert_true(is_inside(seen.values[i], TOLERANCE));
            }
            assert_true(centres_outside > 0);
        }
    }
}

TEST(sample_input_is_interpolated_at_each_sample) {
    static const float places[SAMPLES][2] = {{0.375f, 0.125f}, {0.875f, 0.375f}, {0.125f, 0.625f}, {0.625f, 0.875f}};
    need_features(gpu, PAWL_FEATURE_SAMPLE_SHADING);
    const pawl_pipeline viewer = make_viewer(gpu, &qualifiers_sample, PAWL_TRIANGLES);
    const struct corner(*triangles)[3];
    for (size_t t = 0, count = choose_triangles(gpu, &triangles); t < count; t++) {
        for (uint32_t input = 0; input < (t ? LINEAR : FLAT); input++) {
            const struct picture seen = view(gpu, viewer, triangles[t], input);
            int on_edges = 0;
            for (size_t i = 0; i < PIXELS; i++) {
                const size_t row = i / SIDE;
                float mean[2] = {0}, value[2];
                int covered = 0;
                bool is_clear = true; /* of whether each sample is covered */
                for (size_t s = 0; s < SAMPLES; s++) {
                    value_at(triangles[t], input == LINEAR, (float)(i % SIDE) + places[s][0], (float)row + places[s][1],
                             value);
                    is_clear &= is_inside(value, TOLERANCE) == is_inside(value, -TOLERANCE);
                    if (!is_inside(value, 0)) continue;
                    covered++;
                    for (size_t c = 0; c < 2; c++) mean[c] += (value[c] - mean[c]) / (float)covered;
                }
                if (!is_clear) continue;
                assert_int_equal(seen.covered[i], covered);
                assert_near(seen.values[i], mean);
                on_edges += covered % SAMPLES != 0;
            }
            assert_true(on_edges > 0);
        }
    }
}

TEST(centroid_input_stays_on_its_line_or_point) {
    const struct corner corners[] = {{{-0.83f, -0.61f, 0.5f, 1}, {0.25f, 0.75f}},
                                     {{1.7f, 0.63f, 1, 2}, {0.75f, 0.25f}},
                                     {{0, 0, 0, 1}, {0.5f, 0.5f}}};
    const pawl_topology topologies[] = {PAWL_LINES, PAWL_POINTS};
    for (size_t t = 0; t < LENGTH(topologies); t++) {
        const struct picture seen = view(gpu, make_viewer(gpu, &qualifiers_frag, topologies[t]), corners, 0);
        int drawn = 0;
        for (size_t i = 0; i < PIXELS; i++) {
            if (!seen.covered[i]) continue;
            drawn++;
            assert_float_equal(seen.values[i][0] + seen.values[i][1], 1, TOLERANCE);
            assert_float_equal(seen.values[i][0], 0.5f, 0.25f + TOLERANCE);
        }
        assert_true(drawn >= 3);
    }
}
