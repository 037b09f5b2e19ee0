/* Blocks in scalar layout, blocks that share a slot, and arrays that wait for their length. */
#include "kernels.h"

#include "aliases.comp.h"
#include "scalar.comp.h"
#include "tiled.h"

TEST(generated_structs_follow_scalar_layout) {
    const pawl_shader shader = need_shader(gpu, &scalar_comp, PAWL_FEATURE_SCALAR_LAYOUT);
    const scalar_comp_motion motion = {.shift = {100, 200, 300}, .turn = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}};
    scalar_comp_cloud cloud = {.first = 0.5f};
    assert_int_equal(sizeof motion, 4 * (2 + 3 + 9));
    assert_int_equal(sizeof cloud, 4 * (1 + 3 * 7 + 3 * 3));
    for (int i = 0; i < 3; i++) cloud.points[i] = (scalar_comp_point){(float)i, {1, 2, 3}, {10, 20, 30}};
    RUN_KERNEL(new_pipeline(.compute = shader), &cloud, sizeof cloud,
               pawl_set_uniforms(pass, 1, &motion, sizeof motion));
    for (int i = 0; i < 3; i++) {
        const float weight = (float)i, sum[] = {110.5f + 3 * weight, 220.5f + weight, 330.5f + 2 * weight};
        assert_memory_equal(cloud.sums[i], sum, sizeof sum);
    }
}

TEST(blocks_at_one_slot_are_the_same_bytes) {
    enum { ONE = 0x3f800000 };
    const uint32_t minus_two = UINT32_MAX - 1;
    const aliases_comp_whole whole = {{0, 20, 0, 300}};
    uint32_t words[9] = {0};
    RUN_KERNEL(make_compute(gpu, &aliases_comp), words, sizeof words, pawl_set_uniforms(pass, 1, &whole, sizeof whole));
    assert_memory_equal(words, ((uint32_t[]){ONE, minus_two, 0, 0, ONE, minus_two, 9, 2, 329}), sizeof words);
    assert_int_equal(sizeof(aliases_comp_rows_rows), 16);
    assert_int_equal(sizeof(aliases_comp_header), 8);
}

TEST(range_holds_the_fixed_part_of_each_block_at_its_slot) {
    const pawl_pipeline pipeline = make_compute(gpu, &aliases_comp);
    const pawl_buffer word = make_word(gpu, 0);
    REFUSED_IN_COMPUTE("draw.block-size", pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, word, 0, 4),
                       pawl_dispatch(pass, 1, 1, 1));
    assert_mentions("8 bytes");
}

TEST(array_may_be_empty_until_a_constant_is_set) {
    const pawl_shader shader = make_shader(gpu, &tiled);
    assert_none(new_pipeline(.compute = shader), "pipeline.constant");
    assert_none(new_pipeline(.compute = shader, .constants = &(pawl_constant){0, 2}, .constant_count = 1),
                "shader.invalid");
    uint32_t count = 0;
    run_kernel(gpu, new_pipeline(.compute = shader, .constants = &(pawl_constant){0, 12}, .constant_count = 1), &count,
               sizeof count);
    assert_int_equal(count, 3);
}
