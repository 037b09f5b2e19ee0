/* What a device takes from environment variables and from its cache folder. */
#define _POSIX_C_SOURCE 200809L
#include "common.h"
#include "step.comp.h"

#include "support/system.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static pawl_device create_with(const char *variable, const char *value, const pawl_device_desc *desc) {
    const char *now = getenv(variable);
    const char *before = now ? memcpy(scratch(strlen(now) + 1), now, strlen(now)) : NULL;
    set_variable(variable, value);
    const pawl_device device = pawl_device_create(desc);
    set_variable(variable, before);
    return device;
}

PLAIN_TEST(wrong_variable_is_named) {
    assert_none(create_with("PAWL_BACKEND", "glide%s", NULL), "device.variable");
    assert_mentions("PAWL_BACKEND", "glide%s", "vulkan");
    assert_none(create_with("PAWL_FAST_PATHS", "maybe", NULL), "device.variable");
    assert_mentions("PAWL_FAST_PATHS", "maybe");
    assert_none(create_with("PAWL_ADAPTER", "abacus", NULL), "device.no-adapter");
}

TEST(description_comes_before_the_variables) {
    const pawl_adapter used = pawl_device_adapter(gpu);
    const pawl_device_desc desc = {.backend = used.backend, .adapter = used.name, .fast_paths = PAWL_FAST_PATHS_OFF};
    const char *variables[] = {"PAWL_BACKEND", "PAWL_ADAPTER", "PAWL_FAST_PATHS"};
    for (size_t i = 0; i < LENGTH(variables); i++) {
        const pawl_device device = create_with(variables[i], "wrong", &desc);
        assert_int_equal(pawl_device_adapter(device).backend, used.backend);
        pawl_device_destroy(device);
    }
}

TEST(without_a_vulkan_driver_the_message_says_what_to_install) {
    if (pawl_device_adapter(gpu).backend != PAWL_BACKEND_VULKAN) skip();
    assert_none(create_with("VK_LOADER_DRIVERS_DISABLE", "*", &(pawl_device_desc){.backend = PAWL_BACKEND_VULKAN}),
                "device.no-driver");
    assert_mentions("nstall", "mesa");
}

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

/* Of the back ends, only Vulkan has a cache to keep. */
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
