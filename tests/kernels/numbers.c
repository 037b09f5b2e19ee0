/* Numbers of 8 and 16 bits, and dot products of integers. */
#include "kernels.h"

#include "bytes.comp.h"
#include "dots.comp.h"
#include "narrow.comp.h"

TEST(generated_structs_hold_narrow_numbers) {
    enum { HALF_1 = 0x3c00, HALF_2 = 0x4000, HALF_4 = 0x4400, HALF_8 = 0x4800 };
    const pawl_shader shader =
        need_shader(gpu, &narrow_comp, PAWL_FEATURE_INT8 | PAWL_FEATURE_INT16 | PAWL_FEATURE_FLOAT16);
    narrow_comp_items all = {0};
    for (uint8_t i = 0; i < 4; i++)
        all.items[i] =
            (narrow_comp_item){.a = (int8_t)i, .b = 200, .d = {HALF_1, HALF_2, HALF_4}, .e = {7, 7}, .f = 0x1f0};
    const narrow_comp_step step = {.unused = 99, .by = -5};
    RUN_KERNEL(new_pipeline(.compute = shader), &all, sizeof all,
               pawl_set_uniforms(pass, PAWL_SLOT_PUSH, &step, sizeof step));
    for (int i = 0; i < 4; i++) {
        const narrow_comp_item *item = &all.items[i];
        assert_true(item->a == i - 5 && item->b == 200 && item->c == (i - 5) * 200);
        assert_memory_equal(item->d, ((uint16_t[]){HALF_8, HALF_2, HALF_4}), sizeof item->d);
        assert_true(item->e[i % 2] == 0xf0 && item->e[1 - i % 2] == 7 && item->f == 0x1f1);
    }
}

TEST(range_of_bytes_may_end_within_a_word) {
    const pawl_pipeline pipeline = new_pipeline(.compute = need_shader(gpu, &bytes_comp, PAWL_FEATURE_INT8));
    uint8_t bytes[] = {0, 10, 20, 30, 40, 50, 60};
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, bytes, sizeof bytes);
    for (size_t size = 1; size <= sizeof bytes; size++) {
        IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, buffer, 0, size),
                   pawl_dispatch(pass, 1, 1, 1));
        for (size_t i = 0; i < size; i++) bytes[i] += (uint8_t)size;
        assert_buffer(buffer, bytes, sizeof bytes);
    }
}

TEST(integers_have_dot_products) {
    const pawl_shader shader = need_shader(gpu, &dots_comp, PAWL_FEATURE_INTEGER_DOT);
    dots_comp_dots dots = {.a = RGBA(1, 2, 3, 0xff), .b = RGBA(5, 6, 7, 8), .sum = INT32_MAX - 100};
    run_kernel(gpu, new_pipeline(.compute = shader), &dots, sizeof dots);
    assert_int_equal(dots.packed, 5 + 12 + 21 - 8);
    assert_int_equal(dots.saturated, INT32_MAX);
    assert_int_equal(dots.of_vectors, -3 + 10);
}
