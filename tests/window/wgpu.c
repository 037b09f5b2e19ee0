/* Windows over which wgpu-native would end the process. */
#include "window/desktop.h"

#define GLFW_INCLUDE_NONE
#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>
#include <pawl/webgpu.h>

/* Its surface is told its size, so that nothing asks the toolkit about a window that it has closed. */
static struct view open_told(pawl_device gpu) {
    struct view view = open_view(gpu, NULL, 0);
    assert_ok(pawl_surface_destroy(view.surface));
    pawl_surface_desc desc = {.window = toolkit_describe(view.window), .width = WIDTH, .height = HEIGHT};
    desc.window.measure = NULL;
    view.surface = pawl_surface_create(gpu, &desc);
    return view;
}

static void assert_acquire_fails(const struct view *view, const char *rule) {
    const pawl_frame frame = pawl_frame_begin(view->gpu);
    assert_refused(pawl_surface_acquire(view->surface, frame, PAWL_FOREVER, &(pawl_texture){0}), rule);
    assert_ok(pawl_frame_discard(frame));
}

TEST(window_may_go_before_its_surface_is_used_or_resized) {
    for (int shown = 0; shown < 2; shown++) {
        const struct view view = open_told(gpu);
        const pawl_surface_desc same = {.window = toolkit_describe(view.window)};
        if (shown) assert_appears(&view);
        toolkit_close(view.window);
        assert_acquire_fails(&view, "surface.lost");
        assert_ok(pawl_surface_resize(view.surface, 2 * WIDTH, HEIGHT));
        assert_acquire_fails(&view, "surface.lost");
        assert_ok(pawl_surface_destroy(view.surface));
        assert_none(pawl_surface_create(gpu, &same), "driver.failed");
        assert_int_equal(read_pixel(view.palette, 0, 0), view.colors[0]);
    }
}

TEST(window_may_go_between_an_acquire_and_its_submit) {
    const struct view view = open_told(gpu);
    assert_appears(&view);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_texture screen = acquire(&view, frame);
    draw_picture(&view, frame, screen);
    toolkit_close(view.window);
    assert_true(is_picture(&view, submit_and_read(frame, screen), WIDTH, HEIGHT));
    assert_acquire_fails(&view, "surface.lost");
    assert_ok(pawl_surface_destroy(view.surface));
}

/* Frames that clear a large target keep the GPU busy, until there are enough that an acquire comes before their end. */
TEST(acquire_that_must_make_a_swapchain_keeps_to_its_timeout) {
    struct view view = open_view(gpu, NULL, 0);
    const pawl_texture large = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 2048, 2048);
    pawl_status status = PAWL_OK;
    for (int passes = 4; passes <= 1024 && status == PAWL_OK; passes *= 4) {
        assert_ok(pawl_surface_destroy(view.surface));
        view.surface = toolkit_surface(gpu, view.window, NULL);
        const pawl_frame busy = pawl_frame_begin(gpu), frame = pawl_frame_begin(gpu);
        for (int i = 0; i < passes; i++) pawl_pass_end(begin_drawing(busy, large));
        assert_submits(busy);
        status = pawl_surface_acquire(view.surface, frame, PAWL_NOW, &(pawl_texture){0});
        assert_ok(pawl_frame_discard(frame));
    }
    assert_int_equal(status, PAWL_PENDING);
    finish(pawl_frame_begin(gpu));
    assert_appears(&view);
    close_view(&view);
}

TEST(window_serves_one_device_at_a_time) {
    struct view view = open_view(gpu, NULL, 0);
    const pawl_device other = pawl_device_create(NULL);
    for (int i = 0; i < 2; i++) assert_none(toolkit_surface(other, view.window, NULL), "driver.unsupported");
    assert_mentions("another device");
    assert_appears(&view);
    assert_ok(pawl_surface_destroy(view.surface));
    assert_int_not_equal(toolkit_surface(other, view.window, NULL).id, 0);
    assert_ok(pawl_device_destroy(other));
    close_view(&view);
}

FRESH_TEST(device_may_be_destroyed_beneath_a_surface) {
    struct view view = open_view(gpu, NULL, 0);
    assert_appears(&view);
    assert_ok(pawl_surface_set_present_mode(view.surface, PAWL_PRESENT_IMMEDIATE));
    wgpuDeviceDestroy(pawl_webgpu_device(gpu).device);
    assert_acquire_fails(&view, "device.lost");
    close_view(&view);
}

static bool driver_has(const char *name) {
    VkExtensionProperties all[128];
    uint32_t count = LENGTH(all);
    ((PFN_vkEnumerateInstanceExtensionProperties)glfwGetInstanceProcAddress(
        NULL, "vkEnumerateInstanceExtensionProperties"))(NULL, &count, all);
    while (count && strcmp(all[count - 1].extensionName, name) != 0) count--;
    return count;
}

TEST(kind_of_window_that_the_driver_lacks_is_refused) {
    if (driver_has("VK_KHR_wayland_surface")) skip();
    static int thing;
    const pawl_surface_desc desc = {
        .window = {PAWL_WINDOW_WAYLAND, .display = &thing, .handle = &thing}, .width = 1, .height = 1};
    assert_none(pawl_surface_create(gpu, &desc), "driver.unsupported");
}
