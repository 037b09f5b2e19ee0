/* What drivers and displays do too rarely to wait for, put between pawl and Vulkan. */
#include "support/faults.h"
#include "support/system.h"
#include "window/desktop.h"

#include <stdio.h>
#include <stdlib.h>

#define ACQUIRE "vkAcquireNextImageKHR"
#define PRESENT "vkQueuePresentKHR"
#define CAPABILITIES "vkGetPhysicalDeviceSurfaceCapabilitiesKHR"
#define SWAPCHAIN "vkCreateSwapchainKHR"

__attribute__((constructor)) static void enable_faults(void) { fault_layer_enable(); }

static struct view open_shown(pawl_device gpu) {
    fault_clear();
    struct view view = open_view(gpu, NULL, 0);
    assert_appears(&view);
    recolor(&view);
    return view;
}

static void assert_recovers(struct view *view) {
    fault_clear();
    assert_ok(show_frame(view));
    UNTIL(screen_shows(view)) {}
    close_view(view);
}

/* A frame that only acquires. */
static pawl_status submit_acquire(const struct view *view) {
    const pawl_frame frame = pawl_frame_begin(view->gpu);
    pawl_surface_acquire(view->surface, frame, PAWL_FOREVER, &(pawl_texture){0});
    return pawl_frame_submit(frame, NULL);
}

TEST(window_of_0_by_0_is_pending) {
    struct view view = open_shown(gpu);
    fault_empty_windows();
    fault_inject(ACQUIRE, VK_ERROR_OUT_OF_DATE_KHR, 0, 1);
    for (int i = 0; i < 3; i++) assert_int_equal(show_frame(&view), PAWL_PENDING);
    assert_recovers(&view);
}

TEST(surface_is_made_for_a_window_of_0_by_0) {
    fault_empty_windows();
    struct view view = open_view(gpu, NULL, 0);
    assert_int_equal(show_frame(&view), PAWL_PENDING);
    fault_clear();
    assert_appears(&view);
    close_view(&view);
}

TEST(one_failed_acquire_costs_no_frame) {
    const VkResult results[] = {VK_ERROR_OUT_OF_DATE_KHR, VK_ERROR_SURFACE_LOST_KHR};
    for (size_t i = 0; i < LENGTH(results); i++) {
        struct view view = open_shown(gpu);
        fault_inject(ACQUIRE, results[i], 0, 1);
        assert_ok(show_frame(&view));
        assert_int_equal(fault_clear(), 1);
        UNTIL(screen_shows(&view)) {}
        close_view(&view);
    }
}

TEST(busy_or_out_of_date_swapchain_is_pending) {
    const VkResult results[] = {VK_ERROR_OUT_OF_DATE_KHR, VK_TIMEOUT, VK_NOT_READY};
    for (size_t i = 0; i < LENGTH(results); i++) {
        struct view view = open_shown(gpu);
        fault_inject(ACQUIRE, results[i], 0, FAULT_ALWAYS);
        for (int j = 0; j < 4; j++) assert_int_equal(show_frame(&view), PAWL_PENDING);
        assert_recovers(&view);
    }
}

TEST(failed_present_does_not_fail_the_frame) {
    const VkResult results[] = {VK_ERROR_OUT_OF_DATE_KHR, VK_SUBOPTIMAL_KHR, VK_ERROR_SURFACE_LOST_KHR,
                                VK_ERROR_OUT_OF_HOST_MEMORY};
    for (size_t i = 0; i < LENGTH(results); i++) {
        struct view view = open_shown(gpu);
        fault_inject(PRESENT, results[i], 0, 1);
        assert_draws(&view);
        assert_int_equal(fault_clear(), 1);
        assert_recovers(&view);
    }
}

TEST(lost_surface_is_an_error_that_spares_the_device) {
    struct view view = open_shown(gpu);
    fault_inject(ACQUIRE, VK_ERROR_SURFACE_LOST_KHR, 0, FAULT_ALWAYS);
    fault_inject(CAPABILITIES, VK_ERROR_SURFACE_LOST_KHR, 0, FAULT_ALWAYS);
    for (int i = 0; i < 2; i++) {
        assert_refused(submit_acquire(&view), "surface.lost");
        assert_mentions("\"picture\"");
    }
    assert_int_equal(read_pixel(view.palette, 0, 0), view.colors[0]);
    assert_ok(pawl_surface_destroy(view.surface));
    assert_none(toolkit_surface(gpu, view.window, NULL), "driver.failed");
    fault_clear();
    view.surface = toolkit_surface(gpu, view.window, NULL);
    assert_recovers(&view);
}

TEST(swapchain_that_cannot_be_made_is_tried_again) {
    struct view view = open_shown(gpu);
    fault_inject(ACQUIRE, VK_ERROR_OUT_OF_DATE_KHR, 0, 1);
    fault_inject(SWAPCHAIN, VK_ERROR_OUT_OF_DEVICE_MEMORY, 0, 1);
    assert_refused(submit_acquire(&view), "memory.exhausted");
    assert_recovers(&view);
}

TEST(steady_window_keeps_its_swapchain_and_asks_the_display_nothing) {
    struct view view = open_shown(gpu);
    fault_inject(SWAPCHAIN, VK_ERROR_UNKNOWN, 0, FAULT_ALWAYS);
    fault_inject(CAPABILITIES, VK_ERROR_UNKNOWN, 0, FAULT_ALWAYS);
    for (int i = 0; i < 20; i++) assert_ok(show_frame(&view));
    assert_recovers(&view);
}

PLAIN_TEST(steady_window_needs_no_heap) {
    struct view view =
        open_shown(pawl_device_create(&(pawl_device_desc){.allocator = counted_heap(), .frames_in_flight = 1}));
    size_t quiet = 0;
    UNTIL(quiet == 50) {
        const size_t requests = heap_requests();
        assert_ok(show_frame(&view));
        quiet = heap_requests() == requests ? quiet + 1 : 0;
    }
    assert_ok(pawl_device_destroy(view.gpu));
    close_view(&view);
}

PLAIN_TEST(device_without_a_display_refuses_windows) {
    void *window = toolkit_open((pawl_rect){0, 0, WIDTH, HEIGHT});
    char display[16];
    snprintf(display, sizeof display, "%s", getenv("DISPLAY"));
    set_variable("DISPLAY", NULL);
    const pawl_device device = pawl_device_create(NULL);
    set_variable("DISPLAY", display);
    assert_false(pawl_device_adapter(device).presents);
    assert_none(toolkit_surface(device, window, NULL), "driver.unsupported");
    assert_mentions("DISPLAY");
    assert_ok(pawl_device_destroy(device));
    toolkit_close(window);
}

FRESH_TEST(device_lost_in_an_acquire_is_lost_in_order) {
    struct view view = open_shown(gpu);
    fault_inject(ACQUIRE, VK_ERROR_DEVICE_LOST, 0, 1);
    assert_refused(submit_acquire(&view), "device.lost");
    assert_none(pawl_buffer_create(gpu, &(pawl_buffer_desc){.size = 4}), "device.lost");
    close_view(&view);
}

FRESH_TEST(failed_submit_presents_nothing) {
    struct view view = open_shown(gpu);
    const pawl_frame frame = pawl_frame_begin(gpu);
    draw_picture(&view, frame, acquire(&view, frame));
    fault_inject("vkEndCommandBuffer", VK_ERROR_OUT_OF_DEVICE_MEMORY, 0, 1);
    assert_spoiled(frame, "memory.exhausted");
    assert_false(screen_shows(&view));
    close_view(&view);
}
