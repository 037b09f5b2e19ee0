/* Cooperative matrices. */
#include "kernels.h"

#include "multiply.comp.h"
#include "multiply_plain.h"
#include "multiply_shifted.h"

enum { MARGIN = 256 };
#define UNTOUCHED (-1.0f)

struct product {
    pawl_matrix_shape shape;
    pawl_pipeline pipeline;
    pawl_buffer factors;
};

static pawl_pipeline new_multiplier(pawl_device gpu, const pawl_shader_desc *desc, uint32_t invocations,
                                    pawl_matrix_shape shape) {
    return new_pipeline(.compute = need_shader(gpu, desc, PAWL_FEATURE_COOPERATIVE_MATRIX | PAWL_FEATURE_FLOAT16),
                        .constants = (pawl_constant[]){{0, invocations}, {1, shape.m}, {2, shape.n}, {3, shape.k}},
                        .constant_count = 4);
}

static uint32_t subgroup_size(pawl_device gpu) {
    return (uint32_t)pawl_device_limit(gpu, PAWL_LIMIT_MAX_SUBGROUP_SIZE);
}

static pawl_matrix_shape find_shape(pawl_device gpu) {
    need_shader(gpu, &multiply_comp, PAWL_FEATURE_COOPERATIVE_MATRIX | PAWL_FEATURE_FLOAT16);
    pawl_matrix_shape shape;
    for (uint32_t i = 0; (shape = pawl_device_matrix_shape(gpu, i)).m; i++)
        if (shape.a == PAWL_COMPONENT_FLOAT16 && shape.b == shape.a && shape.c == PAWL_COMPONENT_FLOAT32 &&
            shape.result == shape.c)
            break;
    if (!shape.m) skip();
    return shape;
}

static uint32_t factor(uint32_t index) { return index * index / 7 % 4; }

static struct product make_product(pawl_device gpu, const pawl_shader_desc *desc) {
    static const uint16_t halves[] = {0, 0x3c00, 0x4000, 0x4200};
    const pawl_matrix_shape shape = find_shape(gpu);
    const uint32_t count = (shape.m + shape.n) * shape.k;
    uint16_t *factors = scratch(count * sizeof *factors);
    for (uint32_t i = 0; i < count; i++) factors[i] = halves[factor(i)];
    return (struct product){shape, new_multiplier(gpu, desc, subgroup_size(gpu), shape),
                            make_buffer(gpu, PAWL_BUFFER_STORAGE, factors, count * sizeof *factors)};
}

/* Returns the bound floats, and the MARGIN that follows them in their buffer. */
static const float *multiply(pawl_device gpu, const struct product *p, multiply_comp_places places) {
    const size_t count = (size_t)p->shape.m * p->shape.n, size = (count + MARGIN) * sizeof(float);
    float *result = scratch(size);
    for (size_t i = 0; i < count + MARGIN; i++) result[i] = UNTOUCHED;
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, result, size);
    IN_COMPUTE(pawl_bind_pipeline(pass, p->pipeline), pawl_bind_buffer(pass, 0, p->factors, 0, PAWL_WHOLE),
               pawl_bind_buffer(pass, 1, buffer, 0, count * sizeof(float)),
               pawl_set_uniforms(pass, PAWL_SLOT_PUSH, &places, sizeof places), pawl_dispatch(pass, 1, 1, 1));
    read_buffer(buffer, 0, result, size);
    return result;
}

TEST(device_has_shapes_only_with_the_feature) {
    assert_int_equal(pawl_device_matrix_shape(gpu, 0).m != 0, has_features(gpu, PAWL_FEATURE_COOPERATIVE_MATRIX));
    assert_int_equal(pawl_device_matrix_shape(gpu, UINT32_MAX).m, 0);
}

TEST(subgroup_multiplies_matrices_that_fill_their_arrays) {
    const pawl_shader_desc *shaders[] = {&multiply_comp, &multiply_plain};
    for (size_t s = 0; s < LENGTH(shaders); s++) {
        const struct product p = make_product(gpu, shaders[s]);
        const uint32_t m = p.shape.m, n = p.shape.n, k = p.shape.k;
        const float *result =
            multiply(gpu, &p, (multiply_comp_places){.a_stride = k, .product_stride = n, .component = 1 << 30});
        for (uint32_t at = 0; at < m * n; at++) {
            uint32_t sum = 0;
            for (uint32_t i = 0; i < k; i++) sum += factor(at / n * k + i) * factor((m + at % n) * k + i);
            assert_float_equal(result[at], (float)sum, 0);
        }
    }
}

TEST(matrix_that_is_misaligned_or_leaves_its_array_is_loaded_as_zeros_and_not_stored) {
    need_software(gpu);
    const struct product p = make_product(gpu, &multiply_comp);
    const uint32_t n = p.shape.n, k = p.shape.k;
    const struct {
        multiply_comp_places places; /* a_at, a_stride, tile_at, product_at, product_stride */
        float result;
    } cases[] = {
        {{n * k + 8, k, 0, 0, n}, 0},     {{1u << 31, k, 0, 0, n}, 0},
        {{0, 1u << 31, 0, 0, n}, 0},      {{0, k, 4, 0, n}, 0},
        {{0, k, 0 - n, 0, n}, 0},         {{0, k, 0, 4, n}, UNTOUCHED},
        {{0, k, 0, 0 - n, n}, UNTOUCHED}, {{0, k, 0, 0, n + 4}, UNTOUCHED},
        {{0, k, 0, 0, 0 - n}, UNTOUCHED}, {{1, k, 0, 0, n}, 0},
        {{0, k + 1, 0, 0, n}, 0},         {{0, k, 0, 0, n - 1}, UNTOUCHED},
    };
    for (size_t c = 0; c < LENGTH(cases); c++) {
        const float *result = multiply(gpu, &p, cases[c].places);
        for (uint32_t i = 0; i < p.shape.m * n + MARGIN; i++)
            assert_float_equal(result[i], (i < p.shape.m * n ? cases[c].result : UNTOUCHED), 0);
    }
}

TEST(alignment_of_a_matrix_counts_from_the_start_of_its_block) {
    need_software(gpu);
    const struct product plain = make_product(gpu, &multiply_comp), shifted = make_product(gpu, &multiply_shifted);
    const size_t size = (size_t)plain.shape.m * plain.shape.n * sizeof(float);
    multiply_comp_places places = {.a_at = 8, .a_stride = plain.shape.k, .product_stride = plain.shape.n};
    const float *expected = multiply(gpu, &plain, places);
    assert_memory_not_equal(expected, scratch(size), size);
    assert_memory_equal(multiply(gpu, &shifted, places), scratch(size), size);
    places.a_at = 7;
    assert_memory_equal(multiply(gpu, &shifted, places), expected, size);
}

TEST(matrices_need_one_of_the_devices_shapes_and_full_subgroups) {
    pawl_matrix_shape shape = find_shape(gpu);
    assert_none(new_multiplier(gpu, &multiply_comp, subgroup_size(gpu) + 1, shape), "pipeline.subgroup-size");
    shape.k = 3;
    assert_none(new_multiplier(gpu, &multiply_comp, subgroup_size(gpu), shape), "device.feature");
    assert_mentions("3", "float16");
}
