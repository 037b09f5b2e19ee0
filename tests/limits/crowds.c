/* Very many objects, and very large frames. A soak prints the cost of each at two sizes, to show that it is level. */
#include "api/common.h"
#include "limits/usage.h"
#include "support/system.h"

#include "step.comp.h"

struct crowd {
    pawl_device gpu;
    pawl_buffer buffer;
    pawl_texture texture, target;
    pawl_shader shader;
    pawl_pipeline painter, stepper;
    pawl_frame frame;
    pawl_pass pass;
    struct heard *observer;
};

/* Each adds one to the crowd, and returns 0 if it cannot. */
typedef uint64_t joining(struct crowd *c, pawl_device gpu, uint32_t n);
#define JOINING(name)                                                                                      \
    static uint64_t name(struct crowd *c __attribute__((unused)), pawl_device gpu __attribute__((unused)), \
                         uint32_t n __attribute__((unused)))

JOINING(buffers) { return new_buffer(.size = 4, .usage = PAWL_BUFFER_STORAGE, .data = &n).id; }
JOINING(textures) { return new_texture(.width = 1, .height = 1, .data = &n, .data_size = 4).id; }
JOINING(views) { return new_view(c->texture, .level = 0).id; }
JOINING(samplers) { return new_sampler(.max_level = (float)(n % 2000) / 64).id; }
JOINING(shaders) { return pawl_shader_create(gpu, &step_comp).id; }
JOINING(pipelines) { return new_pipeline(.compute = c->shader).id; }
JOINING(rings) { return new_ring(.size = 4, .slots = 1).id; }
JOINING(tickets) { return pawl_read_buffer(c->frame, c->buffer, 0, 4).id; }
JOINING(watches) { return pawl_device_on_lost(gpu, hear_loss, c->observer).id; }
JOINING(frames) { return pawl_frame_begin(gpu).id; }
JOINING(graphs) { return pawl_graph_create(gpu, NULL).id; }
JOINING(surfaces) { return pawl_surface_create(gpu, &(pawl_surface_desc){.width = 1, .height = 1}).id; }

JOINING(bundles) {
    const pawl_pass recording = begin_bundle(.layout.colors[0] = RGBA8);
    paint(recording, c->painter, n);
    return pawl_bundle_end(recording).id;
}

/* With the same uniforms, since lavapipe maps memory for each change, and a process has only so many mappings. */
JOINING(draws) {
    if (!n) bind_paint(c->pass = begin_drawing(c->frame, c->target), c->painter, RED);
    return pawl_draw(c->pass, 3, 1, 0, n) == PAWL_OK;
}

JOINING(dispatches) {
    if (!n) c->pass = pawl_compute_begin(c->frame, NULL);
    return run_on(c->pass, c->stepper, c->buffer, 1) == PAWL_OK;
}

JOINING(writes) {
    if (!n) c->pass = pawl_copy_begin(c->frame, NULL);
    return pawl_write_buffer(c->pass, c->buffer, (uint64_t)n * 40 % 4096, &n, 4) == PAWL_OK;
}

static void gather(const char *name, joining *join, uint32_t count) {
    const pawl_device gpu = pawl_device_create(NULL);
    struct crowd c = {gpu,
                      make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4096),
                      make_solid(gpu, 1, 1, RED),
                      make_target(gpu, RGBA8, 1, 1),
                      make_shader(gpu, &step_comp),
                      make_painter(gpu, NULL),
                      make_stepper(gpu),
                      pawl_frame_begin(gpu),
                      .observer = new_listener()};
    const uint64_t before = resident_bytes();
    const double start = cpu_seconds();
    uint32_t joined = 0;
    while (joined < count && join(&c, gpu, joined)) joined++;
    if (c.pass.id) pawl_pass_end(c.pass);
    finish(c.frame);
    assert_int_equal(read_pixel(c.texture, 0, 0), RED);
    const double bytes = (double)resident_bytes() - (double)before;
    pawl_device_destroy(gpu);
    assert_int_equal(joined, count);
    if (soaking())
        print_message("%7u %s: %.2f us and %.0f bytes each\n", (unsigned)count, name,
                      (cpu_seconds() - start) * 1e6 / count, bytes / count);
}

#define CROWD(name, most)                                        \
    PLAIN_TEST(very_many_##name##_work) {                        \
        gather(#name, name, (most) / (soaking() ? 10u : 2000u)); \
        if (soaking()) gather(#name, name, most);                \
    }

enum { MILLION = 1000000 };
CROWD(buffers, MILLION)
CROWD(textures, MILLION)
CROWD(views, MILLION)
CROWD(samplers, MILLION)
CROWD(shaders, MILLION)
CROWD(pipelines, MILLION / 100) /* lavapipe takes 75 KB for each */
CROWD(rings, MILLION)
CROWD(tickets, MILLION)
CROWD(watches, MILLION)
CROWD(frames, MILLION)
CROWD(graphs, MILLION)
CROWD(surfaces, MILLION)
CROWD(bundles, MILLION)
CROWD(draws, MILLION)
CROWD(dispatches, MILLION)
CROWD(writes, MILLION)
