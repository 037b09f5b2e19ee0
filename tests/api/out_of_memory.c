/* The heap runs out. */
#include "common.h"

#include "cover.vert.h"
#include "paint.frag.h"
#include "step.comp.h"

/* Calls go on after one has failed, as they do in a program that checks only its result. */
static bool compute_and_read(pawl_device gpu) {
    const uint32_t texels[4] = {RED, RED, RED, RED};
    uint32_t words[2] = {5, 0};
    const pawl_buffer buffer = new_buffer(.label = "numbers", .size = 8, .usage = PAWL_BUFFER_STORAGE, .data = words);
    const pawl_texture texture = new_texture(.width = 2, .height = 2, .levels = 2, .data = texels, .data_size = 16);
    const pawl_texture view = new_view(texture, .level = 1);
    const pawl_shader shader = pawl_shader_create(gpu, &step_comp);
    const pawl_shader_info *info = pawl_shader_describe(shader);
    if (info) assert_non_null(info->slots[0].block->members[0].type);
    const pawl_pipeline pipeline = new_pipeline(.compute = shader);
    const pawl_ring ring = new_ring(.size = 8);
    pawl_ticket ticket = {0};
    pawl_ring_acquire(ring, PAWL_NOW, &ticket);
    PAWL_FRAME(frame, gpu) {
        PAWL_COPY(pass, frame, "fetch") {
            pawl_copy_to_buffer(pass, (pawl_buffer_pixels){.buffer = buffer, .offset = 4}, box(view, 0, 0, 1, 1));
        }
        PAWL_COMPUTE(pass, frame, "step") {
            run_on(pass, pipeline, buffer, 1);
        }
        pawl_ticket_copy_buffer(ticket, frame, buffer, 0, 8);
        pawl_frame_submit(frame, NULL);
    }
    const bool done = pawl_ticket_read(ticket, words, sizeof words, PAWL_FOREVER) == PAWL_OK;
    if (done) assert_memory_equal(words, ((uint32_t[]){16, RED}), sizeof words);
    return done && info;
}

static void keep_first_status(const pawl_error *error, void *user) {
    pawl_status *first = user;
    if (*first == PAWL_OK) *first = error->status;
}

static bool draw_and_call_back(pawl_device gpu) {
    struct heard *heard = new_listener();
    const pawl_texture target = new_texture(.width = 2, .height = 2, .usage = PAWL_TEXTURE_TARGET);
    const pawl_pipeline painter =
        new_pipeline(.vertex = pawl_shader_create(gpu, &cover_vert), .fragment = pawl_shader_create(gpu, &paint_frag),
                     .colors[0] = {RGBA8, PAWL_BLEND_ADD});
    const pawl_pass recording = begin_bundle(.label = "red", .layout.colors[0] = RGBA8);
    paint(recording, painter, RED);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    pawl_fence fence = {0};
    PAWL_FRAME(frame, gpu) {
        PAWL_GROUP(frame, "group")
            PAWL_RENDER(pass, frame, &(pawl_render_desc){.colors[0].texture = target}) {
                for (int i = 0; i < 3; i++) paint(pass, painter, RGBA(0, 85, 0, 0));
                pawl_draw_bundle(pass, bundle);
            }
        pawl_ticket_then(pawl_read_texture(frame, pawl_whole(target, 0)), hear_result, heard);
        pawl_frame_submit(frame, &fence);
    }
    pawl_fence_wait(fence, PAWL_FOREVER);
    pawl_device_poll(gpu);
    const bool done = heard->calls && heard->status == PAWL_OK;
    if (done) assert_int_equal(heard->word, RED | GREEN);
    return done;
}

/* Lets the work make one more request each time, until it is done. It gives the right result or none. */
static void starve(bool (*work)(pawl_device gpu), pawl_fast_paths paths, bool from_the_start) {
    bool done = false;
    for (size_t allowed = 1; !done; allowed++) {
        pawl_status first = PAWL_OK;
        pawl_set_error_handler((pawl_error_handler){keep_first_status, &first});
        heap_fail_after(from_the_start ? allowed : SIZE_MAX);
        const pawl_device gpu = new_device(.allocator = counted_heap(), .fast_paths = paths);
        if (!from_the_start) heap_fail_after(allowed);
        done = gpu.id && work(gpu);
        pawl_device_destroy(gpu);
        watch_errors();
        if (!done && first != PAWL_ERROR_MEMORY) fail_msg("After %zu requests: status %d.", allowed, (int)first);
        assert_int_equal(heap_live_blocks(), 0);
    }
}

PLAIN_TEST(running_out_of_heap_anywhere_is_an_error_and_leaks_nothing) {
    heap_fail_after(0);
    assert_none(new_device(.allocator = counted_heap()), "memory.exhausted");
    starve(compute_and_read, PAWL_FAST_PATHS_AUTO, true);
    starve(draw_and_call_back, PAWL_FAST_PATHS_FORCED, false);
}

PLAIN_TEST(device_goes_on_after_running_out_of_heap_while_recording) {
    gpu = new_device(.allocator = counted_heap());
    const pawl_buffer buffer = make_word(gpu, 1);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_copy_begin(frame, NULL);
    heap_fail_after(0);
    for (int i = 0; i < 1000000 && pawl_fill_buffer(pass, buffer, 0, 4, 2) == PAWL_OK; i++) continue;
    pawl_pass_end(pass);
    assert_spoiled(frame, "memory.exhausted");
    heap_fail_after(SIZE_MAX);
    assert_int_equal(read_word(buffer, 0), 1);
    pawl_device_destroy(gpu);
}
