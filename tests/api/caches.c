/* The cache file. */
#define _POSIX_C_SOURCE 200809L
#include "common.h"

#include "copy.comp.h"
#include "step.comp.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void compute_with_cache(const char *folder, bool save) {
    const pawl_device gpu = new_device(.cache_folder = folder);
    const pawl_buffer buffer = make_word(gpu, 2);
    IN_COMPUTE(run_on(pass, make_stepper(gpu), buffer, 1));
    assert_int_equal(read_word(buffer, 0), 7);
    if (save) assert_ok(pawl_device_save_cache(gpu));
    assert_ok(pawl_device_destroy(gpu));
}

/* The folder must hold just one. */
static const char *only_file(const char *folder) {
    char pattern[64], *path = scratch(512);
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    const size_t count = found.gl_pathc;
    snprintf(path, 512, "%s", found.gl_pathv[0]);
    globfree(&found);
    assert_int_equal(count, 1);
    return path;
}

static void damage(const char *path, long offset, int from) {
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    assert_int_equal(fseek(file, offset, from), 0);
    fputs("damage", file);
    fclose(file);
}

PLAIN_TEST(cache_vouches_only_for_the_very_shaders_that_were_valid) {
    char folder[] = "cache-XXXXXX";
    assert_non_null(mkdtemp(folder));
    compute_with_cache(folder, false);
    gpu = new_device(.cache_folder = folder);
    assert_true(pawl_shader_create(gpu, &step_comp).id);

    /* Its last function loses its return. */
    enum { OP_NOP = 1 << 16, OP_RETURN = OP_NOP | 253 };
    uint32_t *words = memcpy(scratch(step_comp.spirv_size), step_comp.spirv, step_comp.spirv_size);
    uint32_t *last_but_one = &words[step_comp.spirv_size / 4 - 2];
    assert_int_equal(*last_but_one, OP_RETURN);
    *last_but_one = OP_NOP;
    for (int again = 0; again < 2; again++)
        assert_none(pawl_shader_create(gpu, &(pawl_shader_desc){.spirv = words, .spirv_size = step_comp.spirv_size}),
                    "shader.invalid");
    assert_ok(pawl_device_destroy(gpu));
    assert_true(!remove(only_file(folder)) && !remove(folder));
}

PLAIN_TEST(cache_is_one_file_and_a_damaged_one_is_ignored_and_replaced) {
    char root[] = "cache-XXXXXX", folder[32];
    assert_non_null(mkdtemp(root));
    snprintf(folder, sizeof folder, "%s/new", root);
    compute_with_cache(folder, false);
    const char *path = only_file(folder);
    compute_with_cache(folder, true);
    damage(path, 0, SEEK_SET);
    compute_with_cache(folder, true);
    damage(path, -6, SEEK_END);
    compute_with_cache(folder, true);
    assert_int_equal(truncate(path, 3), 0);
    compute_with_cache(folder, true);
    assert_string_equal(only_file(folder), path);
    struct stat replaced;
    assert_true(!stat(path, &replaced) && replaced.st_size > 3);

    const pawl_device blocked = new_device(.cache_folder = path);
    make_stepper(blocked);
    assert_refused(pawl_device_save_cache(blocked), "device.cache");
    assert_mentions(path);
    assert_ok(pawl_device_destroy(blocked));
    assert_true(!remove(path) && !remove(folder) && !remove(root));
}

static struct stat status_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status;
}

/* A shader that is validated is added to the file, so one that is not added was found there. */
TEST(warm_cache_knows_its_shaders_and_is_replaced_only_when_it_learns_more) {
    if (pawl_device_adapter(gpu).kind != PAWL_ADAPTER_SOFTWARE) skip(); /* other drivers' bytes may vary */
    char folder[] = "cache-XXXXXX";
    assert_non_null(mkdtemp(folder));
    compute_with_cache(folder, false);
    const char *path = only_file(folder);
    const struct stat cold = status_of(path);
    compute_with_cache(folder, false);
    assert_int_equal(status_of(path).st_ino, cold.st_ino);

    const pawl_device learner = new_device(.cache_folder = folder);
    make_shader(learner, &copy_comp);
    assert_ok(pawl_device_destroy(learner));
    assert_int_not_equal(status_of(path).st_ino, cold.st_ino);
    assert_true((size_t)(status_of(path).st_size - cold.st_size) >= copy_comp.spirv_size);
    assert_true(!remove(path) && !remove(folder));
}
