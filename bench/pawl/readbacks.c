/* readback_4k, readback_4k_mapped and submit_empty. */
#include "pawl/shared.h"

static void readback_setup(void) {
    image = new_texture(PAWL_TEXTURE_TARGET, IMAGE_W, IMAGE_H, NULL);
    if (!has(HOST)) ring = pawl_ring_create(gpu, &(pawl_ring_desc){.size = IMAGE_BYTES, .slots = IN_FLIGHT});
    for (int i = 0; i < IN_FLIGHT && has(HOST); i++) buffers[i] = over_image(PAWL_BUFFER_MAP_READ, bench.frames[i]);
}

static void readback_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass_end(begin_pass(frame, n));
    if (has(HOST)) {
        pawl_pass pass = pawl_copy_begin(frame, "read");
        pawl_copy_to_buffer(pass, (pawl_buffer_pixels){.buffer = buffers[n % IN_FLIGHT]}, pawl_whole(image, 0));
        pawl_pass_end(pass);
    } else {
        pawl_ticket_copy_texture(take_ticket(n), frame, pawl_whole(image, 0));
    }
    submit(frame, n);
}

static void readback_retire(uint32_t n) {
    void *pixels = bench.frames[n % IN_FLIGHT];
    if (has(HOST)) pawl_buffer_map(buffers[n % IN_FLIGHT], 0, PAWL_WHOLE, PAWL_FOREVER, &pixels);
    else pawl_ticket_read(tickets[n % IN_FLIGHT], pixels, IMAGE_BYTES, PAWL_FOREVER);
    consume_frame(n, pixels);
    if (has(HOST)) pawl_buffer_unmap(buffers[n % IN_FLIGHT]);
}

static void on_pixels(pawl_status status, const void *bytes, size_t size, void *user) {
    uint32_t *n = user;
    if (status != PAWL_OK || size != IMAGE_BYTES) fail("no pixels in frame %u", *n);
    consume_frame((*n)++, bytes);
}

static void mapped_retire(uint32_t n) {
    uint32_t next = n;
    pawl_ticket_then(tickets[n % IN_FLIGHT], on_pixels, &next);
    pawl_device_poll(gpu);
    if (next == n) fail("no callback in frame %u", n);
}

static void empty_setup(void) { image = new_texture(PAWL_TEXTURE_TARGET, TARGET, TARGET, NULL); }

static void empty_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass_end(begin_pass(frame, n));
    submit(frame, n);
}

const struct method readbacks_methods[] = {
    {READBACK_4K, PLAIN, "plain", 0, readback_setup, readback_frame, readback_retire, NULL},
    {READBACK_4K, TUNED, "host", HOST, readback_setup, readback_frame, readback_retire, NULL},
    {READBACK_4K_MAPPED, PLAIN, "plain", 0, readback_setup, readback_frame, mapped_retire, NULL},
    {SUBMIT_EMPTY, PLAIN, "plain", 0, empty_setup, empty_frame, NULL, image_result},
    {0},
};
