/* The GPU's memory runs out beneath wgpu-native, which takes it in large blocks. */
#include "api/common.h"
#include "support/faults.h"

enum { SIDE = 4096, LARGE = 4 * SIDE * SIDE };

__attribute__((constructor)) static void load_the_layer(void) { fault_layer_enable_on_top(); }

static void run_out(void) { fault_inject("vkAllocateMemory", VK_ERROR_OUT_OF_DEVICE_MEMORY, 0, FAULT_ALWAYS); }

FRESH_TEST(resource_that_finds_no_memory_is_refused_and_the_device_goes_on) {
    const pawl_buffer_usage usages[] = {PAWL_BUFFER_STORAGE, PAWL_BUFFER_MAP_WRITE, PAWL_BUFFER_MAP_READ};
    for (size_t i = 0; i < LENGTH(usages); i++) {
        run_out();
        const pawl_buffer buffer = new_buffer(.size = LARGE, .usage = usages[i]);
        fault_clear();
        assert_none(buffer, "memory.exhausted");
    }
    run_out();
    const pawl_texture texture = new_texture(.width = SIDE, .height = SIDE);
    fault_clear();
    assert_none(texture, "memory.exhausted");
    assert_int_equal(read_word(make_word(gpu, 7), 0), 7);
}

FRESH_TEST(submit_that_finds_no_memory_loses_the_device) {
    const pawl_texture texture = new_texture(.width = SIDE, .height = 2 * SIDE);
    const pawl_frame frame = pawl_frame_begin(gpu);
    /* This copy goes by way of another texture. */
    PAWL_COPY(pass, frame, NULL)
        pawl_copy_texture(pass, box(texture, 0, SIDE, SIDE, SIDE), box(texture, 0, 0, SIDE, SIDE));
    run_out();
    const pawl_status status = pawl_frame_submit(frame, NULL);
    fault_clear();
    assert_refused(status, "memory.exhausted");
    assert_none(new_buffer(.size = 4), "device.lost");
}
