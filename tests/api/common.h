/* Small scenes that the tests of the API share. */
#ifndef PAWL_TESTS_API_COMMON_H
#define PAWL_TESTS_API_COMMON_H

#include "support/support.h"

#include <math.h>

#define RGBA8 PAWL_FORMAT_RGBA8_UNORM
#define D32 PAWL_FORMAT_D32_FLOAT
#define ANY_TEXTURE_USE (PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET | PAWL_TEXTURE_STORAGE)
#define NO_SAMPLER ((pawl_sampler){0})

#define new_device(...) pawl_device_create(&(pawl_device_desc){__VA_ARGS__})
#define new_buffer(...) pawl_buffer_create(gpu, &(pawl_buffer_desc){__VA_ARGS__})
#define new_texture(...) pawl_texture_create(gpu, &(pawl_texture_desc){__VA_ARGS__})
#define new_view(texture, ...) pawl_texture_view(texture, &(pawl_view_desc){__VA_ARGS__})
#define new_sampler(...) pawl_sampler_create(gpu, &(pawl_sampler_desc){__VA_ARGS__})
#define new_pipeline(...) pawl_pipeline_create(gpu, &(pawl_pipeline_desc){__VA_ARGS__})
#define new_ring(...) pawl_ring_create(gpu, &(pawl_ring_desc){__VA_ARGS__})
#define begin_bundle(...) pawl_bundle_begin(gpu, &(pawl_bundle_desc){__VA_ARGS__})
#define begin_render(frame, ...) pawl_render_begin(frame, &(pawl_render_desc){__VA_ARGS__})

/* Each of these makes calls in a new `frame`, and `pass`, which must all succeed. */
#define IN_PASS(begin, ...)                             \
    do {                                                \
        const pawl_frame frame = pawl_frame_begin(gpu); \
        const pawl_pass pass = begin;                   \
        (void)(__VA_ARGS__);                            \
        pawl_pass_end(pass);                            \
        assert_submits(frame);                          \
    } while (0)
#define IN_COPY(...) IN_PASS(pawl_copy_begin(frame, "copying"), __VA_ARGS__)
#define IN_COMPUTE(...) IN_PASS(pawl_compute_begin(frame, "computing"), __VA_ARGS__)
#define IN_RENDER(target, ...) IN_PASS(begin_drawing(frame, target), __VA_ARGS__)

/* The same, where the last call must break `rule`. Submit must then give that status and report nothing more, and a
 * write that the frame made earlier must not take effect. */
#define REFUSED_IN_FRAME(rule, ...)                        \
    do {                                                   \
        const struct attempt attempt = begin_attempt(gpu); \
        const pawl_frame frame = attempt.frame;            \
        (void)(__VA_ARGS__);                               \
        assert_reported(rule);                             \
        end_attempt(attempt, rule);                        \
    } while (0)
#define REFUSED_IN_PASS(begin, rule, ...)                  \
    do {                                                   \
        const struct attempt attempt = begin_attempt(gpu); \
        const pawl_frame frame = attempt.frame;            \
        const pawl_pass pass = begin;                      \
        assert_ok(pawl_frame_status(frame));               \
        assert_refused((__VA_ARGS__), rule);               \
        pawl_pass_end(pass);                               \
        end_attempt(attempt, rule);                        \
    } while (0)
#define REFUSED_IN_COPY(rule, ...) REFUSED_IN_PASS(pawl_copy_begin(frame, "copying"), rule, __VA_ARGS__)
#define REFUSED_IN_COMPUTE(rule, ...) REFUSED_IN_PASS(pawl_compute_begin(frame, "computing"), rule, __VA_ARGS__)
#define REFUSED_IN_RENDER(target, rule, ...) REFUSED_IN_PASS(begin_drawing(frame, target), rule, __VA_ARGS__)

struct attempt {
    pawl_frame frame;
    pawl_buffer witness;
};
struct attempt begin_attempt(pawl_device gpu);
void end_attempt(struct attempt attempt, const char *rule);

/* A buffer of one word, for storage. */
pawl_buffer make_word(pawl_device gpu, uint32_t word);
/* An RGBA8 texture of one colour. */
pawl_texture make_solid(pawl_device gpu, uint32_t width, uint32_t height, uint32_t color);
pawl_region box(pawl_texture texture, uint32_t x, uint32_t y, uint32_t width, uint32_t height);
pawl_region layer_of(pawl_texture texture, uint32_t level, uint32_t layer);
pawl_pixels packed(const void *data, size_t size);
/* Writes a word over each texel of a region, in a format of 4 bytes. */
pawl_status write_solid(pawl_pass pass, pawl_region region, uint32_t word);

struct vec4 {
    float v[4];
};
struct vec4 to_vec4(uint32_t color);
uint32_t to_color(struct vec4 value);

/* Whether a new value passes against a stored one. */
bool compares(pawl_compare compare, int value, int stored);

/* A painter covers the viewport with the colour in slot 0. `state` is as for make_pipeline. */
pawl_pipeline make_painter(pawl_device gpu, const pawl_pipeline_desc *state);
pawl_status bind_paint(pawl_pass pass, pawl_pipeline painter, uint32_t color);
pawl_status paint(pawl_pass pass, pawl_pipeline painter, uint32_t color);
/* The same at a depth, where it leaves the viewport. */
pawl_status paint_at(pawl_pass pass, pawl_pipeline painter, uint32_t color, float depth);

/* A shower covers the viewport with the texture in slot 2. */
pawl_pipeline make_shower(pawl_device gpu, const pawl_pipeline_desc *state);
pawl_status show(pawl_pass pass, pawl_pipeline shower, pawl_texture texture);

struct vertex {
    float x, y, z;
    struct vec4 color;
};
pawl_pipeline make_mesh_pipeline(pawl_device gpu, const pawl_pipeline_desc *state);
pawl_status draw_mesh(pawl_pass pass, pawl_pipeline pipeline, const struct vertex *vertices, uint32_t count);

/* A stepper turns each of the first `count` words into three times itself plus one. */
pawl_pipeline make_stepper(pawl_device gpu);
pawl_status run_on(pawl_pass pass, pawl_pipeline pipeline, pawl_buffer buffer, uint32_t count);

/* What a variant of probe.comp reads. */
pawl_status bind_probe(pawl_pass pass, pawl_pipeline prober, pawl_buffer result, struct vec4 at);
struct vec4 probe(pawl_pipeline prober, pawl_texture texture, pawl_sampler sampler, struct vec4 at);
#define AT(...) ((struct vec4){{__VA_ARGS__}})

/* Records the calls of a callback, whose user pointer it is. */
struct heard {
    unsigned calls;
    unsigned order; /* rises from each callback to the next */
    pawl_status status;
    pawl_lost_reason reason;
    pawl_ticket ticket;
    size_t size;
    uint32_t word; /* the result's first */
    char message[256];
};
struct heard *new_listener(void); /* it outlasts the test's device */
pawl_result_fn hear_result;
pawl_ticket_fn hear_ticket;
pawl_lost_fn hear_loss;

/* A one-off ticket for all of a buffer, whose frame has finished. */
pawl_ticket ready_ticket(pawl_buffer buffer);
uint32_t ticket_word(pawl_ticket ticket);
/* Waits for all that was submitted, and runs the callbacks. */
void settle(pawl_device gpu);

#endif
