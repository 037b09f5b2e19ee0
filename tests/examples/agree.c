/* The examples that promise to be short are, and every back end drew the same pictures. */
#include "picture.h"

#include <stdlib.h>
#include <string.h>

/* Back ends reach the driver through different shader compilers, which round differently. So one pixel in a thousand
 * may differ, and the others by 2 of 255 in each channel. */
enum { LEVELS = 2, ONE_IN = 1000 };

static int count_lines(const char *path) {
    int lines = 0;
    for (const char *c = get(path, NULL); *c; c++) lines += *c == '\n';
    return lines;
}

static void short_examples_are_short(void **state) {
    (void)state;
    assert_int_in_range(count_lines(SOURCES "compute.c"), 1, 25);
    assert_int_in_range(count_lines(SOURCES "triangle.c"), 1, 35);
    assert_int_in_range(count_lines(SOURCES "cube.c"), 1, 100);
}

static bool agree(const char *example, const char *first, const char *second) {
    const struct picture a = load_picture(kept_path(first, example)), b = load_picture(kept_path(second, example));
    assert_true(a.width == b.width && a.height == b.height);
    int differing = 0;
    for (int i = 0; i < a.width * a.height; i++) {
        const uint8_t *other = b.pixels[i];
        differing += distance_from(a.pixels[i], (uint32_t)(other[0] << 16 | other[1] << 8 | other[2])) > LEVELS;
    }
    print_message("%s: %d pixels differ between %s and %s\n", example, differing, first, second);
    free(a.pixels);
    free(b.pixels);
    return differing <= a.width * a.height / ONE_IN;
}

static void back_ends_draw_the_same(void **state) {
    (void)state;
    const char *const examples[] = {"triangle",
                                    "demo",
                                    "cube",
                                    "compositor",
                                    "particles",
                                    "medians",
                                    "picking",
                                    "streaming",
                                    "export",
                                    HAS_LIVE ? "live" : NULL,
                                    HAS_VIEWER ? "viewer" : NULL,
                                    HAS_IMGUI ? "imgui" : NULL};
    char backends[] = BACKENDS;
    const char *first = strtok(backends, " "), *other = strtok(NULL, " ");
    if (!other) skip();
    bool all = true;
    for (; other; other = strtok(NULL, " "))
        for (size_t i = 0; i < sizeof examples / sizeof *examples; i++)
            if (examples[i]) all &= agree(examples[i], first, other);
    assert_true(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {folder_test(short_examples_are_short), folder_test(back_ends_draw_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
