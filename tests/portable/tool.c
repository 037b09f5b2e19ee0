/* pawl-shader --portable refuses what a portable device does. */
#include "kernels.h"
#include "support/program.h"

static void takes_a_portable_shader(void **state) {
    (void)state;
    put("a.comp", portable_kernel);
    succeeds(run_program(PAWL_SHADER, "--portable", "a.comp"));
    assert_int_equal(count_files(), 2);
}

static void refuses_the_others_only_when_asked(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof unportable_kernels / sizeof *unportable_kernels; i++) {
        put("a.comp", unportable_kernels[i].source);
        succeeds(run_program(PAWL_SHADER, "a.comp", "-o", "-"));
        fails(run_program(PAWL_SHADER, "--portable", "a.comp"), 1, unportable_kernels[i].mention);
        assert_int_equal(count_files(), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {folder_test(takes_a_portable_shader),
                                       folder_test(refuses_the_others_only_when_asked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
