/* A program that streams for a long time holds no more memory at the end than near the start. */
#include "api/common.h"
#include "limits/usage.h"
#include "support/system.h"

struct stream {
    pawl_pipeline stepper, shower, painter;
    pawl_texture target;
    pawl_ring ring;
    uint32_t results;
};

static void take_result(pawl_status status, const void *bytes, size_t size, void *user) {
    struct stream *s = user;
    const uint32_t expected = s->results * 3 + 1;
    s->results += status == PAWL_OK && size == sizeof expected && memcmp(bytes, &expected, size) == 0;
}

static void draw_texture(pawl_device gpu, const struct stream *s, pawl_frame frame, pawl_texture texture, uint32_t n) {
    const pawl_sampler sampler = new_sampler(.max_level = (float)(1 + n % 5000) / 256);
    const pawl_pass recording = begin_bundle(.layout.colors[0] = RGBA8);
    paint(recording, s->painter, n);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    const pawl_pass pass = begin_drawing(frame, s->target);
    pawl_draw_bundle(pass, bundle);
    pawl_bind_pipeline(pass, s->shower);
    pawl_bind_texture(pass, 2, texture, sampler);
    pawl_draw(pass, 3, 1, 0, 0);
    pawl_pass_end(pass);
    pawl_bundle_destroy(bundle);
    pawl_sampler_destroy(sampler);
}

/* Each frame makes what it uses, in sizes that vary, and destroys it before the submit. */
static void play(pawl_device gpu, struct stream *s, uint32_t n) {
    static const uint32_t zeros[40 * 40];
    const uint32_t side = 1 + n * 7 % 40;
    const pawl_buffer buffer =
        new_buffer(.label = "streamed", .size = 4 + n * 4004 % 200000, .usage = PAWL_BUFFER_STORAGE);
    const pawl_texture texture =
        new_texture(.width = side, .height = side, .data = zeros, .data_size = (size_t)side * side * 4);
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, "upload") {
        pawl_write_buffer(pass, buffer, 0, &n, sizeof n);
    }
    PAWL_COMPUTE(pass, frame, "step") {
        run_on(pass, s->stepper, buffer, 1);
    }
    draw_texture(gpu, s, frame, texture, n);
    pawl_ticket ticket;
    assert_ok(pawl_ring_acquire(s->ring, PAWL_FOREVER, &ticket));
    pawl_ticket_copy_buffer(ticket, frame, buffer, 0, 4);
    pawl_ticket_then(ticket, take_result, s);
    pawl_buffer_destroy(buffer);
    pawl_texture_destroy(texture);
    assert_submits(frame);
}

struct holdings {
    uint64_t heap_blocks, reserved, resident;
};

static struct holdings holdings_of(pawl_device gpu) {
    settle(gpu);
    assert_ok(pawl_device_save_cache(gpu)); /* so that no compile allocates meanwhile */
    return (struct holdings){heap_live_blocks(), pawl_device_stats(gpu).reserved_bytes, resident_bytes()};
}

PLAIN_TEST(streaming_keeps_memory_flat) {
    const uint32_t frames = soaking() ? 100000 : 500;
    gpu = new_device(.allocator = counted_heap());
    struct stream s = {make_stepper(gpu), make_shower(gpu, NULL), make_painter(gpu, NULL),
                       make_target(gpu, RGBA8, 8, 8), new_ring(.size = 4)};
    struct holdings early = {0};
    const double start = cpu_seconds();
    for (uint32_t n = 0; n < frames; n++) {
        if (n == frames / 5) early = holdings_of(gpu);
        play(gpu, &s, n);
    }
    const struct holdings late = holdings_of(gpu);
    pawl_device_destroy(gpu);
    print_message("%u frames in %.1f s of CPU; from a fifth to the end, %.1f to %.1f MiB resident\n", (unsigned)frames,
                  cpu_seconds() - start, (double)early.resident / MIB, (double)late.resident / MIB);
    assert_int_equal(s.results, frames);
    assert_int_in_range(late.heap_blocks, 1, early.heap_blocks + 100);
    assert_int_in_range(late.reserved, 0, early.reserved + 16 * MIB);
    /* Only a soak runs without the validation layer, whose own memory would count. */
    if (soaking()) assert_int_in_range(late.resident, 1, early.resident + 16 * MIB);
}
