/* A program that does not link wgpu-native, on a system that lacks it. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "common.h"

#include <dlfcn.h>
#include <pawl/webgpu.h>

static const char *substitute = "libwgpu_absent.so";

void *dlopen(const char *file, int mode) {
    const bool is_wgpu = file && strcmp(file, "libwgpu_native.so") == 0;
    return ((__typeof__(&dlopen))dlsym(RTLD_NEXT, "dlopen"))(is_wgpu ? substitute : file, mode);
}

static void assert_back_end_is_missing(const char *cause) {
    assert_int_equal(pawl_device_create(&(pawl_device_desc){.backend = PAWL_BACKEND_WEBGPU}).id, 0);
    assert_int_equal(pawl_last_error().status, PAWL_ERROR_UNSUPPORTED);
    assert_int_equal(drop_errors(), 1);
    assert_mentions("libwgpu_native.so", cause, "Install wgpu-native 27");
}

PLAIN_TEST(absent_or_foreign_library_is_a_missing_back_end) {
    assert_back_end_is_missing("libwgpu_absent.so");

    /* A call that would ask wgpu-native about its argument. */
    static int thing;
    const pawl_device other = pawl_device_create(&(pawl_device_desc){.backend = PAWL_BACKEND_VULKAN});
    assert_none(pawl_webgpu_wrap_buffer(other, &(pawl_webgpu_buffer_desc){.buffer = (WGPUBuffer)&thing}),
                "interop.backend");
    assert_ok(pawl_device_destroy(other));

    substitute = "libm.so.6";
    assert_back_end_is_missing("wgpuInstanceAddRef");
}
