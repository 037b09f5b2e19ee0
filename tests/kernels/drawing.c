/* Optional inputs of drawing shaders, and optional ways to sample. */
#include "kernels.h"

#include "barycentric.frag.h"
#include "column.vert.h"
#include "cover.vert.h"
#include "gather.comp.h"
#include "halves.frag.h"
#include "halves.vert.h"
#include "halves_plain.h"
#include "min_level.frag.h"
#include "primitive.frag.h"
#include "resident.comp.h"

static pawl_pipeline need_pipeline(pawl_device gpu, const pawl_shader_desc *vertex, const pawl_shader_desc *fragment,
                                   pawl_features features) {
    need_shader(gpu, fragment, features);
    return make_pipeline(gpu, vertex, fragment, NULL);
}

static pawl_status draw_columns(pawl_pass pass, pawl_pipeline pipeline, uint32_t per_draw) {
    pawl_status status = pawl_bind_pipeline(pass, pipeline);
    for (uint32_t first = 0; first < 8; first += per_draw) {
        pawl_set_uniforms(pass, 0, &first, sizeof first);
        status = pawl_draw(pass, 3 * per_draw, 1, 0, 0);
    }
    return status;
}

TEST(primitive_id_counts_from_0_in_each_draw) {
    const pawl_pipeline pipeline = need_pipeline(gpu, &column_vert, &primitive_frag, PAWL_FEATURE_PRIMITIVE_ID);
    const pawl_texture target = make_target(gpu, RGBA8, 8, 1);
    for (uint32_t per_draw = 2; per_draw <= 8; per_draw *= 4) {
        IN_RENDER(target, draw_columns(pass, pipeline, per_draw));
        for (uint32_t x = 0; x < 8; x++) assert_int_equal(read_pixel(target, x, 0), RGBA(x % per_draw, 0, 0, 255));
    }
}

TEST(barycentrics_weigh_the_inputs_of_each_vertex) {
    const pawl_pipeline pipeline = need_pipeline(gpu, &column_vert, &barycentric_frag, PAWL_FEATURE_BARYCENTRICS);
    const pawl_texture target = make_target(gpu, RGBA8, 8, 1);
    IN_RENDER(target, draw_columns(pass, pipeline, 8));
    /* The weights are 3/8, 3/8 and 1/4, and the inputs 0, 1 and 2. */
    assert_pixel_near(read_pixel(target, 5, 0), RGBA(255 * 7 / 8, 255, 0, 255), 2);
}

TEST(inputs_and_outputs_may_have_16_bits) {
    need_shader(gpu, &halves_frag, PAWL_FEATURE_FLOAT16 | PAWL_FEATURE_INT16);
    const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
    const struct {
        float tint[2];
        int32_t level;
    } instance = {{0.25f, 0.5f}, -51};
    const pawl_pipeline_desc state = {.colors[0].format = RGBA8,
                                      .buffers[0].per_instance = true,
                                      .attributes = {{PAWL_VERTEX_FLOAT2}, {PAWL_VERTEX_SINT16X2, .offset = 8}}};
    const pawl_shader_desc *shaders[] = {&halves_vert, &halves_plain};
    for (size_t s = 0; s < LENGTH(shaders); s++) {
        IN_RENDER(target, pawl_bind_pipeline(pass, make_pipeline(gpu, shaders[s], &halves_frag, &state)),
                  pawl_set_vertices(pass, 0, &instance, sizeof instance), pawl_draw(pass, 3, 1, 0, 0));
        assert_pixel_near(read_pixel(target, 1, 1), RGBA(64, 128, 51, 191), 1);
    }
}

TEST(sampling_may_have_a_minimum_level) {
    const pawl_pipeline pipeline = need_pipeline(gpu, &cover_vert, &min_level_frag, PAWL_FEATURE_MIN_LOD);
    const pawl_texture image = new_texture(.width = 4, .height = 4, .levels = 3),
                       target = make_target(gpu, RGBA8, 2, 2);
    IN_COPY(write_solid(pass, pawl_whole(image, 0), RED), write_solid(pass, pawl_whole(image, 1), GREEN));
    IN_RENDER(target, show(pass, pipeline, image));
    assert_texture_is(target, GREEN);
}

TEST(sparse_fetch_finds_its_texel_resident) {
    resident_comp_result result = {0};
    const pawl_texture image = make_solid(gpu, 2, 2, GREEN);
    RUN_KERNEL(make_compute(gpu, &resident_comp), &result, sizeof result,
               pawl_bind_texture(pass, 1, image, NO_SAMPLER));
    assert_true(result.texel == GREEN && result.is_resident);
}

TEST(gathers_take_four_offsets_or_one_that_varies) {
    const pawl_shader shader = need_shader(gpu, &gather_comp, PAWL_FEATURE_GATHER_OFFSETS);
    float texels[16];
    for (size_t i = 0; i < LENGTH(texels); i++) texels[i] = (float)i;
    const pawl_texture image = make_texture(gpu, PAWL_FORMAT_R32_FLOAT, 4, 4, texels);
    gather_comp_values values = {.offset = {2, 1}};
    RUN_KERNEL(new_pipeline(.compute = shader), &values, sizeof values, pawl_bind_texture(pass, 1, image, NO_SAMPLER));
    assert_memory_equal(values.four, ((float[]){0, 2, 12, 7}), sizeof values.four);
    assert_memory_equal(values.moved, ((float[]){10, 11, 7, 6}), sizeof values.moved);
}
