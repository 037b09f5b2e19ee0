/* Resources that go back and forth between pawl and the program's own Vulkan commands. */
#include "modes.h"
#include "own.h"

#include "word.vert.h"

enum { IMAGE_BYTES = 4 * SIDE * SIDE };

static void paint(pawl_frame frame, pawl_texture texture, uint32_t texel) {
    uint32_t texels[SIDE * SIDE];
    for (size_t i = 0; i < LENGTH(texels); i++) texels[i] = texel;
    pawl_pass pass = pawl_copy_begin(frame, NULL);
    pawl_write_texture(pass, pawl_whole(texture, 0), (pawl_pixels){.data = texels, .size = sizeof texels});
    pawl_pass_end(pass);
}

/* The program reads the image, in the layout that it expects, between two values of its timeline. */
static uint32_t consume(const struct own *own, VkImage image, VkImageLayout layout, uint64_t after, uint64_t signal) {
    void *bytes;
    const pawl_vulkan_buffer_desc out = own_buffer(own, 0, IMAGE_BYTES, &bytes);
    VkCommandBuffer commands = own_commands(own);
    copy_image_out(commands, image, layout, out.buffer);
    own_submit(own, commands, after, signal);
    own_wait(own, signal);
    const uint32_t last = ((const uint32_t *)bytes)[SIDE * SIDE - 1];
    own_free_buffer(own, &out);
    return last;
}

PLAIN_TEST(a_producer_hands_an_image_over_and_gets_it_back) {
    struct own *own = own_adopt();
    const VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    pawl_vulkan_texture_desc image = own_image(own);
    image.ownership.owned = true;
    const pawl_texture picture = pawl_vulkan_wrap_texture(own->gpu, &image);
    for (uint32_t turn = 0; turn < 3; turn++) {
        const uint64_t value = 3 * (uint64_t)turn;
        VkCommandBuffer commands = own_commands(own);
        change_layout(commands, image.image, turn ? read : VK_IMAGE_LAYOUT_UNDEFINED, written);
        clear_image(commands, image.image, written, RED + (turn << 8));
        own_submit(own, commands, value, value + 1);

        pawl_frame frame = pawl_frame_begin(own->gpu);
        pawl_vulkan_wait(frame, own->timeline, value + 1);
        const pawl_ticket seen = pawl_read_texture(frame, pawl_whole(picture, 0));
        paint(frame, picture, BLUE + turn);
        pawl_vulkan_hand_over(
            frame, &(pawl_vulkan_handover_desc){.texture = picture, .before.layout = written, .after.layout = read});
        pawl_vulkan_signal(frame, own->timeline, value + 2);
        assert_submits(frame);

        assert_int_equal(consume(own, image.image, read, value + 2, value + 3), BLUE + turn);
        uint32_t texels[SIDE * SIDE];
        assert_ok(pawl_ticket_read(seen, texels, sizeof texels, PAWL_FOREVER));
        assert_int_equal(texels[5], RED + (turn << 8));
    }
    own_close(own);
}

/* Nothing but the order of the submits, and pawl's barriers, stands between the two sides. */
PLAIN_TEST(each_frame_puts_an_image_back_where_it_rests) {
    struct own *own = own_adopt();
    pawl_vulkan_texture_desc image = own_image(own);
    image.ownership.owned = true;
    image.state.layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const pawl_texture picture = pawl_vulkan_wrap_texture(own->gpu, &image);
    for (uint32_t turn = 1; turn <= 2; turn++) {
        pawl_frame frame = pawl_frame_begin(own->gpu);
        paint(frame, picture, turn);
        assert_submits(frame);
        frame = pawl_frame_begin(own->gpu);
        pawl_vulkan_hand_over(frame,
                              &(pawl_vulkan_handover_desc){.texture = picture, .before.layout = image.state.layout});
        assert_ok(pawl_frame_discard(frame));
        assert_int_equal(consume(own, image.image, image.state.layout, 0, turn), turn);
    }
    own_close(own);
}

PLAIN_TEST(ownership_goes_to_another_family_and_comes_back) {
    struct own *own = own_adopt();
    const pawl_vulkan_state away = {.transfers = true, .queue_family = VK_QUEUE_FAMILY_EXTERNAL};
    const pawl_texture picture = make_target(own->gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE);
    const pawl_buffer word = make_buffer(own->gpu, PAWL_BUFFER_STORAGE, &(uint32_t){7}, 4);
    uint64_t barriers[3];
    for (size_t turn = 0; turn < LENGTH(barriers); turn++) {
        const pawl_vulkan_state after = turn == 2 ? away : (pawl_vulkan_state){0};
        pawl_frame frame = pawl_frame_begin(own->gpu);
        paint(frame, picture, GREEN);
        pawl_vulkan_hand_over(frame, &(pawl_vulkan_handover_desc){.texture = picture, .after = after});
        pawl_vulkan_hand_over(frame, &(pawl_vulkan_handover_desc){.buffer = word, .after = after});
        barriers[turn] = finish_counted(own->gpu, frame).barriers;
    }
    assert_int_equal(barriers[2], barriers[1] + 2);
    const uint64_t so_far = pawl_device_stats(own->gpu).barriers;
    pawl_vulkan_texture(picture);
    pawl_vulkan_buffer(word);
    assert_int_equal(pawl_device_stats(own->gpu).barriers, so_far);
    assert_texture_is(picture, GREEN);
    assert_int_equal(read_word(word, 0), 7);
    own_close(own);
}

PLAIN_TEST(raw_handles_come_with_their_contents) {
    struct own *own = own_adopt();
    uint32_t stale[16];
    memset(stale, 0xee, sizeof stale);
    const pawl_buffer before = make_buffer(own->gpu, PAWL_BUFFER_STORAGE, stale, sizeof stale);
    const pawl_buffer ended = make_buffer(own->gpu, PAWL_BUFFER_STORAGE, stale, sizeof stale);
    assert_int_equal(read_word(ended, 0), stale[0]);
    pawl_buffer_destroy(ended);
    const pawl_buffer fresh = make_buffer(own->gpu, PAWL_BUFFER_STORAGE, NULL, sizeof stale);
    const pawl_vulkan_range range = pawl_vulkan_buffer(fresh), other = pawl_vulkan_buffer(before);
    assert_int_equal(range.size, sizeof stale);
    assert_true(range.buffer != other.buffer || range.offset != other.offset);

    VkCommandBuffer commands = own_commands(own);
    vkCmdFillBuffer(commands, range.buffer, range.offset + 4, 4, 9);
    own_submit(own, commands, 0, 1);
    assert_buffer(fresh, ((uint32_t[16]){0, 9}), sizeof stale);
    assert_buffer(before, stale, sizeof stale);

    const pawl_vulkan_image image = pawl_vulkan_texture(make_target(own->gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE));
    assert_int_equal(image.format, VK_FORMAT_R8G8B8A8_UNORM);
    assert_int_equal(consume(own, image.image, VK_IMAGE_LAYOUT_GENERAL, 0, 2), 0);

    assert_null(pawl_vulkan_buffer(make_buffer(own->gpu, PAWL_BUFFER_MAP_READ, NULL, 4)).buffer);
    assert_reported("interop.resource");
    own_close(own);
}

/* ---- Raw commands ---- */

struct work {
    VkImage image;
    pawl_vulkan_range range;
    int calls;
};

/* Overwrites one word, and leaves state that would hide every later draw. */
static void meddle(VkCommandBuffer commands, void *user) {
    struct work *work = user;
    work->calls++;
    vkCmdFillBuffer(commands, work->range.buffer, work->range.offset, 4, 8);
    clear_image(commands, work->image, VK_IMAGE_LAYOUT_GENERAL, GREEN);
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){0});
}

static void draw_word(pawl_frame frame, pawl_pipeline pipeline, pawl_buffer vertex, pawl_texture target) {
    pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, pipeline);
    pawl_bind_vertices(pass, 0, vertex, 0);
    pawl_set_uniforms(pass, 0, &(uint32_t){0}, 4);
    pawl_draw(pass, 1, 1, 0, 0);
    pawl_pass_end(pass);
}

TEST_IN_EACH_MODE(raw_commands_run_between_passes) {
    const pawl_pipeline pipeline = words_pipeline(gpu, &word_vert);
    const pawl_buffer vertex = make_buffer(gpu, PAWL_BUFFER_VERTEX, &(uint32_t){7}, 4);
    const pawl_texture picture = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE);
    const pawl_texture first = words_target(gpu), second = words_target(gpu);
    struct work work = {pawl_vulkan_texture(picture).image, pawl_vulkan_buffer(vertex), 0};
    const pawl_raw_use uses[] = {{.buffer = vertex, .writes = true}, {.texture = picture, .writes = true}};
    const pawl_raw_desc desc = {"meddle", uses, LENGTH(uses), &work};

    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_vulkan_commands(frame, meddle, &desc);
    assert_ok(pawl_frame_discard(frame));
    frame = pawl_frame_begin(gpu);
    paint(frame, picture, RED);
    draw_word(frame, pipeline, vertex, first);
    pawl_vulkan_commands(frame, meddle, &desc);
    draw_word(frame, pipeline, vertex, second);
    assert_submits(frame);
    assert_int_equal(work.calls, 1);
    assert_int_equal(read_pixel(first, 0, 0), 7);
    assert_int_equal(read_pixel(second, 0, 0), 8);
    assert_texture_is(picture, GREEN);
}

/* ---- Semaphores ---- */

PLAIN_TEST(a_frame_that_waits_for_the_host_holds_up_no_call) {
    struct own *own = own_adopt();
    const pawl_buffer word = make_buffer(own->gpu, PAWL_BUFFER_STORAGE, &(uint32_t){7}, 4);
    pawl_fence fence;
    pawl_frame frame = pawl_frame_begin(own->gpu);
    pawl_vulkan_wait(frame, own->timeline, 1);
    pawl_vulkan_signal(frame, own->timeline, 2);
    assert_ok(pawl_frame_submit(frame, &fence));

    assert_non_null(pawl_vulkan_buffer(word).buffer);
    frame = pawl_frame_begin(own->gpu);
    const pawl_ticket ticket = pawl_read_buffer(frame, word, 0, 4);
    assert_submits(frame);
    pawl_buffer_destroy(word);
    pawl_device_trim(own->gpu);
    assert_int_equal(pawl_fence_wait(fence, 1000000), PAWL_PENDING);
    assert_int_equal(own_value(own), 0);

    assert_vk(
        vkSignalSemaphore(own->device, &(VkSemaphoreSignalInfo){TYPE(SEMAPHORE_SIGNAL_INFO), NULL, own->timeline, 1}));
    uint32_t value = 0;
    assert_ok(pawl_ticket_read(ticket, &value, sizeof value, PAWL_FOREVER));
    assert_int_equal(value, 7);
    own_wait(own, 2);
    own_close(own);
}

PLAIN_TEST(a_frame_that_does_not_run_neither_waits_nor_signals) {
    struct own *own = own_adopt();
    for (int spoiled = 0; spoiled < 2; spoiled++) {
        pawl_frame frame = pawl_frame_begin(own->gpu);
        pawl_vulkan_wait(frame, own->timeline, 1);
        pawl_vulkan_signal(frame, own->timeline, 2);
        if (spoiled) {
            pawl_vulkan_wait(frame, VK_NULL_HANDLE, 1);
            assert_spoiled(frame, "argument.null");
        } else {
            assert_ok(pawl_frame_discard(frame));
        }
        finish(pawl_frame_begin(own->gpu));
        assert_int_equal(own_value(own), 0);
    }
    own_close(own);
}

PLAIN_TEST(a_signal_that_would_not_raise_the_timeline_is_refused) {
    struct own *own = own_adopt();
    pawl_frame frame = pawl_frame_begin(own->gpu);
    pawl_vulkan_signal(frame, own->timeline, 0);
    assert_spoiled(frame, "vulkan.semaphore");
    pawl_status (*const calls[])(pawl_frame, VkSemaphore, uint64_t) = {pawl_vulkan_wait, pawl_vulkan_signal,
                                                                       pawl_vulkan_signal, pawl_vulkan_wait};
    for (size_t i = 1; i < LENGTH(calls); i++) {
        frame = pawl_frame_begin(own->gpu);
        assert_ok(calls[i - 1](frame, own->timeline, 5));
        calls[i](frame, own->timeline, 5);
        assert_spoiled(frame, "vulkan.semaphore");
    }
    own_close(own);
}

PLAIN_TEST(a_frame_takes_semaphores_up_to_the_limit) {
    struct own *own = own_adopt();
    VkSemaphore timelines[PAWL_MAX_FRAME_SEMAPHORES];
    pawl_frame frame = pawl_frame_begin(own->gpu), over = pawl_frame_begin(own->gpu);
    for (size_t i = 0; i < LENGTH(timelines); i++) {
        timelines[i] = own_timeline(own);
        assert_ok(pawl_vulkan_wait(frame, timelines[i], 0));
        assert_ok(pawl_vulkan_signal(frame, timelines[i], 1));
        assert_ok(pawl_vulkan_wait(over, timelines[i], 0));
    }
    pawl_vulkan_wait(over, own->timeline, 0);
    assert_spoiled(over, "limit.passed");
    finish(frame);
    const uint64_t one = 1;
    for (size_t i = 0; i < LENGTH(timelines); i++) {
        const VkSemaphoreWaitInfo info = {TYPE(SEMAPHORE_WAIT_INFO), .semaphoreCount = 1, .pSemaphores = &timelines[i],
                                          .pValues = &one};
        assert_vk(vkWaitSemaphores(own->device, &info, UINT64_MAX));
        vkDestroySemaphore(own->device, timelines[i], NULL);
    }
    own_close(own);
}

static void assert_not_handed_over(pawl_frame frame, pawl_vulkan_handover_desc handover, const char *rule) {
    pawl_vulkan_hand_over(frame, &handover);
    assert_spoiled(frame, rule);
}

TEST(a_wrong_handover_spoils_its_frame) {
    const pawl_texture texture = make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE, NULL);
    const pawl_vulkan_handover_desc wrong[] = {
        {.texture = texture, .before.undefined = true},
        {.texture = texture, .after.undefined = true},
        {.texture = texture, .after.layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
        {.buffer = make_buffer(gpu, 0, NULL, 4), .before.layout = VK_IMAGE_LAYOUT_GENERAL},
    };
    for (size_t i = 0; i < LENGTH(wrong); i++) assert_not_handed_over(pawl_frame_begin(gpu), wrong[i], "vulkan.state");
    assert_not_handed_over(pawl_frame_begin(gpu), (pawl_vulkan_handover_desc){0}, "interop.resource");
    const pawl_frame frame = pawl_frame_begin(gpu);
    assert_ok(pawl_vulkan_hand_over(frame, &(pawl_vulkan_handover_desc){.texture = texture}));
    assert_not_handed_over(frame, (pawl_vulkan_handover_desc){.texture = texture}, "vulkan.state");
}

/* Each open frame has its own account, however long that grows. */
TEST(a_second_handover_is_found_among_many_and_only_in_its_own_frame) {
    enum { MANY = 70 };
    pawl_vulkan_handover_desc handovers[MANY] = {0};
    for (size_t i = 0; i < MANY; i++) {
        if (i % 2) handovers[i].texture = make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1, NULL);
        else handovers[i].buffer = make_buffer(gpu, 0, NULL, 4);
    }
    for (size_t again = 0; again < MANY; again++) {
        const pawl_frame frames[] = {pawl_frame_begin(gpu), pawl_frame_begin(gpu)};
        for (size_t i = 0; i < MANY; i++)
            for (size_t j = 0; j < LENGTH(frames); j++) assert_ok(pawl_vulkan_hand_over(frames[j], &handovers[i]));
        assert_not_handed_over(frames[0], handovers[again], "vulkan.state");
        assert_ok(pawl_frame_discard(frames[1]));
    }
}

PLAIN_TEST(a_second_handover_is_found_behind_a_semaphore) {
    struct own *own = own_adopt();
    const pawl_vulkan_handover_desc handover = {.buffer = make_buffer(own->gpu, 0, NULL, 4)};
    const pawl_frame frame = pawl_frame_begin(own->gpu);
    assert_ok(pawl_vulkan_hand_over(frame, &handover));
    assert_ok(pawl_vulkan_wait(frame, own->timeline, 0));
    assert_not_handed_over(frame, handover, "vulkan.state");
    own_close(own);
}

TEST(a_surfaces_texture_cannot_be_handed_over) {
    const pawl_surface surface = pawl_surface_create(gpu, &(pawl_surface_desc){.width = SIDE, .height = SIDE});
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_texture screen;
    assert_ok(pawl_surface_acquire(surface, frame, PAWL_FOREVER, &screen));
    assert_not_handed_over(frame, (pawl_vulkan_handover_desc){.texture = screen}, "vulkan.state");
}
