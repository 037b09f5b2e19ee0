/* What a device gives back when it is left alone. */
#define _POSIX_C_SOURCE 200809L
#include "common.h"

#include <time.h>

FRESH_TEST(staging_that_lies_idle_for_two_seconds_goes_at_a_poll) {
    const pawl_buffer buffer = new_buffer(.size = 1 << 20);
    const void *bytes = random_bytes(1, 1 << 20);
    const pawl_frame open = pawl_frame_begin(gpu);
    PAWL_COPY(pass, open, "later") {
        pawl_write_buffer(pass, buffer, 0, &(uint32_t){7}, 4);
    }
    const uint64_t held = pawl_device_stats(gpu).staging_bytes;
    IN_COPY(pawl_write_buffer(pass, buffer, 0, bytes, 1 << 20));
    assert_int_equal(pawl_device_stats(gpu).staging_bytes, held + (1 << 20));
    settle(gpu);
    for (struct timespec left = {2, 200000000}; nanosleep(&left, &left) == -1;) {
    }
    assert_ok(pawl_device_poll(gpu));
    assert_int_equal(pawl_device_stats(gpu).staging_bytes, held);
    assert_submits(open);
    assert_int_equal(read_word(buffer, 0), 7);
}
