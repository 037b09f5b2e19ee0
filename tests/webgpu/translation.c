/* Shaders that naga would read wrongly, or not at all. Each is built optimised, and plainly for SPIR-V 1.0 and 1.6. */
#include "atomics.comp.h"
#include "atomics_comp_new.h"
#include "atomics_comp_plain.h"
#include "barriers.comp.h"
#include "barriers_comp_new.h"
#include "barriers_comp_plain.h"
#include "common.h"
#include "crossing.frag.h"
#include "crossing.vert.h"
#include "crossing_frag_new.h"
#include "crossing_frag_plain.h"
#include "crossing_vert_new.h"
#include "crossing_vert_plain.h"
#include "functions.comp.h"
#include "functions_comp_new.h"
#include "functions_comp_plain.h"
#include "images.comp.h"
#include "images_comp_new.h"
#include "images_comp_plain.h"
#include "infinite.comp.h"
#include "infinite_comp_new.h"
#include "infinite_comp_plain.h"
#include "layers.comp.h"
#include "layers_comp_new.h"
#include "layers_comp_plain.h"
#include "layouts.comp.h"
#include "layouts_comp_new.h"
#include "layouts_comp_plain.h"
#include "numbers.comp.h"
#include "numbers_comp_new.h"
#include "numbers_comp_plain.h"
#include "pairs.comp.h"
#include "pairs_comp_new.h"
#include "pairs_comp_plain.h"
#include "scopes.comp.h"
#include "scopes_comp_new.h"
#include "scopes_comp_plain.h"

#include <math.h>
#include <string.h>

enum { BUILDS = 3 };
#define BUILD(name, index) ((const pawl_shader_desc *[]){&name, &name##_plain, &name##_new}[index])

static pawl_buffer make_counting(pawl_device gpu, pawl_buffer_usage usage, size_t count) {
    float *floats = scratch(count * sizeof *floats);
    for (size_t i = 0; i < count; i++) floats[i] = (float)i;
    return make_buffer(gpu, usage, floats, count * sizeof *floats);
}

TEST(blocks_keep_their_layouts) {
    const float expected[] = {0, 0, 0, 0, 8, 4, 17, 21 + 2500, 37, 32 + 3300, 40, 44, 53, 0.75f, 4, 2, 14, 5};
    const struct layouts_comp_push push = {{0.25f, 0.5f, 0.75f}, 1};
    for (int build = 0; build < BUILDS; build++) {
        const pawl_pipeline pipeline = make_compute(gpu, BUILD(layouts_comp, build));
        const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof expected);
        const pawl_buffer padded = make_counting(gpu, PAWL_BUFFER_UNIFORM, 55),
                          wide = make_counting(gpu, PAWL_BUFFER_STORAGE, 28);
        IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, result, 0, PAWL_WHOLE),
                   pawl_bind_buffer(pass, 1, padded, 0, PAWL_WHOLE), pawl_bind_buffer(pass, 2, wide, 0, PAWL_WHOLE),
                   pawl_set_uniforms(pass, PAWL_SLOT_PUSH, &push, sizeof push), pawl_dispatch(pass, 1, 1, 1));
        assert_buffer(result, expected, sizeof expected);
        assert_buffer(wide, ((float[]){0, 1, 2, 3, 4, 5, 6, 7, -1, -3, 10, 11, -2, -4, 14, 15}), 64);
        assert_int_equal((int32_t)read_word(wide, 16), -2);
        float rest[8];
        read_buffer(wide, 80, rest, sizeof rest);
        assert_memory_equal(rest, ((float[]){20, 21, 22, 23, -5, 25, 26, 27}), sizeof rest);
    }
}

TEST(arithmetic_keeps_its_signs_and_its_nans) {
    const struct numbers_comp_given given = {
        .large = 2147483646, .divisor = 5, .negative = -6, .nan = NAN, .infinite = INFINITY, .mixed = -2.5f};
    const int32_t expected[] = {1, -3, 0x7ffffffd, 858993458, 9,  31, 2,    1,  -3, 1, 0,
                                1, 1,  1,          -2050,     30, -3, 4231, 71, 24, 15};
    for (int build = 0; build < BUILDS; build++) {
        const pawl_pipeline pipeline = make_compute(gpu, BUILD(numbers_comp, build));
        const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof expected);
        const pawl_buffer counts = make_buffer(gpu, PAWL_BUFFER_STORAGE, (int32_t[]){10, 20, 30, 40}, 16);
        IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, result, 0, PAWL_WHOLE),
                   pawl_set_uniforms(pass, 1, &given, sizeof given), pawl_bind_buffer(pass, 2, counts, 0, PAWL_WHOLE),
                   pawl_dispatch(pass, 1, 1, 1));
        assert_buffer(result, expected, sizeof expected);
        assert_buffer(counts, ((int32_t[]){10, 20, 25, 40}), 16);
    }
}

TEST(pointers_and_values_outlive_the_loops_that_made_them) {
    const uint32_t given[] = {3, 0, 0, 0, 1, 2, 3, 4}, expected[] = {3, 6, 16, 10, 7, 8, 9, 20};
    for (int build = 0; build < BUILDS; build++) {
        const pawl_pipeline pipeline = make_compute(gpu, BUILD(scopes_comp, build));
        const pawl_buffer block = make_buffer(gpu, PAWL_BUFFER_STORAGE, given, sizeof given);
        IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, block, 0, PAWL_WHOLE),
                   pawl_dispatch(pass, 1, 1, 1));
        assert_buffer(block, expected, sizeof expected);
    }
}

struct pair_case {
    uint32_t a, b, sum, carry, difference, borrow, high, low, signed_high, signed_low;
    float significand;
    int exponent;
};

static struct pair_case work_out(uint32_t a, uint32_t b) {
    const uint64_t product = (uint64_t)a * b, signed_product = (uint64_t)((int64_t)(int32_t)a * (int32_t)b);
    struct pair_case c = {
        a,    b, a + b, a + b < a, a - b, a < b, (uint32_t)(product >> 32), a * b, (uint32_t)(signed_product >> 32),
        a * b};
    float finite;
    memcpy(&finite, &(uint32_t){a & 0xbfffffff}, sizeof finite);
    c.significand = frexpf(finite, &c.exponent);
    return c;
}

TEST(carries_wide_products_and_exponents_are_exact) {
    /* None is a denormal float, which Vulkan may take for 0. */
    static const uint32_t edges[] = {0,          0x00800000, 0x0100ffff, 0x12345678, 0x3f800000, 0x7fffffff,
                                     0x80000000, 0x9abcdef1, 0xffff0000, 0xfffffffe, 0xffffffff};
    enum { EDGES = LENGTH(edges), COUNT = 3 * EDGES * EDGES };
    struct pair_case given[COUNT], expected[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        given[i] = (struct pair_case){edges[i / 3 % EDGES], edges[i / 3 / EDGES] + (i % 3 == 1)};
        expected[i] = work_out(given[i].a, given[i].b);
    }
    for (int build = 0; build < BUILDS; build++) {
        const pawl_pipeline pipeline = make_compute(gpu, BUILD(pairs_comp, build));
        const pawl_buffer cases = make_buffer(gpu, PAWL_BUFFER_STORAGE, given, sizeof given);
        const pawl_buffer parts = make_buffer(gpu, PAWL_BUFFER_STORAGE, (float[16]){48, [4] = 2.125f}, 64);
        IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, cases, 0, PAWL_WHOLE),
                   pawl_bind_buffer(pass, 1, parts, 0, PAWL_WHOLE), pawl_dispatch(pass, COUNT / 3, 1, 1));
        assert_buffer(cases, expected, sizeof expected);
        assert_buffer(parts, ((float[]){0.875f, 0, 0, 0, 2}), 20);
        assert_int_equal(read_word(parts, 12), 6);
    }
}

TEST(constants_may_be_infinite_or_nan) {
    const struct {
        uint32_t one;
        float values[6];
    } expected = {1, {INFINITY, 7, -INFINITY, 2, INFINITY, 1}};
    for (int build = 0; build < BUILDS; build++) {
        const pawl_pipeline pipeline = make_compute(gpu, BUILD(infinite_comp, build));
        const pawl_buffer block = make_buffer(gpu, PAWL_BUFFER_STORAGE, (uint32_t[7]){1}, sizeof expected);
        IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, block, 0, PAWL_WHOLE),
                   pawl_dispatch(pass, 1, 1, 1));
        assert_buffer(block, &expected, sizeof expected);
    }
}

TEST(atomics_work_inside_vectors_copied_structs_and_padded_blocks) {
    enum { HALF = 0x3f000000, ONE = 0x3f800000 };
    const struct {
        int32_t tally[6], copy[6], from_shared[6], padding[2], vector[4];
    } expected = {{4, 0, 0, 0, 9, 0}, {4, 0, 0, 0, 9, 0}, {14, HALF, 22, 34, 40, 46}, {0}, {1, 0, -1, -2}};
    for (int build = 0; build < BUILDS; build++) {
        const pawl_pipeline pipeline = make_compute(gpu, BUILD(atomics_comp, build));
        const pawl_buffer natural = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof expected);
        const pawl_buffer padded = make_buffer(gpu, PAWL_BUFFER_STORAGE, (int32_t[12]){[4] = 5, [8] = -7}, 48);
        IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, natural, 0, PAWL_WHOLE),
                   pawl_bind_buffer(pass, 1, padded, 0, PAWL_WHOLE), pawl_dispatch(pass, 1, 1, 1));
        assert_buffer(natural, &expected, sizeof expected);
        assert_buffer(padded, ((int32_t[]){0, 0, 0, 0, -2, 0, 0, 0, 1, 4, ONE}), 44);
    }
}

TEST(loads_stay_before_the_barriers_that_follow_them) {
    uint32_t expected[64];
    for (uint32_t i = 0; i < LENGTH(expected); i++) expected[i] = 163 - i;
    for (int build = 0; build < BUILDS; build++) {
        const pawl_pipeline pipeline = make_compute(gpu, BUILD(barriers_comp, build));
        const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof expected);
        IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, result, 0, PAWL_WHOLE),
                   pawl_dispatch(pass, 1, 1, 1));
        assert_buffer(result, expected, sizeof expected);
    }
}

TEST(size_of_an_array_texture_counts_the_layers_of_the_bound_view) {
    need_features(gpu, PAWL_FEATURE_CUBE_ARRAYS | PAWL_FEATURE_LAYERED_STORAGE);
    const pawl_texture stored =
        new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 2, .height = 3, .depth = 7, .usage = PAWL_TEXTURE_STORAGE);
    const pawl_texture five =
        new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 16, .height = 8, .depth = 5, .levels = 2);
    const pawl_texture three = new_view(five, .kind = PAWL_TEXTURE_2D_ARRAY, .layer = 1, .layers = 3);
    const pawl_texture cubes = new_texture(.kind = PAWL_TEXTURE_CUBE_ARRAY, .width = 4, .height = 4, .depth = 12);
    for (int build = 0; build < BUILDS; build++) {
        const pawl_pipeline pipeline = make_compute(gpu, BUILD(layers_comp, build));
        for (int32_t layers = 3; layers <= 5; layers += 2) {
            const int32_t sizes[][4] = {
                {8, 4, layers, 0}, {4, 4, 2, layers}, {8, 16, 16, 8}, {layers, 8, 16, layers}, {2, 3, 7, 7}};
            const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof sizes + sizeof(float));
            IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, result, 0, PAWL_WHOLE),
                       pawl_bind_texture(pass, 1, layers == 3 ? three : five, NO_SAMPLER),
                       pawl_bind_texture(pass, 2, cubes, NO_SAMPLER), pawl_bind_texture(pass, 3, five, NO_SAMPLER),
                       pawl_bind_texture(pass, 4, stored, NO_SAMPLER), pawl_dispatch(pass, 1, 1, 1));
            assert_buffer(result, sizes, sizeof sizes);
            float diagonal;
            read_buffer(result, sizeof sizes, &diagonal, sizeof diagonal);
            assert_float_equal(diagonal, layers == 3 ? 18.138f : 18.574f, 0.001f);
        }
    }
}

TEST(texture_parameters_may_be_compared_in_one_call_and_not_in_another) {
    const pawl_texture depth = new_texture(.format = D32, .width = 2, .height = 2, .levels = 2);
    IN_COPY(write_solid(pass, pawl_whole(depth, 0), 0x3e800000), write_solid(pass, pawl_whole(depth, 1), 0x3f000000));
    const pawl_texture color = make_solid(gpu, 1, 1, RED);
    const pawl_sampler plain =
        new_sampler(.min = PAWL_FILTER_NEAREST, .mag = PAWL_FILTER_NEAREST, .mip = PAWL_FILTER_NEAREST);
    const pawl_sampler less = new_sampler(.compare = PAWL_COMPARE_LESS);
    const float expected[] = {1, 0.25f, 1, 3, 0.25f, 0.5f};
    for (int build = 0; build < BUILDS; build++) {
        const pawl_pipeline pipeline = make_compute(gpu, BUILD(functions_comp, build));
        const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof expected);
        IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, result, 0, PAWL_WHOLE),
                   pawl_bind_texture(pass, 1, color, NO_SAMPLER), pawl_bind_texture(pass, 2, depth, NO_SAMPLER),
                   pawl_bind_sampler(pass, 3, plain), pawl_bind_sampler(pass, 4, less),
                   pawl_bind_texture(pass, 5, depth, less), pawl_dispatch(pass, 1, 1, 1));
        assert_buffer(result, expected, sizeof expected);
    }
}

TEST(textures_pass_through_functions_and_keep_their_offsets_and_layers) {
    const uint32_t corners[] = {RED, GREEN, BLUE, WHITE};
    const pawl_texture first =
        new_texture(.width = 2, .height = 2, .usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_STORAGE, .data = corners,
                    .data_size = sizeof corners);
    const pawl_texture depth = make_texture(gpu, PAWL_FORMAT_D32_FLOAT, 1, 1, &(float){0.25f});
    const pawl_texture layers = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 1, .height = 1, .depth = 2,
                                            .data = corners, .data_size = 8);
    const float expected[][4] = {{1, 1, 1, 1}, {0.25f, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {0, 1, 0, 1},
                                 {0, 1, 0, 1}, {0, 0, 1, 1},     {0, 1, 1, 0}, {1, 1, 0, 0}, {1, 1, 1, 1}};
    for (int build = 0; build < BUILDS; build++) {
        const pawl_pipeline pipeline = make_compute(gpu, BUILD(images_comp, build));
        const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof expected);
        IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, result, 0, PAWL_WHOLE),
                   pawl_bind_texture(pass, 1, first, NO_SAMPLER), pawl_bind_texture(pass, 2, depth, NO_SAMPLER),
                   pawl_bind_texture(pass, 3, layers, NO_SAMPLER), pawl_bind_texture(pass, 4, first, NO_SAMPLER),
                   pawl_dispatch(pass, 1, 1, 1));
        assert_buffer(result, expected, sizeof expected);
    }
}

TEST(matrices_blocks_arrays_and_components_cross_between_stages) {
    const pawl_pipeline_desc state = {.attributes = {{PAWL_VERTEX_FLOAT2}, {PAWL_VERTEX_FLOAT2, 0, 8}},
                                      .buffers = {{.per_instance = true}},
                                      .colors = {{RGBA8}, {RGBA8}}};
    for (int build = 0; build < BUILDS; build++) {
        const pawl_pipeline pipeline =
            make_pipeline(gpu, BUILD(crossing_vert, build), BUILD(crossing_frag, build), &state);
        const pawl_texture one = make_target(gpu, RGBA8, 2, 1), other = make_target(gpu, RGBA8, 2, 1);
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_pass pass = pawl_render_begin(frame, &(pawl_render_desc){.colors = {{one}, {other}}});
        pawl_bind_pipeline(pass, pipeline);
        pawl_set_vertices(pass, 0, (float[]){1, 2, 3, 4}, 16);
        pawl_draw(pass, 3, 1, 0, 0);
        pawl_pass_end(pass);
        assert_submits(frame);
        assert_region(pawl_whole(one, 0), ((uint32_t[]){RGBA(1, 2, 3, 4), 0}), 8);
        assert_region(pawl_whole(other, 0), ((uint32_t[]){RGBA(5, 6, 7, 8), 0}), 8);
    }
}
