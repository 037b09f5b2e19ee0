/* What pawl does when the Vulkan driver fails. */
#include "common.h"

#include "step.comp.h"
#include "support/faults.h"

__attribute__((constructor)) static void load_the_layer(void) { fault_layer_enable(); }

PLAIN_TEST(driver_that_cannot_make_a_device_is_reported) {
    fault_inject("vkCreateDevice", VK_ERROR_INITIALIZATION_FAILED, 0, FAULT_ALWAYS);
    const pawl_device device = pawl_device_create(NULL);
    assert_true(fault_clear());
    assert_none(device, "driver.failed");
    assert_mentions("pawl_device_create", "driver");
}

FRESH_TEST(failed_creation_has_the_status_of_its_cause_and_the_device_goes_on) {
    const struct {
        VkResult result;
        const char *rule;
    } causes[] = {{VK_ERROR_OUT_OF_DEVICE_MEMORY, "memory.exhausted"},
                  {VK_ERROR_OUT_OF_HOST_MEMORY, "memory.exhausted"},
                  {VK_ERROR_FORMAT_NOT_SUPPORTED, "driver.unsupported"},
                  {VK_ERROR_UNKNOWN, "driver.failed"}};
    for (size_t i = 0; i < LENGTH(causes); i++) {
        fault_inject("vkCreateImage", causes[i].result, 0, FAULT_ALWAYS);
        const pawl_texture texture = new_texture(.label = "unlucky", .width = 4, .height = 4);
        assert_true(fault_clear());
        assert_none(texture, causes[i].rule);
        assert_mentions("\"unlucky\"");
    }
    assert_int_equal(pawl_device_stats(gpu).textures + pawl_device_stats(gpu).texture_bytes, 0);
    assert_texture_is(make_solid(gpu, 4, 4, RED), RED);
}

FRESH_TEST(gpu_without_room_spoils_only_the_frame_that_asked) {
    enum { SIZE = 80 << 20 };
    const pawl_buffer large = new_buffer(.size = SIZE), small = make_word(gpu, 1);
    const struct attempt attempt = begin_attempt(gpu);
    fault_inject("vkAllocateMemory", VK_ERROR_OUT_OF_DEVICE_MEMORY, 0, FAULT_ALWAYS);
    pawl_read_buffer(attempt.frame, large, 0, PAWL_WHOLE);
    assert_true(fault_clear());
    assert_reported("memory.exhausted");
    end_attempt(attempt, "memory.exhausted");
    assert_int_equal(read_word(small, 0), 1);
}

PLAIN_TEST(table_of_textures_that_is_refused_is_not_asked_for_again) {
    gpu = new_device(.fast_paths = PAWL_FAST_PATHS_FORCED);
    const pawl_pipeline shower = make_shower(gpu, NULL);
    const pawl_texture images[] = {make_solid(gpu, 1, 1, RED), make_solid(gpu, 1, 1, GREEN)};
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    /* The uploads and pawl's own pipelines make layouts too. */
    finish(pawl_frame_begin(gpu));
    assert_ok(pawl_device_save_cache(gpu));
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    for (size_t i = 0; i < 100; i++) show(pass, shower, images[i % 2]);
    pawl_pass_end(pass);
    fault_inject("vkCreateDescriptorSetLayout", VK_ERROR_OUT_OF_DEVICE_MEMORY, 0, FAULT_ALWAYS);
    const pawl_status status = pawl_frame_submit(frame, NULL);
    assert_true(fault_clear() <= 1); /* a device may have no table to ask for */
    assert_ok(status);
    assert_texture_is(target, GREEN);
    pawl_device_destroy(gpu);
}

FRESH_TEST(pipeline_that_fails_in_the_background_says_so_when_awaited_or_bound) {
    fault_inject("vkCreateComputePipelines", VK_ERROR_UNKNOWN, 0, FAULT_ALWAYS);
    const pawl_pipeline pipeline = new_pipeline(.compute = make_shader(gpu, &step_comp), .background = true);
    const pawl_status status = pawl_pipeline_wait(pipeline, PAWL_FOREVER);
    assert_true(fault_clear());
    assert_refused(status, "driver.failed");
    REFUSED_IN_COMPUTE("driver.failed", pawl_bind_pipeline(pass, pipeline));
}

FRESH_TEST(pipeline_that_the_driver_fails_spoils_its_frame_and_can_be_made_again) {
    const pawl_shader shader = make_shader(gpu, &step_comp);
    const pawl_buffer word = make_word(gpu, 1);
    const pawl_frame failing = pawl_frame_begin(gpu);
    const pawl_pass computing = pawl_compute_begin(failing, NULL);
    fault_inject("vkCreateComputePipelines", VK_ERROR_UNKNOWN, 0, FAULT_ALWAYS);
    const pawl_pipeline pipeline = new_pipeline(.label = "unlucky", .compute = shader);
    run_on(computing, pipeline, word, 1);
    pawl_pass_end(computing);
    const pawl_status status = pawl_frame_submit(failing, NULL);
    assert_true(fault_clear());
    assert_refused(status, "driver.failed");
    assert_mentions("\"unlucky\"");
    assert_refused(pawl_pipeline_wait(pipeline, PAWL_NOW), "driver.failed");
    IN_COMPUTE(run_on(pass, new_pipeline(.label = "unlucky", .compute = shader), word, 1));
    assert_int_equal(read_word(word, 0), 4);
}

PLAIN_TEST(driver_is_not_asked_again_for_an_equal_pipeline_or_a_small_texture_that_has_ended) {
    gpu = new_device(.fast_paths = PAWL_FAST_PATHS_AUTO);
    const pawl_shader shader = make_shader(gpu, &step_comp);
    assert_made(new_pipeline(.compute = shader));
    pawl_texture_destroy(new_texture(.width = 1, .height = 1, .data = &(uint32_t){RED}, .data_size = 4));
    settle(gpu);
    fault_inject(NULL, VK_ERROR_UNKNOWN, 0, FAULT_ALWAYS);
    const pawl_status status = pawl_pipeline_wait(new_pipeline(.compute = shader), PAWL_FOREVER);
    const pawl_texture texture = new_texture(.width = 1, .height = 1, .data = &(uint32_t){GREEN}, .data_size = 4);
    assert_int_equal(fault_clear(), 0);
    assert_ok(status);
    assert_texture_is(texture, GREEN);
    pawl_device_destroy(gpu);
}

PLAIN_TEST(spare_images_make_way_when_memory_runs_out) {
    gpu = new_device(.fast_paths = PAWL_FAST_PATHS_AUTO);
    for (int makes_buffer = 0; makes_buffer < 2; makes_buffer++) {
        pawl_texture small[256];
        for (size_t i = 0; i < LENGTH(small); i++) small[i] = new_texture(.width = 128, .height = 128);
        for (size_t i = 0; i < LENGTH(small); i++) pawl_texture_destroy(small[i]);
        const uint64_t with_spares = pawl_device_stats(gpu).reserved_bytes;
        fault_inject(makes_buffer ? "vkCreateBuffer" : "vkCreateImage", VK_ERROR_OUT_OF_DEVICE_MEMORY, 0, 1);
        const uint64_t id = makes_buffer ? new_buffer(.size = 1 << 20).id : new_texture(.width = 512, .height = 512).id;
        assert_int_equal(fault_clear(), 1);
        assert_true(id);
        assert_true(pawl_device_stats(gpu).reserved_bytes < with_spares);
    }
    pawl_device_destroy(gpu);
}

static void assert_lost_by_the_driver(pawl_device gpu, const struct heard *observer, const struct heard *reader) {
    pawl_device_poll(gpu);
    take_errors("device.lost");
    assert_true(observer->calls == 1 && observer->reason == PAWL_LOST_DRIVER);
    assert_true(reader->calls == 1 && reader->status == PAWL_ERROR_LOST);
    assert_none(new_buffer(.size = 4), "device.lost");
}

FRESH_TEST(failed_submit_loses_the_device) {
    struct heard *observer = new_listener(), *reader = new_listener();
    pawl_device_on_lost(gpu, hear_loss, observer);
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_ticket_then(pawl_read_buffer(frame, new_buffer(.size = 4), 0, 4), hear_result, reader);
    fault_inject("vkQueueSubmit2", VK_ERROR_OUT_OF_DEVICE_MEMORY, 0, 1);
    const pawl_status status = pawl_frame_submit(frame, NULL);
    assert_true(fault_clear());
    assert_refused(status, "memory.exhausted");
    assert_lost_by_the_driver(gpu, observer, reader);
}

FRESH_TEST(loss_found_by_a_wait_ends_it) {
    struct heard *observer = new_listener(), *reader = new_listener();
    pawl_device_on_lost(gpu, hear_loss, observer);
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_ticket_then(pawl_read_buffer(frame, new_buffer(.size = 4), 0, 4), hear_result, reader);
    pawl_fence fence;
    assert_ok(pawl_frame_submit(frame, &fence));
    fault_inject("vkWaitSemaphores", VK_ERROR_DEVICE_LOST, 0, FAULT_ALWAYS);
    fault_inject("vkGetSemaphoreCounterValue", VK_ERROR_DEVICE_LOST, 0, FAULT_ALWAYS);
    const pawl_status status = pawl_fence_wait(fence, PAWL_FOREVER);
    assert_true(fault_clear());
    assert_refused(status, "device.lost");
    assert_lost_by_the_driver(gpu, observer, reader);
}

/* The GPU seems busy for as long as the driver is made to say so. */
FRESH_TEST(waits_time_out_while_work_is_on_the_gpu) {
    const pawl_buffer down = make_buffer(gpu, PAWL_BUFFER_MAP_READ, NULL, 4), source = make_word(gpu, 5);
    const pawl_ring ring = new_ring(.size = 4, .slots = 1);
    pawl_ticket cancelled, next;
    assert_ok(pawl_ring_acquire(ring, PAWL_NOW, &cancelled));
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, NULL) {
        pawl_copy_buffer(pass, down, 0, source, 0, 4);
    }
    pawl_ticket_copy_buffer(cancelled, frame, source, 0, 4);
    const pawl_ticket ticket = pawl_read_buffer(frame, source, 0, 4);
    fault_inject("vkWaitSemaphores", VK_TIMEOUT, 0, FAULT_ALWAYS);
    fault_inject("vkGetSemaphoreCounterValue", VK_SUCCESS, 0, FAULT_ALWAYS);
    pawl_fence fence;
    void *view;
    pawl_frame_submit(frame, &fence);
    pawl_ticket_cancel(cancelled);
    const pawl_status statuses[] = {pawl_fence_wait(fence, 1000), pawl_ticket_read(ticket, &(uint32_t){0}, 4, 1000),
                                    pawl_buffer_map(down, 0, 4, 1000, &view), pawl_ring_acquire(ring, 1000, &next)};
    const uint32_t available = pawl_ring_available(ring), in_flight = pawl_device_stats(gpu).frames_in_flight;
    assert_true(fault_clear());
    for (size_t i = 0; i < LENGTH(statuses); i++) assert_int_equal(statuses[i], PAWL_PENDING);
    assert_true(available == 0 && in_flight > 0);
    assert_int_equal(ticket_word(ticket), 5);
    assert_int_equal(pawl_ring_available(ring), 1);
}

PLAIN_TEST(submit_with_a_timeout_leaves_its_frame_open_while_there_is_no_room) {
    fault_layer_enable();
    gpu = new_device(.frames_in_flight = 1);
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_frame frame = pawl_frame_begin(gpu), first = pawl_frame_begin(gpu);
    const pawl_ticket ticket = pawl_read_buffer(frame, buffer, 0, 4);
    fault_inject("vkWaitSemaphores", VK_TIMEOUT, 0, FAULT_ALWAYS);
    fault_inject("vkGetSemaphoreCounterValue", VK_SUCCESS, 0, FAULT_ALWAYS);
    pawl_fence fence = {1};
    const pawl_status with_room = pawl_frame_try_submit(first, PAWL_NOW, NULL);
    const pawl_status without = pawl_frame_try_submit(frame, 1000, &fence);
    assert_true(fault_clear());
    assert_ok(with_room);
    assert_int_equal(without, PAWL_PENDING);
    assert_int_equal(fence.id, 0);
    assert_ok(pawl_frame_try_submit(frame, PAWL_FOREVER, &fence));
    assert_int_equal(ticket_word(ticket), 1);
    assert_ok(pawl_device_destroy(gpu));
}

/* Discarding in a pass with no draws can fault an NVIDIA GPU. */
FRESH_TEST(pass_that_draws_nothing_does_not_have_the_driver_discard) {
    const pawl_texture red = make_solid(gpu, 2, 2, RED), depth = make_target(gpu, PAWL_FORMAT_D32_FLOAT, 2, 2);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    pawl_render_desc desc = {
        .colors[0] = {make_target(gpu, RGBA8, 2, 2), .load = PAWL_LOAD_KEEP, .store = PAWL_STORE_DISCARD}};
    fault_layer_discards();
    pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_RENDER(pass, frame, &desc) {
        paint(pass, painter, RED);
    }
    assert_submits(frame);
    assert_int_equal(fault_layer_discards(), 1);

    desc.depth = (pawl_depth_target){depth, .load = PAWL_LOAD_KEEP, .store = PAWL_STORE_DISCARD};
    IN_COPY(pawl_copy_texture(pass, pawl_whole(desc.colors[0].texture, 0), pawl_whole(red, 0)));
    frame = pawl_frame_begin(gpu);
    pawl_pass_end(pawl_render_begin(frame, &desc));
    assert_submits(frame);
    assert_int_equal(fault_layer_discards(), 0);
    assert_texture_is(desc.colors[0].texture, 0);
}
