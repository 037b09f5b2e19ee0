/* Shaders that naga would read wrongly, or not at all. Each is built optimised, and plainly for SPIR-V 1.0 and 1.6. */
#include "common.h"
#include "crossing.frag.h"
#include "crossing.vert.h"
#include "crossing_frag_new.h"
#include "crossing_frag_plain.h"
#include "crossing_vert_new.h"
#include "crossing_vert_plain.h"
#include "images.comp.h"
#include "images_comp_new.h"
#include "images_comp_plain.h"
#include "layouts.comp.h"
#include "layouts_comp_new.h"
#include "layouts_comp_plain.h"
#include "numbers.comp.h"
#include "numbers_comp_new.h"
#include "numbers_comp_plain.h"
#include "scopes.comp.h"
#include "scopes_comp_new.h"
#include "scopes_comp_plain.h"

#include <math.h>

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
