#include "scene.h"
#include "support/system.h"
#include "support/until.h"

#include "crowded.comp.h"

#include <stdatomic.h>

/* Returns the buffer that it writes 5 to. */
static pawl_buffer add_crowded(pawl_device gpu, pawl_frame frame, pawl_pipeline pipeline) {
    const pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, pipeline);
    pawl_buffer buffer = {0};
    for (uint32_t slot = 8; slot-- > 0;)
        pawl_bind_buffer(pass, slot, buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4), 0, PAWL_WHOLE);
    pawl_dispatch(pass, 1, 1, 1);
    assert_ok(pawl_pass_end(pass));
    return buffer;
}

PLAIN_TEST(shader_with_no_room_for_the_log_says_so_and_runs) {
    gpu = debugging_device();
    need_limit(gpu, PAWL_LIMIT_MAX_STORAGE_BUFFERS, 8);
    const bool has_room = pawl_device_limit(gpu, PAWL_LIMIT_MAX_STORAGE_BUFFERS) > 8;
    const pawl_pipeline pipeline =
        pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.compute = make_shader(gpu, &crowded_comp)});
    assert_int_equal(take_errors("debug.skipped"), !has_room);
    if (!has_room) assert_mentions("max_storage_buffers");
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_buffer sum = add_crowded(gpu, frame, pipeline);
    assert_int_equal(finish_and_hear(frame, "debug.print"), has_room);
    assert_int_equal(read_word(sum, 0), 5);
}

static pawl_device create_with(const char *value, const pawl_device_desc *desc) {
    set_variable("PAWL_DEBUG_SHADERS", value);
    const pawl_device device = pawl_device_create(desc);
    set_variable("PAWL_DEBUG_SHADERS", NULL);
    return device;
}

static pawl_frame print_64_times(pawl_device gpu) {
    return print_ids(gpu, make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4), 1);
}

PLAIN_TEST(variable_turns_debugging_on_and_destroying_the_device_reports_what_ran) {
    gpu = create_with("1", NULL);
    assert_int_equal(pawl_frame_submit(print_64_times(gpu), NULL), PAWL_OK);
    assert_int_equal(pawl_device_destroy(gpu), PAWL_OK);
    assert_int_equal(take_errors("debug.print"), 64);
    assert_none(create_with("yes", NULL), "device.variable");
    assert_mentions("PAWL_DEBUG_SHADERS", "\"yes\"");
}

static void count_print(const pawl_error *error, void *count) {
    *(atomic_uint *)count += strcmp(error->rule, "debug.print") == 0;
}

static void wake(void *user) { (void)user; }

PLAIN_TEST(waker_passes_on_what_it_sees_complete) {
    static atomic_uint count;
    const pawl_error_handler counter = {count_print, &count};
    gpu = pawl_device_create(&(pawl_device_desc){.shared = true, .waker = {wake}, .debug_shaders = true});
    const pawl_frame frame = print_64_times(gpu);
    const pawl_error_handler own = pawl_set_error_handler(counter), others = pawl_set_process_error_handler(counter);
    pawl_frame_submit(frame, NULL);
    UNTIL(count == 64) {}
    pawl_set_error_handler(own);
    pawl_set_process_error_handler(others);
    assert_ok(pawl_device_destroy(gpu));
}
