/* What a device takes from environment variables. */
#include "common.h"

#include "support/system.h"

#include <stdlib.h>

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

/* Under Wine, the loader does not see the variables of the program. */
#ifndef _WIN32
TEST(without_a_vulkan_driver_the_message_says_what_to_install) {
    const pawl_device_desc desc = {.backend = pawl_device_adapter(gpu).backend};
    assert_none(create_with("VK_LOADER_DRIVERS_DISABLE", "*", &desc), "device.no-driver");
    assert_mentions("nstall", "Mesa");
}
#endif
