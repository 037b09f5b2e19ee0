/* A merged pre-pass leaves the very depths that a plain pass then tests for equality. */
#include "modes.h"

#include "bent.vert.h"
#include "bent_vec3_vert.h"
#include "tinted.frag.h"

enum { GRID = 4, TRIANGLES = GRID * GRID, SIDE = 64, FORMULAS = 4 };

struct scene {
    pawl_pipeline prepass, shading;
    pawl_buffer meshes[TRIANGLES];
    struct bent_vert_object objects[TRIANGLES];
};

static float noise(uint64_t *seed) { return (float)random_below(seed, 1000003) / 1000003; }

/* A half from 1/8 to 1/2 if `halves`, else a float in that range. */
static void *put_number(void *at, bool halves, float fraction) {
    const float single = 0.125F + 0.375F * fraction;
    const uint16_t half = (uint16_t)(0x3000 + 0x7ff * fraction);
    const size_t size = halves ? sizeof half : sizeof single;
    return (char *)memcpy(at, halves ? (const void *)&half : &single, size) + size;
}

/* Each triangle keeps to its own cell of the grid. */
static void add_triangle(pawl_device gpu, struct scene *s, uint32_t i, bool halves) {
    uint64_t seed = i + 1;
    float vertices[3][4];
    for (uint32_t v = 0; v < 3; v++) {
        void *at = put_number(vertices[v], halves, 0.1F * noise(&seed) + (v == 1 ? 0.9F : 0));
        at = put_number(at, halves, 0.1F * noise(&seed) + (v == 2 ? 0.9F : 0));
        put_number(put_number(at, halves, noise(&seed)), halves, noise(&seed));
    }
    s->meshes[i] = make_buffer(gpu, PAWL_BUFFER_VERTEX, vertices, sizeof vertices);
    const uint32_t column = i % GRID, row = i / GRID;
    const float transform[4][4] = {
        {0.7F, 0, 0.1F * noise(&seed)},
        {0, 0.7F, 0.1F * noise(&seed)},
        {0, 0, 0.5F + 0.3F * noise(&seed)},
        {(float)column * 2 / (float)GRID - 1, (float)row * 2 / (float)GRID - 1, 0.1F * noise(&seed), 1}};
    memcpy(s->objects[i].transform, transform, sizeof transform);
}

static struct scene make_scene(pawl_device gpu, const pawl_shader_desc *vertex, pawl_vertex_format format,
                               uint32_t formula) {
    pawl_pipeline_desc state = {
        .attributes[0] = {format, 0, 0},
        .buffers[0].stride = 16,
        .constants = &(pawl_constant){.id = 0, .value = formula},
        .constant_count = 1,
        .depth = {.format = PAWL_FORMAT_D32_FLOAT, .compare = PAWL_COMPARE_LESS, .write = true}};
    struct scene s = {.prepass = make_pipeline(gpu, vertex, NULL, &state)};
    state.colors[0].format = PAWL_FORMAT_RGBA8_UNORM;
    state.depth = (pawl_depth_state){.format = PAWL_FORMAT_D32_FLOAT, .compare = PAWL_COMPARE_EQUAL};
    s.shading = make_pipeline(gpu, vertex, &tinted_frag, &state);
    for (uint32_t i = 0; i < TRIANGLES; i++) add_triangle(gpu, &s, i, format == PAWL_VERTEX_HALF4);
    return s;
}

/* A stencil reference for each draw keeps the second pass from merging with its neighbours. */
static void draw_pass(pawl_frame frame, const struct scene *s, const pawl_render_desc *targets) {
    const bool shades = targets->colors[0].texture.id;
    const pawl_pass pass = pawl_render_begin(frame, targets);
    pawl_bind_pipeline(pass, shades ? s->shading : s->prepass);
    for (uint32_t i = 0; i < TRIANGLES; i++) {
        const float tint[4] = {1, (float)i / (float)TRIANGLES, 0, 1};
        if (shades) pawl_set_uniforms(pass, 1, tint, sizeof tint);
        if (shades) pawl_set_stencil_reference(pass, (uint8_t)i);
        pawl_set_uniforms(pass, 0, &s->objects[i], sizeof s->objects[i]);
        pawl_bind_vertices(pass, 0, s->meshes[i], 0);
        pawl_draw(pass, 3, 1, 0, 0);
    }
    pawl_pass_end(pass);
}

/* Gives the depths, and returns how many draws reached the driver. */
static uint64_t assert_no_holes(pawl_device gpu, const struct scene *s, float *depths) {
    const pawl_texture color = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE);
    const pawl_texture depth = make_target(gpu, PAWL_FORMAT_D32_FLOAT, SIDE, SIDE);
    const pawl_frame frame = pawl_frame_begin(gpu);
    draw_pass(frame, s, &(pawl_render_desc){.depth = {.texture = depth, .clear = 1}});
    draw_pass(frame, s,
              &(pawl_render_desc){.colors[0].texture = color, .depth = {.texture = depth, .load = PAWL_LOAD_KEEP}});
    const uint64_t calls = finish_counted(gpu, frame).draw_calls;
    static uint32_t pixels[SIDE * SIDE];
    read_texture(color, pixels, sizeof pixels);
    read_texture(depth, depths, sizeof(float[SIDE * SIDE]));
    size_t covered = 0;
    for (size_t i = 0; i < LENGTH(pixels); i++) {
        assert_int_equal(pixels[i] != 0, depths[i] < 1);
        covered += pixels[i] != 0;
    }
    assert_true(covered > 100);
    return calls;
}

static void compare(const pawl_shader_desc *vertex, pawl_vertex_format format, uint32_t formula) {
    static float plain[SIDE * SIDE], merged[SIDE * SIDE];
    const pawl_device off = device_in(PAWL_FAST_PATHS_OFF), forced = device_in(PAWL_FAST_PATHS_FORCED);
    const struct scene scenes[] = {make_scene(off, vertex, format, formula),
                                   make_scene(forced, vertex, format, formula)};
    assert_no_holes(off, &scenes[0], plain);
    const uint64_t calls = assert_no_holes(forced, &scenes[1], merged);
    assert_memory_equal(plain, merged, sizeof plain);
    assert_int_equal(calls, TRIANGLES + 1);
}

PLAIN_TEST(a_merged_prepass_leaves_no_holes) {
    for (uint32_t formula = 0; formula < FORMULAS; formula++) compare(&bent_vert, PAWL_VERTEX_FLOAT4, formula);
    compare(&bent_vec3_vert, PAWL_VERTEX_FLOAT3, 1);
}

PLAIN_TEST(completed_or_converted_attributes_leave_no_holes) {
    compare(&bent_vert, PAWL_VERTEX_FLOAT3, 0);
    compare(&bent_vert, PAWL_VERTEX_HALF4, 0);
}
