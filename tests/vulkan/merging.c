/* Merged draws make the same picture as plain ones. */
#include "modes.h"

#include "busy.frag.h"
#include "busy.vert.h"
#include "draw_id.vert.h"
#include "word.vert.h"

enum { SIDE = 48, CHOICES = 5, VERTICES = 40, INDICES = 30, DRAWS = 120 };

/* What may change from one draw to the next. */
enum {
    VARY_OBJECT = 1 << 0,
    VARY_PUSH = 1 << 1,
    VARY_VERTICES = 1 << 2,
    VARY_INDICES = 1 << 3,
    VARY_TEXTURES = 1 << 4,
    VARY_SHARED = 1 << 5, /* the block that both stages read */
    VARY_MATERIAL = 1 << 6,
    VARY_SAMPLER = 1 << 7,
    VARY_STORAGE = 1 << 8,
    VARY_WIDTHS = 1 << 9,  /* with VARY_INDICES */
    VARY_SELDOM = 1 << 10, /* each of those only at times, and now and then things that end a run */
    INDEXED = 1 << 11,
    BUNDLED = 1 << 12,
};

struct vertex {
    float position[2];
    float shade[4];
};

struct scene {
    pawl_pipeline pipeline;
    pawl_buffer vertices[CHOICES], tags[CHOICES], indices[2][CHOICES], objects[CHOICES], stores[CHOICES];
    pawl_texture textures[CHOICES];
    pawl_sampler samplers[CHOICES];
};

/* Sixteenths, with which a shader's arithmetic is exact in any order. */
static float fraction(uint64_t *seed) { return (float)random_below(seed, 17) / 16; }

static struct busy_vert_object random_object(uint64_t *seed) {
    struct busy_vert_object object;
    float words[sizeof object / sizeof(float)];
    for (size_t i = 0; i < LENGTH(words); i++) words[i] = fraction(seed);
    memcpy(&object, words, sizeof object);
    const float transform[4][4] = {{0.5F + fraction(seed) / 2, fraction(seed) / 4},
                                   {fraction(seed) / 4, 0.5F + fraction(seed) / 2},
                                   {0},
                                   {fraction(seed) - 1, fraction(seed) - 1, 0, 1}};
    memcpy(object.transform, transform, sizeof transform);
    for (size_t i = 0; i < 4; i++) object.picks[i] = random_next(seed);
    return object;
}

static void make_choice(pawl_device gpu, struct scene *s, uint32_t i) {
    uint64_t seed = 100 + i;
    struct vertex vertices[VERTICES];
    uint16_t short_indices[INDICES];
    uint32_t long_indices[INDICES];
    for (struct vertex *v = vertices; v != vertices + VERTICES; v++) {
        *v = (struct vertex){.position = {fraction(&seed), fraction(&seed)}};
        for (size_t c = 0; c < 4; c++) v->shade[c] = 0.5F + fraction(&seed) / 2;
    }
    for (size_t n = 0; n < INDICES; n++) long_indices[n] = short_indices[n] = (uint16_t)(5 + random_below(&seed, 25));
    const struct busy_vert_object object = random_object(&seed);
    s->vertices[i] = make_buffer(gpu, PAWL_BUFFER_VERTEX, vertices, sizeof vertices);
    s->tags[i] = make_buffer(gpu, PAWL_BUFFER_VERTEX, random_bytes(seed, 64), 64);
    s->indices[PAWL_INDEX_16][i] = make_buffer(gpu, PAWL_BUFFER_INDEX, short_indices, sizeof short_indices);
    s->indices[PAWL_INDEX_32][i] = make_buffer(gpu, PAWL_BUFFER_INDEX, long_indices, sizeof long_indices);
    s->objects[i] = make_buffer(gpu, PAWL_BUFFER_UNIFORM, &object, sizeof object);
    float stored[4 * (2 + CHOICES)];
    for (size_t n = 0; n < LENGTH(stored); n++) stored[n] = fraction(&seed);
    s->stores[i] = make_buffer(gpu, PAWL_BUFFER_STORAGE, stored, (2 + i) * sizeof(float[4]));
    s->textures[i] = make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, 4, 4, random_bytes(seed, 64));
    s->samplers[i] = pawl_sampler_create(
        gpu,
        &(pawl_sampler_desc){.min = PAWL_FILTER_NEAREST, .mag = PAWL_FILTER_NEAREST, .wrap_u = i % 3, .wrap_v = i / 2});
}

static struct scene make_scene(pawl_device gpu) {
    const pawl_pipeline_desc state = {
        .attributes = {{PAWL_VERTEX_FLOAT2, 0, 0}, {PAWL_VERTEX_FLOAT4, 0, 8}, {PAWL_VERTEX_UINT, 2, 4}},
        .buffers[2] = {.stride = 8, .per_instance = true},
        .colors[0] = {.format = PAWL_FORMAT_RGBA8_UNORM, .blend = PAWL_BLEND_ALPHA}};
    struct scene s = {.pipeline = make_pipeline(gpu, &busy_vert, &busy_frag, &state)};
    for (uint32_t i = 0; i < CHOICES; i++) make_choice(gpu, &s, i);
    return s;
}

static void bind_some(pawl_pass pass, const struct scene *s, uint32_t what, pawl_index_type type, uint64_t *seed) {
    uint32_t picks[8];
    for (size_t i = 0; i < LENGTH(picks); i++) picks[i] = random_below(seed, CHOICES);
    const struct busy_vert_object object = random_object(seed);
    const uint32_t salt = random_next(seed);
    const float tint[4] = {(float)picks[0] / 8, 0, (float)picks[1] / 8, 1};
    if ((what & VARY_OBJECT) && picks[0]) pawl_set_uniforms(pass, 0, &object, sizeof object);
    if ((what & VARY_OBJECT) && !picks[0]) pawl_bind_buffer(pass, 0, s->objects[picks[1]], 0, PAWL_WHOLE);
    if (what & VARY_PUSH) pawl_set_uniforms(pass, PAWL_SLOT_PUSH, &salt, sizeof salt);
    if (what & VARY_VERTICES) {
        pawl_bind_vertices(pass, 0, s->vertices[picks[2]], salt % 3 * sizeof(struct vertex));
        pawl_bind_vertices(pass, 2, s->tags[picks[3]], salt % 2 * 4);
    }
    if (what & VARY_INDICES) pawl_bind_indices(pass, s->indices[type][picks[4]], salt % 3 * 4, type);
    if (what & VARY_TEXTURES) {
        pawl_bind_texture(pass, 2, s->textures[picks[5]], s->samplers[picks[6]]);
        pawl_bind_texture(pass, 3, s->textures[picks[7]], (pawl_sampler){0});
    }
    if (what & VARY_SHARED) pawl_set_uniforms(pass, 1, tint, sizeof tint);
    if (what & VARY_SAMPLER) pawl_bind_sampler(pass, 4, s->samplers[picks[2]]);
    if (what & VARY_MATERIAL) pawl_set_uniforms(pass, 5, object.transform, sizeof(float[3][4]));
    if (what & VARY_STORAGE) {
        pawl_bind_buffer(pass, 6, s->stores[picks[3]], 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, 7, s->stores[picks[4]], 0, PAWL_WHOLE);
    }
}

static void record_draws(pawl_pass pass, const struct scene *s, uint32_t what, uint64_t seed) {
    pawl_index_type type = (pawl_index_type)(seed % 2);
    for (uint32_t i = 0; i < DRAWS; i++) {
        uint32_t changes = what & ~(uint32_t)VARY_SELDOM;
        if (what & VARY_SELDOM) changes &= random_next(&seed) | (random_below(&seed, 8) ? 0 : VARY_INDICES);
        if (i == 0 || ((what & VARY_SELDOM) && i % 50 == 0)) {
            pawl_bind_pipeline(pass, s->pipeline);
            type = (pawl_index_type)!type;
            changes = UINT32_MAX;
        }
        if ((what & VARY_SELDOM) && i % 17 == 0)
            pawl_set_viewport(pass, (pawl_viewport){.x = (float)(i % 4), .width = SIDE - 4, .height = SIDE});
        if ((changes & VARY_INDICES) && (what & VARY_WIDTHS)) type = (pawl_index_type)random_below(&seed, 2);
        bind_some(pass, s, changes, type, &seed);
        const uint32_t count = 3 * (1 + random_below(&seed, 4)), instances = 1 + random_below(&seed, 3);
        const uint32_t first = random_below(&seed, 10), first_instance = random_below(&seed, 4);
        const int32_t base_vertex = (int32_t)random_below(&seed, 11) - 5;
        const bool indexed = !!(what & INDEXED) != ((what & VARY_SELDOM) && i % 37 == 36);
        if (indexed) pawl_draw_indexed(pass, count, instances, first, base_vertex, first_instance);
        else pawl_draw(pass, count, instances, first, first_instance);
    }
}

static pawl_stats render(pawl_device gpu, const struct scene *s, uint32_t what, void *pixels) {
    pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = begin_drawing(frame, target);
    if (what & BUNDLED) {
        pawl_pass bundle = pawl_bundle_begin(gpu, &(pawl_bundle_desc){.layout.colors[0] = PAWL_FORMAT_RGBA8_UNORM});
        record_draws(bundle, s, what, what);
        pawl_draw_bundle(pass, pawl_bundle_end(bundle));
    } else {
        record_draws(pass, s, what, what);
    }
    pawl_pass_end(pass);
    const pawl_stats stats = finish_counted(gpu, frame);
    read_texture(target, pixels, (size_t)SIDE * SIDE * 4);
    return stats;
}

static void compare(uint32_t what, uint64_t most_calls) {
    static uint32_t plain[SIDE * SIDE], merged[SIDE * SIDE];
    pawl_device off = device_in(PAWL_FAST_PATHS_OFF), forced = device_in(PAWL_FAST_PATHS_FORCED);
    const struct scene scenes[] = {make_scene(off), make_scene(forced)};
    assert_int_equal(render(off, &scenes[0], what, plain).draw_calls, DRAWS);
    const pawl_stats stats = render(forced, &scenes[1], what, merged);
    assert_int_equal(stats.merged_draws, DRAWS);
    assert_int_in_range(stats.draw_calls, 1, most_calls);
    size_t covered = 0;
    for (size_t i = 0; i < LENGTH(plain); i++) covered += plain[i] != 0;
    assert_true(covered > 20);
    assert_memory_equal(plain, merged, sizeof plain);
}

enum {
    VARY_ALL = VARY_OBJECT | VARY_PUSH | VARY_VERTICES | VARY_INDICES | VARY_TEXTURES | VARY_SHARED | VARY_MATERIAL |
               VARY_SAMPLER | VARY_STORAGE
};

PLAIN_TEST(draws_that_differ_in_arguments_merge) {
    compare(0, 1);
    compare(INDEXED, 1);
}

PLAIN_TEST(draws_that_differ_in_blocks_merge) { compare(VARY_OBJECT | VARY_PUSH, 1); }
PLAIN_TEST(draws_that_differ_in_meshes_merge) { compare(VARY_OBJECT | VARY_VERTICES | VARY_INDICES | INDEXED, 1); }
PLAIN_TEST(draws_that_differ_in_textures_merge) { compare(VARY_OBJECT | VARY_TEXTURES, 1); }
PLAIN_TEST(draws_that_differ_in_a_block_of_both_stages_merge) { compare(VARY_SHARED, 1); }
PLAIN_TEST(draws_that_differ_in_fragment_blocks_merge) { compare(VARY_OBJECT | VARY_MATERIAL, 1); }
PLAIN_TEST(draws_that_differ_in_samplers_merge) { compare(VARY_OBJECT | VARY_SAMPLER, 1); }
PLAIN_TEST(draws_that_differ_in_storage_buffers_merge) { compare(VARY_OBJECT | VARY_STORAGE, 1); }
PLAIN_TEST(draws_that_differ_in_index_widths_merge) { compare(VARY_INDICES | VARY_WIDTHS | INDEXED, 1); }
PLAIN_TEST(draws_in_a_bundle_merge) { compare(VARY_ALL | INDEXED | BUNDLED, 1); }

PLAIN_TEST(runs_that_start_and_stop_keep_their_order) {
    compare(VARY_ALL | VARY_SELDOM, DRAWS / 2);
    compare(VARY_ALL | VARY_SELDOM | INDEXED, DRAWS / 2);
    compare(VARY_ALL | VARY_WIDTHS | VARY_SELDOM | INDEXED, DRAWS / 2);
}

PLAIN_TEST(a_pass_that_threads_share_makes_the_same_picture) {
    static uint32_t whole[SIDE * SIDE], cut[SIDE * SIDE];
    const pawl_device off = device_in(PAWL_FAST_PATHS_OFF);
    gpu = pawl_device_create(&(pawl_device_desc){.fast_paths = PAWL_FAST_PATHS_FORCED, .replay_threads = 4});
    const struct scene scenes[] = {make_scene(off), make_scene(gpu)};
    const uint32_t cases[] = {0, VARY_ALL | INDEXED, VARY_ALL | INDEXED | BUNDLED, VARY_ALL | VARY_SELDOM | INDEXED};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        render(off, &scenes[0], cases[i], whole);
        /* No run of merged draws spans two pieces, and each thread gets at least one. */
        assert_int_in_range(render(gpu, &scenes[1], cases[i], cut).draw_calls, 4, DRAWS / 2);
        assert_memory_equal(whole, cut, sizeof whole);
    }
    pawl_device_destroy(gpu);
}

/* Draw i shows the first word of the buffer, in column i % 16. The first few each have a stencil reference. */
static uint64_t draw_columns(pawl_device gpu, pawl_pipeline pipeline, uint32_t draws, uint32_t vertices,
                             uint32_t apart) {
    uint32_t *words = scratch(vertices * sizeof *words);
    for (uint32_t i = 0; i < vertices; i++) words[i] = 7;
    pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_VERTEX, words, vertices * sizeof *words);
    pawl_texture target = words_target(gpu);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, pipeline);
    pawl_bind_vertices(pass, 0, buffer, 0);
    for (uint32_t i = 0; i < draws; i++) {
        const uint32_t column = i % 16;
        if (i < apart) pawl_set_stencil_reference(pass, (uint8_t)(1 + i % 2));
        pawl_set_uniforms(pass, 0, &column, sizeof column);
        pawl_draw(pass, vertices, 1, 0, 0);
    }
    pawl_pass_end(pass);
    const uint64_t calls = finish_counted(gpu, frame).draw_calls;
    assert_texture_is(target, 7);
    return calls;
}

PLAIN_TEST(a_shader_that_reads_its_draw_number_stays_plain) {
    gpu = device_in(PAWL_FAST_PATHS_FORCED);
    assert_int_equal(draw_columns(gpu, words_pipeline(gpu, &draw_id_vert), 16, 1, 0), 16);
}

PLAIN_TEST(a_run_outgrows_its_memory) {
    gpu = device_in(PAWL_FAST_PATHS_FORCED);
    assert_int_in_range(draw_columns(gpu, words_pipeline(gpu, &word_vert), 12000, 1, 0), 2, 20);
}

PLAIN_TEST(by_default_only_light_runs_merge_and_nothing_waits_for_the_compiler) {
    gpu = device_in(PAWL_FAST_PATHS_AUTO);
    pawl_pipeline pipeline = words_pipeline(gpu, &word_vert);
    uint64_t calls = 16;
    for (int frames = 0; calls != 1 && frames < 100000; frames++) calls = draw_columns(gpu, pipeline, 16, 1, 0);
    assert_int_equal(calls, 1);
    assert_int_equal(draw_columns(gpu, pipeline, 16, 1, 16), 16);
    /* Searches that fail come further apart, but miss no more draws than came before, and no more than 128. */
    assert_int_in_range(draw_columns(gpu, pipeline, 100, 1, 20), 20, 40);
    assert_int_in_range(draw_columns(gpu, pipeline, 800, 1, 520), 520, 520 + 128);
    assert_int_equal(draw_columns(gpu, pipeline, 16, 17000, 0), 16);
}

/* The buffers on either side of each mesh hold other words. */
TEST_IN_EACH_MODE(indices_past_the_vertices_reach_no_other_buffer) {
    need_software(gpu);
    const uint32_t own[] = {7, 7, 7},
                   indices[] = {0,    2,       3,       4,          63,         64,         65,         128,
                                4096, 1 << 20, 1 << 30, 0x7fffffff, 0x80000000, 0xffffffc0, 0xfffffffe, 0xffffffff};
    pawl_buffer meshes[2], index_buffer = make_buffer(gpu, PAWL_BUFFER_INDEX, indices, sizeof indices);
    for (size_t i = 0; i < 5; i++) {
        if (i % 2) meshes[i / 2] = make_buffer(gpu, PAWL_BUFFER_VERTEX, own, sizeof own);
        else make_buffer(gpu, PAWL_BUFFER_VERTEX, memset(scratch(256), 0xee, 256), 256);
    }
    pawl_texture target = words_target(gpu);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, words_pipeline(gpu, &word_vert));
    pawl_bind_indices(pass, index_buffer, 0, PAWL_INDEX_32);
    for (uint32_t column = 0; column < 16; column++) {
        pawl_bind_vertices(pass, 0, meshes[column % 2], 0);
        pawl_set_uniforms(pass, 0, &column, sizeof column);
        pawl_draw_indexed(pass, 1, 1, column, 0, 0);
    }
    pawl_pass_end(pass);
    finish(frame);
    uint32_t shown[16];
    read_texture(target, shown, sizeof shown);
    for (size_t i = 0; i < 16; i++) assert_true(shown[i] == 7 || (i >= 2 && shown[i] == 0));
}
