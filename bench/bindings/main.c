/* The work that each binding is timed on, from C. Each line of output is a workload and its nanoseconds for one unit.
 */
#include "dot.frag.h"
#include "dot.vert.h"
#include "harness/support.h"
#include "increment.comp.h"

#include <pawl/pawl.h>

enum { WIDTH = 200, HEIGHT = 100, DRAWS = WIDTH * HEIGHT, WRITES = 10000, WRITE_WORDS = 16, GROUP_SIZE = 64 };
enum { SCATTER = 7919 /* shares no factor with WRITES */, MOST_SAMPLES = 100000 };
static const double warm_seconds = 0.5, timed_seconds = 0.5;

struct stage {
    pawl_device gpu;
    pawl_pipeline pipeline;
    pawl_texture target;
    pawl_buffer buffer;
    dot_vert_dot *dots;
    uint32_t *words, *results;
    uint32_t count;
};

static void check(pawl_status status) {
    if (status != PAWL_OK) fail("%s", pawl_last_error().message);
}

/* `frame` gives the seconds that count. */
static void report(const char *name, double (*frame)(struct stage *), struct stage *stage, uint32_t units) {
    static double samples[MOST_SAMPLES];
    size_t count = 0;
    for (const double end = now() + warm_seconds; now() < end;) frame(stage);
    for (const double end = now() + timed_seconds; count < 3 || (now() < end && count < MOST_SAMPLES);)
        samples[count++] = frame(stage);
    printf("%s %.2f\n", name, median(samples, count) / units * 1e9);
}

/* The seconds from `start` to the end of the submit. The wait for the GPU is not among them. */
static double submit(pawl_frame frame, double start) {
    pawl_fence fence;
    check(pawl_frame_submit(frame, &fence));
    const double seconds = now() - start;
    check(pawl_fence_wait(fence, PAWL_FOREVER));
    return seconds;
}

static void read_results(struct stage *stage, pawl_frame frame, pawl_ticket ticket, size_t words) {
    check(pawl_frame_submit(frame, NULL));
    check(pawl_ticket_read(ticket, stage->results, words * sizeof(uint32_t), PAWL_FOREVER));
}

static double draw_frame(struct stage *stage) {
    const double start = now();
    const pawl_frame frame = pawl_frame_begin(stage->gpu);
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.colors = {{.texture = stage->target}}}) {
        pawl_bind_pipeline(pass, stage->pipeline);
        for (uint32_t i = 0; i < DRAWS; i++) {
            pawl_set_uniforms(pass, 0, &stage->dots[i], sizeof *stage->dots);
            pawl_draw(pass, 3, 1, 0, 0);
        }
    }
    return submit(frame, start);
}

static void time_draws(struct stage *stage) {
    const pawl_device gpu = stage->gpu;
    stage->target =
        pawl_texture_create(gpu, &(pawl_texture_desc){.width = WIDTH, .height = HEIGHT, .usage = PAWL_TEXTURE_TARGET});
    stage->pipeline = pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.vertex = pawl_shader_create(gpu, &dot_vert),
                                                                      .fragment = pawl_shader_create(gpu, &dot_frag),
                                                                      .colors = {{.format = PAWL_FORMAT_RGBA8_UNORM}}});
    stage->dots = allocate(DRAWS * sizeof *stage->dots);
    for (uint32_t i = 0; i < DRAWS; i++) {
        const uint32_t column = i % WIDTH, row = i / WIDTH;
        const float x = (float)column, y = (float)row;
        stage->dots[i] = (dot_vert_dot){.place = {x, y, WIDTH, HEIGHT}, .color = {x / 255, y / 255, 0, 1}};
    }
    report("draw", draw_frame, stage, DRAWS);

    const pawl_frame frame = pawl_frame_begin(gpu);
    read_results(stage, frame, pawl_read_texture(frame, pawl_whole(stage->target, 0)), DRAWS);
    for (uint32_t i = 0; i < DRAWS; i++)
        if (stage->results[i] != (0xff000000 | i / WIDTH << 8 | i % WIDTH)) fail("pixel %u is wrong", i);
    free(stage->dots);
}

static double write_frame(struct stage *stage) {
    const size_t size = WRITE_WORDS * sizeof(uint32_t);
    const double start = now();
    const pawl_frame frame = pawl_frame_begin(stage->gpu);
    PAWL_COPY(pass, frame, NULL) {
        for (size_t i = 0; i < WRITES; i++) {
            const size_t place = i * SCATTER % WRITES;
            pawl_write_buffer(pass, stage->buffer, place * size, stage->words + place * WRITE_WORDS, size);
        }
    }
    return submit(frame, start);
}

static void make_buffer(struct stage *stage, uint32_t count) {
    stage->count = count;
    stage->buffer = pawl_buffer_create(
        stage->gpu, &(pawl_buffer_desc){.size = count * sizeof(uint32_t), .usage = PAWL_BUFFER_STORAGE});
}

static void check_words(const struct stage *stage, uint32_t added) {
    for (uint32_t i = 0; i < stage->count; i++)
        if (stage->results[i] != i + added) fail("word %u is wrong", i);
}

static void time_writes(struct stage *stage) {
    make_buffer(stage, WRITES * WRITE_WORDS);
    report("write", write_frame, stage, WRITES);
    const pawl_frame frame = pawl_frame_begin(stage->gpu);
    read_results(stage, frame, pawl_read_buffer(frame, stage->buffer, 0, PAWL_WHOLE), stage->count);
    check_words(stage, 0);
}

static double round_trip(struct stage *stage) {
    const double start = now();
    const pawl_frame frame = pawl_frame_begin(stage->gpu);
    PAWL_COPY(pass, frame, NULL) {
        pawl_write_buffer(pass, stage->buffer, 0, stage->words, stage->count * sizeof(uint32_t));
    }
    PAWL_COMPUTE(pass, frame, NULL) {
        pawl_bind_pipeline(pass, stage->pipeline);
        pawl_bind_buffer(pass, 0, stage->buffer, 0, PAWL_WHOLE);
        pawl_dispatch(pass, stage->count / GROUP_SIZE, 1, 1);
    }
    read_results(stage, frame, pawl_read_buffer(frame, stage->buffer, 0, PAWL_WHOLE), stage->count);
    return now() - start;
}

static void time_round_trip(struct stage *stage, const char *name, uint32_t count) {
    make_buffer(stage, count);
    report(name, round_trip, stage, 1);
    check_words(stage, 1);
}

int main(void) {
    enum { MOST_WORDS = 1 << 20 };
    /* Shared, as the bindings' devices are. */
    struct stage stage = {.gpu = pawl_device_create(&(pawl_device_desc){.shared = true}),
                          .words = allocate(MOST_WORDS * sizeof(uint32_t)),
                          .results = allocate(MOST_WORDS * sizeof(uint32_t))};
    for (uint32_t i = 0; i < MOST_WORDS; i++) stage.words[i] = i;
    time_draws(&stage);
    time_writes(&stage);
    stage.pipeline = pawl_pipeline_create(
        stage.gpu, &(pawl_pipeline_desc){.compute = pawl_shader_create(stage.gpu, &increment_comp)});
    time_round_trip(&stage, "round_trip_4k", 1024);
    time_round_trip(&stage, "round_trip_4m", MOST_WORDS);
    pawl_device_destroy(stage.gpu);
    free(stage.words);
    free(stage.results);
}
