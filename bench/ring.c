/* What a ring's slots gain when every frame is read back: with one, the GPU and the CPU take turns. */
#include "harness/support.h"
#include "post.vert.h"
#include "ring.frag.h"

#include <pawl/pawl.h>

enum { WIDTH = 1920, HEIGHT = 1080, MOST_SLOTS = 3, REPEATS = 3 };

struct stage {
    pawl_device gpu;
    pawl_pipeline pipeline;
    pawl_texture target;
    uint32_t frames, consumed;
};

static void check(pawl_status status) {
    if (status != PAWL_OK) fail("%s", pawl_last_error().message);
}

/* Reads every texel, as an encoder would. */
static void consume(pawl_status status, const void *bytes, size_t size, void *user) {
    struct stage *stage = user;
    const uint32_t *texels = bytes;
    uint32_t wrong = 0;
    check(status);
    for (size_t i = 0; i < size / sizeof *texels; i++) wrong |= (texels[i] & 0xffff) ^ stage->consumed;
    if (wrong) fail("frame %u came back with another's texels", stage->consumed);
    stage->consumed++;
}

static double time_a_frame(struct stage *stage, pawl_ring ring, uint32_t rounds) {
    pawl_fence last = {0};
    stage->consumed = 0;
    const double start = now();
    for (uint32_t n = 0; n < stage->frames; n++) {
        pawl_ticket ticket;
        check(pawl_ring_acquire(ring, PAWL_FOREVER, &ticket));
        const ring_frag_work work = {.number = n, .rounds = rounds};
        const pawl_frame frame = pawl_frame_begin(stage->gpu);
        PAWL_RENDER(pass, frame, &(pawl_render_desc){.colors = {{.texture = stage->target}}}) {
            pawl_bind_pipeline(pass, stage->pipeline);
            pawl_set_uniforms(pass, RING_FRAG_SLOT_WORK, &work, sizeof work);
            pawl_draw(pass, 3, 1, 0, 0);
        }
        pawl_ticket_copy_texture(ticket, frame, pawl_whole(stage->target, 0));
        pawl_ticket_then(ticket, consume, stage);
        check(pawl_frame_submit(frame, &last));
    }
    check(pawl_fence_wait(last, PAWL_FOREVER));
    pawl_device_poll(stage->gpu);
    if (stage->consumed != stage->frames) fail("%u of %u frames came back", stage->consumed, stage->frames);
    return (now() - start) / stage->frames;
}

static void print_row(struct stage *stage, uint32_t rounds) {
    double by_slots[MOST_SLOTS];
    printf("| %u |", rounds);
    for (uint32_t slots = 1; slots <= MOST_SLOTS; slots++) {
        const pawl_ring ring =
            pawl_ring_create(stage->gpu, &(pawl_ring_desc){.size = WIDTH * HEIGHT * 4, .slots = slots});
        double times[REPEATS];
        for (int i = 0; i < REPEATS; i++) times[i] = time_a_frame(stage, ring, rounds);
        by_slots[slots - 1] = median(times, REPEATS);
        printf(" %s |", format_time(by_slots[slots - 1]).text);
        pawl_ring_destroy(ring);
    }
    printf(" %.2fx |\n", by_slots[0] / by_slots[MOST_SLOTS - 1]);
}

int main(void) {
    const pawl_device gpu = pawl_device_create(NULL);
    check(pawl_last_error().status);
    const pawl_adapter adapter = pawl_device_adapter(gpu);
    const bool software = adapter.kind == PAWL_ADAPTER_SOFTWARE;
    const pawl_texture_desc target = {
        .format = PAWL_FORMAT_R32_UINT, .width = WIDTH, .height = HEIGHT, .usage = PAWL_TEXTURE_TARGET};
    const pawl_pipeline_desc state = {.vertex = pawl_shader_create(gpu, &post_vert),
                                      .fragment = pawl_shader_create(gpu, &ring_frag),
                                      .colors = {{.format = target.format}}};
    struct stage stage = {.gpu = gpu,
                          .pipeline = pawl_pipeline_create(gpu, &state),
                          .target = pawl_texture_create(gpu, &target),
                          .frames = software ? 12 : 120};

    printf("%s: the time a frame, when each is drawn at 1080p and read by the CPU\n\n"
           "| Rounds a pixel | One slot | Two | Three | Gain of three |\n| ---: | ---: | ---: | ---: | ---: |\n",
           adapter.name);
    print_row(&stage, 0);
    for (uint32_t rounds = software ? 16 : 64; rounds <= (software ? 16 : 256); rounds *= 2) print_row(&stage, rounds);
    return pawl_device_destroy(gpu) == PAWL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
