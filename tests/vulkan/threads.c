/* Sharing resources with the program's Vulkan commands, while other threads use the device. */
#include "own.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

struct request {
    pawl_buffer buffer;
    pawl_vulkan_range range;
    char rule[64];
};

static void *ask_for_buffer(void *user) {
    struct request *request = user;
    pawl_set_error_handler((pawl_error_handler){0});
    request->range = pawl_vulkan_buffer(request->buffer);
    snprintf(request->rule, sizeof request->rule, "%s", pawl_last_error().rule);
    return NULL;
}

PLAIN_TEST(buffer_that_is_destroyed_while_its_sharing_waits_for_room_is_not_shared) {
    struct own *own = own_begin(pawl_vulkan_wants);
    own_open(own);
    gpu = own->gpu = pawl_vulkan_adopt(&own->desc, &(pawl_device_desc){.frames_in_flight = 1, .shared = true});
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_vulkan_wait(frame, own->timeline, 1);
    assert_submits(frame);
    struct request request = {.buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4)};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, ask_for_buffer, &request), 0);
    usleep(50000); /* if it comes later still, it is refused all the same */
    assert_ok(pawl_buffer_destroy(request.buffer));
    assert_vk(
        vkSignalSemaphore(own->device, &(VkSemaphoreSignalInfo){TYPE(SEMAPHORE_SIGNAL_INFO), NULL, own->timeline, 1}));
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_null(request.range.buffer);
    assert_string_equal(request.rule, "handle.ended");
    own_close(own);
}
