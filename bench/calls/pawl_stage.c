#include "calls/pawl_stage.h"

#include <stdatomic.h>

struct stage stage;
pawl_device gpu;
pawl_frame frame;
pawl_pass pass;
uint64_t *made;

static atomic_uint allocations;

static void *count_allocation(void *memory, size_t size, void *user) {
    (void)user;
    if (!size) {
        free(memory);
        return NULL;
    }
    atomic_fetch_add_explicit(&allocations, 1, memory_order_relaxed);
    return realloc(memory, size);
}

static void stop(const pawl_error *error, void *user) {
    (void)user;
    if (error->status == PAWL_ERROR_UNSUPPORTED) unsupported(error->message);
    fail("%s", error->message);
}

static pawl_buffer new_buffer(pawl_buffer_usage usage, size_t size, const void *data) {
    return pawl_buffer_create(gpu, &(pawl_buffer_desc){.size = size, .usage = usage, .data = data});
}

static pawl_texture new_texture(pawl_texture_usage usage, uint32_t levels) {
    return pawl_texture_create(gpu,
                               &(pawl_texture_desc){.width = SIDE, .height = SIDE, .levels = levels, .usage = usage});
}

static void make_pipelines(void) {
    stage.drawing_desc = (pawl_pipeline_desc){.vertex = pawl_shader_create(gpu, SHADER_DESC(vert_uniform)),
                                              .colors[0].format = PAWL_FORMAT_RGBA8_UNORM};
    stage.drawing_desc.fragment = pawl_shader_create(gpu, SHADER_DESC(frag_separate));
    stage.separate = pawl_pipeline_create(gpu, &stage.drawing_desc);
    stage.drawing_desc.fragment = pawl_shader_create(gpu, SHADER_DESC(frag_material1));
    stage.drawing[1] = pawl_pipeline_create(gpu, &stage.drawing_desc);
    stage.drawing_desc.fragment = pawl_shader_create(gpu, SHADER_DESC(frag_material0));
    stage.drawing[0] = pawl_pipeline_create(gpu, &stage.drawing_desc);
    stage.computing =
        pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.compute = pawl_shader_create(gpu, SHADER_DESC(comp_counter))});
}

void open_pawl(void) {
    pawl_set_error_handler((pawl_error_handler){.call = stop});
    gpu = pawl_device_create(&(pawl_device_desc){.allocator.resize = count_allocation});
    made = allocate(MILLION * sizeof *made);
    for (int i = 0; i < 2; i++) {
        stage.meshes[i] = new_buffer(PAWL_BUFFER_VERTEX, sizeof(struct mesh), zeros);
        stage.indices[i] = new_buffer(PAWL_BUFFER_INDEX, PIECE_BYTES, zeros);
        stage.storage[i] = new_buffer(PAWL_BUFFER_STORAGE, AREA_BYTES, zeros);
        stage.textures[i] = new_texture(PAWL_TEXTURE_SAMPLED, 1);
        stage.samplers[i] =
            pawl_sampler_create(gpu, &(pawl_sampler_desc){.wrap_u = i ? PAWL_WRAP_REPEAT : PAWL_WRAP_CLAMP});
    }
    stage.arguments = new_buffer(PAWL_BUFFER_INDIRECT, sizeof indirect_arguments, indirect_arguments);
    stage.mappable = new_buffer(PAWL_BUFFER_MAP_WRITE, AREA_BYTES, NULL);
    stage.target = new_texture(PAWL_TEXTURE_TARGET, 1);
    stage.mipmapped = new_texture(PAWL_TEXTURE_SAMPLED, PAWL_ALL_LEVELS);
    pawl_texture_desc ids = pawl_pick_texture_desc(SIDE, SIDE);
    stage.ids = pawl_texture_create(gpu, &ids);
    stage.ring = pawl_ring_create(gpu, &(pawl_ring_desc){.size = 4096, .slots = THOUSAND});
    make_pipelines();
}

pawl_pass begin_render(void) {
    return pawl_render_begin(frame, &(pawl_render_desc){.colors[0].texture = stage.target});
}

void bind_drawing(pawl_pass into, uint32_t i) {
    pawl_bind_pipeline(into, stage.drawing[i % 2]);
    pawl_bind_vertices(into, 0, stage.meshes[0], 0);
    pawl_bind_texture(into, PAWL_SLOT(2, 0), stage.textures[0], stage.samplers[0]);
}

void bind_computing(pawl_pass into) {
    pawl_bind_pipeline(into, stage.computing);
    pawl_bind_buffer(into, PAWL_SLOT(1, 0), stage.storage[0], 0, PAWL_WHOLE);
}

pawl_ticket take_ticket(void) {
    pawl_ticket ticket;
    if (pawl_ring_acquire(stage.ring, PAWL_NOW, &ticket) != PAWL_OK) fail("the ring has no free slot");
    return ticket;
}

static void open_frame(void) { frame = pawl_frame_begin(gpu); }
void close_frame(void) { pawl_frame_submit(frame, &stage.fence); }
void await_frame(void) { pawl_fence_wait(stage.fence, PAWL_FOREVER); }

bool open_sharer(struct sharer *sharer, pawl_backend backend) {
    const bool is_new = !sharer->gpu.id;
    if (is_new) {
        sharer->gpu = pawl_device_create(&(pawl_device_desc){.backend = backend});
        sharer->texture = pawl_texture_create(sharer->gpu, &(pawl_texture_desc){.width = SIDE, .height = SIDE});
        sharer->buffer =
            pawl_buffer_create(sharer->gpu, &(pawl_buffer_desc){.size = SHARED_BYTES, .usage = PAWL_BUFFER_VERTEX});
    }
    frame = pawl_frame_begin(sharer->gpu);
    return is_new;
}

static void prepare_render(void) {
    pass = begin_render();
    bind_drawing(pass, 0);
    pawl_bind_indices(pass, stage.indices[0], 0, PAWL_INDEX_16);
    pawl_set_uniforms(pass, PAWL_SLOT(1, 0), zeros, sizeof(struct uniform));
}

static void prepare_compute(void) {
    pass = pawl_compute_begin(frame, "calls");
    bind_computing(pass);
}

static void open_render(void) {
    open_frame();
    prepare_render();
}
static void open_compute(void) {
    open_frame();
    prepare_compute();
}
static void open_copy(void) {
    open_frame();
    pass = pawl_copy_begin(frame, "calls");
}
void close_pass(void) {
    pawl_pass_end(pass);
    close_frame();
}

const struct scope alone = {NULL, NULL, NULL};
const struct scope in_frame = {open_frame, close_frame, await_frame};
const struct scope in_render = {open_render, close_pass, await_frame};
const struct scope in_compute = {open_compute, close_pass, await_frame};
const struct scope in_copy = {open_copy, close_pass, await_frame};

void rest_pawl(void) {
    open_frame();
    close_frame();
    await_frame();
    pawl_device_trim(gpu);
}

static void run_steady_frame(void) {
    enum { EACH = 200 };
    open_copy();
    for (uint32_t i = 0; i < EACH; i++) {
        pawl_write_buffer(pass, stage.storage[0], piece_offset(i), zeros, PIECE_BYTES);
        pawl_write_texture(pass, patch(stage.textures[0], i), (pawl_pixels){.data = zeros, .size = sizeof zeros});
    }
    pawl_pass_end(pass);
    prepare_compute();
    pawl_dispatch(pass, 1, 1, 1);
    pawl_pass_end(pass);
    prepare_render();
    for (uint32_t i = 0; i < EACH; i++) {
        bind_drawing(pass, i / 50);
        pawl_bind_texture(pass, PAWL_SLOT(2, 0), stage.textures[i % 2], stage.samplers[0]);
        pawl_set_uniforms(pass, PAWL_SLOT(1, 0), zeros, sizeof(struct uniform));
        draw();
    }
    pawl_pass_end(pass);
    pawl_ticket ticket = take_ticket();
    pawl_ticket_copy_texture(ticket, frame, patch(stage.target, 0));
    close_frame();
    struct pixel pixels[PATCH * PATCH];
    pawl_ticket_read(ticket, pixels, sizeof pixels, PAWL_FOREVER);
    pawl_device_poll(gpu);
}

double steady_frame_allocations(void) {
    enum { WARM_UP = 30, COUNTED = 100 };
    for (int i = 0; i < WARM_UP; i++) run_steady_frame();
    if (!atomic_exchange(&allocations, 0)) fail("the device does not use its allocator");
    for (int i = 0; i < COUNTED; i++) run_steady_frame();
    return atomic_load(&allocations) / (double)COUNTED;
}
