/* The limit on devices, on the null back end, since a thousand of lavapipe's do not fit in memory. */
#include <pawl/pawl.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void process_takes_devices_to_its_limit(void **state) {
    (void)state;
    static pawl_device devices[PAWL_MAX_DEVICES];
    const pawl_device_desc desc = {.backend = PAWL_BACKEND_VULKAN, .adapter = "null"};
    const pawl_buffer_desc word = {.size = 4};
    pawl_set_error_handler((pawl_error_handler){0});
    for (size_t i = 0; i < PAWL_MAX_DEVICES; i++) {
        devices[i] = pawl_device_create(&desc);
        assert_true(pawl_buffer_create(devices[i], &word).id);
    }
    assert_false(pawl_device_create(&desc).id);
    assert_string_equal(pawl_last_error().rule, "limit.passed");

    const pawl_device ended = devices[PAWL_MAX_DEVICES - 1];
    assert_int_equal(pawl_device_destroy(ended), PAWL_OK);
    devices[PAWL_MAX_DEVICES - 1] = pawl_device_create(&desc);
    assert_false(pawl_buffer_create(ended, &word).id);
    assert_string_equal(pawl_last_error().rule, "handle.ended");
    for (size_t i = 0; i < PAWL_MAX_DEVICES; i++) {
        assert_int_equal(pawl_device_stats(devices[i]).buffers, i < PAWL_MAX_DEVICES - 1);
        assert_int_equal(pawl_device_destroy(devices[i]), PAWL_OK);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(process_takes_devices_to_its_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
