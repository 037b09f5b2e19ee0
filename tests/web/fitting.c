/* A browser's shader is translated before its pipeline is known, and must still do what the SPIR-V does. */
#include "common.h"
#include "early.frag.h"
#include "late.vert.h"
#include "shaped.comp.h"
#include "tiles.comp.h"
#include "tiles_plain.h"

struct tiling {
    int32_t width, rounds, scale;
    bool reversed;
};

static int32_t tiled(struct tiling t, int32_t x, int32_t y) {
    const int32_t seen = t.rounds * (y * t.width + (t.reversed ? t.width - 1 - x : x)), count = 2 * t.rounds + 1;
    return t.scale * (count * seen + count * (count - 1) / 2) + (y ? 100 : t.rounds);
}

static void assert_tiles(pawl_device gpu, const pawl_shader_desc *shader, struct tiling t) {
    const pawl_constant constants[] = {{0, t.width}, {1, t.rounds}, {2, t.scale}, {3, t.reversed}};
    const pawl_pipeline pipeline =
        new_pipeline(.compute = make_shader(gpu, shader), .constants = constants, .constant_count = LENGTH(constants));
    int32_t expected[2 * 32] = {0};
    for (int32_t i = 0; i < 2 * t.width; i++) expected[i] = tiled(t, i % t.width, i / t.width);
    const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof expected);
    IN_COMPUTE(run_on(pass, pipeline, result, 1));
    assert_buffer(result, expected, sizeof expected);
}

TEST(constants_size_workgroups_and_arrays) {
    static const struct tiling tilings[] = {{1, 1, 1, false}, {7, 3, -2, true}, {32, 0, 5, false}};
    for (size_t i = 0; i < LENGTH(tilings); i++) {
        assert_tiles(gpu, &tiles_comp, tilings[i]);
        assert_tiles(gpu, &tiles_plain, tilings[i]);
    }
}

static pawl_pipeline make_shaped(pawl_device gpu, uint32_t length) {
    const pawl_constant constants[] = {{SHAPED_COMP_CONSTANT_LENGTH, length}, {SHAPED_COMP_CONSTANT_WORD, 9}};
    return new_pipeline(.compute = make_shader(gpu, &shaped_comp), .constants = constants, .constant_count = 2);
}

TEST(constant_that_shapes_a_block_is_followed_or_refused_by_name) {
    const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 16);
    IN_COMPUTE(run_on(pass, make_shaped(gpu, 2), result, 1));
    assert_int_equal(read_word(result, 1), 9);
#ifdef __EMSCRIPTEN__
    assert_int_equal(make_shaped(gpu, 4).id, 0);
    assert_int_equal(drop_errors(), 1);
    assert_mentions("shaped.comp", "\"LENGTH\" (id 7)");
#else
    IN_COMPUTE(run_on(pass, make_shaped(gpu, 4), result, 1));
    assert_int_equal(read_word(result, 3), 9);
#endif
}

TEST(stages_agree_on_bindings_and_interpolation) {
    const pawl_texture target = make_target(gpu, RGBA8, 4, 4), alpha = make_solid(gpu, 1, 1, RGBA(0, 0, 0, 153));
    const pawl_pipeline pipeline = make_pipeline(gpu, &late_vert, &early_frag, NULL);
    const float green = 0.2f, blue = 0.4f;
    IN_RENDER(target, pawl_bind_pipeline(pass, pipeline), pawl_set_uniforms(pass, 5, &green, sizeof green),
              pawl_set_uniforms(pass, 1, &blue, sizeof blue), pawl_bind_texture(pass, 9, alpha, NO_SAMPLER),
              pawl_draw(pass, 3, 1, 0, 0));
    assert_texture_is(target, RGBA(255, 51, 102, 153));
}
