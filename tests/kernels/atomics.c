/* Atomics beyond 32-bit integers, and the Vulkan memory model. */
#include "kernels.h"

#include "float_atomics.comp.h"
#include "message.comp.h"
#include "wide_atomics.comp.h"

enum { SUM_BELOW_64 = 63 * 64 / 2 };

TEST(atomics_work_on_64_bits) {
    const pawl_shader shader = need_shader(gpu, &wide_atomics_comp, PAWL_FEATURE_INT64_ATOMICS);
    wide_atomics_comp_totals totals = {0};
    run_kernel(gpu, new_pipeline(.compute = shader), &totals, sizeof totals);
    const int64_t step = INT64_C(1) << 30;
    assert_int_equal(totals.sum, SUM_BELOW_64 * step);
    assert_int_equal(totals.shared_sum, SUM_BELOW_64 * step);
    assert_true(totals.least == -63 * step);
}

TEST(atomics_add_and_exchange_floats) {
    const pawl_shader shader = need_shader(gpu, &float_atomics_comp, PAWL_FEATURE_FLOAT_ATOMICS);
    float totals[] = {0, 0, 1.5f, 0};
    run_kernel(gpu, new_pipeline(.compute = shader), totals, sizeof totals);
    assert_memory_equal(totals, ((float[]){(float)SUM_BELOW_64 / 2, (float)SUM_BELOW_64 / 4, 2.5f, 1.5f}),
                        sizeof totals);
}

TEST(release_and_acquire_pass_a_message_in_the_vulkan_memory_model) {
    const pawl_shader shader = need_shader(gpu, &message_comp, PAWL_FEATURE_MEMORY_MODEL);
    message_comp_mail mail = {0};
    run_kernel(gpu, new_pipeline(.compute = shader), &mail, sizeof mail);
    assert_int_equal(mail.sum, SUM_BELOW_64 + 64);
}
