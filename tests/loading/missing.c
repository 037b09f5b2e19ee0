/* A program that links none of the back ends' libraries. Once loaded they stay, so the order of the tests matters. */
#include "hide.h"
#include "support/support.h"
#include "support/system.h"

static pawl_device open_on(pawl_backend backend) { return pawl_device_create(&(pawl_device_desc){.backend = backend}); }

static void assert_missing_until_installed(pawl_backend backend, const char *file, const char *advice) {
    hide_library(file);
    assert_none(open_on(backend), "device.no-driver");
    assert_mentions(file, advice);
    hide_library(NULL);
    const pawl_device device = open_on(backend);
    assert_made(device);
    assert_ok(pawl_device_destroy(device));
}

PLAIN_TEST(without_its_loader_vulkan_is_missing) {
    assert_missing_until_installed(PAWL_BACKEND_VULKAN, "libvulkan.so", "libvulkan1");
}

#ifdef HAS_SDL
PLAIN_TEST(without_sdl_the_other_back_ends_are_listed) {
    pawl_adapter adapters[16];
    uint32_t count;
    set_variable("PAWL_BACKEND", NULL);
    hide_library("libSDL3");
    assert_ok(pawl_adapter_list(PAWL_BACKEND_AUTO, adapters, LENGTH(adapters), &count));
    assert_int_equal(adapters[0].backend, PAWL_BACKEND_VULKAN);
    for (uint32_t i = 0; i < count && i < LENGTH(adapters); i++)
        assert_int_not_equal(adapters[i].backend, PAWL_BACKEND_SDL);
}

PLAIN_TEST(without_its_library_sdl_is_missing) {
    assert_missing_until_installed(PAWL_BACKEND_SDL, "libSDL3", "Install SDL");
}
#endif
