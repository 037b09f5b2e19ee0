/* Tables. */
#include "common.h"

#include "cover.vert.h"
#include "table.comp.h"
#include "table.frag.h"
#include "table_buffers.h"
#include "table_separate.h"
#ifndef __EMSCRIPTEN__
#include "heap_comp.h"
#endif

enum { LOOKS = 4 }; /* of one dispatch */
#define WORDS(...) ((const uint32_t[LOOKS]){__VA_ARGS__})
#define new_table(...) pawl_table_create(gpu, &(pawl_table_desc){__VA_ARGS__})

/* The buffer will have the entries at those indices. */
static pawl_buffer look(pawl_pass pass, pawl_pipeline reader, pawl_table table, const uint32_t *indices) {
    const pawl_buffer words =
        make_buffer(pawl_pass_describe(pass).device, PAWL_BUFFER_STORAGE, indices, sizeof(uint32_t[LOOKS]));
    look_up_entries(pass, reader, table, words);
    return words;
}

static void assert_entries(pawl_device gpu, pawl_pipeline reader, pawl_table table, const uint32_t *indices,
                           const uint32_t *expected) {
    pawl_buffer words = {0};
    IN_COMPUTE(words = look(pass, reader, table, indices));
    assert_buffer(words, expected, sizeof(uint32_t[LOOKS]));
}

TEST(a_large_table_keeps_its_members_and_reads_zeros_elsewhere) {
    enum { LAST = PAWL_MAX_TABLE_ENTRIES - 1 };
    need_features(gpu, PAWL_FEATURE_TABLES);
    const pawl_pipeline reader = make_compute(gpu, &table_comp);
    const pawl_table table = new_table(.count = LAST + 1);
    const pawl_texture red = make_solid(gpu, 1, 1, RED), large = make_solid(gpu, 512, 512, GREEN);
    assert_ok(pawl_table_set_texture(table, 0, red, NO_SAMPLER));
    assert_ok(pawl_table_set_texture(table, LAST, large, NO_SAMPLER));
    assert_ok(pawl_table_set_texture(table, 7, make_texture(gpu, RGBA8, 4, 4, NULL), NO_SAMPLER));
    pawl_texture_destroy(red);
    pawl_texture_destroy(large);
    assert_entries(gpu, reader, table, WORDS(0, LAST, 7, 8), WORDS(RED, GREEN, 0, 0));
    assert_entries(gpu, reader, table, WORDS(LAST + 1, UINT32_MAX, 1u << 31, 0), WORDS(0, 0, 0, RED));

    const uint64_t held = pawl_device_stats(gpu).texture_bytes;
    assert_ok(pawl_table_clear(table, LAST));
    assert_entries(gpu, reader, table, WORDS(0, LAST), WORDS(RED, 0, RED, RED));
    assert_int_equal(held - pawl_device_stats(gpu).texture_bytes, 512 * 512 * 4);
}

TEST(tables_hold_ranges_of_buffers) {
    need_features(gpu, PAWL_FEATURE_TABLES);
    const pawl_pipeline reader = make_compute(gpu, &table_buffers);
    const pawl_table table = new_table(.type = PAWL_TABLE_BUFFERS, .count = 3);
    const uint32_t words[65] = {11, [64] = 22};
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, words, sizeof words);
    assert_ok(pawl_table_set_buffer(table, 0, buffer, 0, 4));
    assert_ok(pawl_table_set_buffer(table, 2, buffer, 256, PAWL_WHOLE));
    assert_entries(gpu, reader, table, WORDS(0, 1, 2, 3), WORDS(11, 0, 22, 0));
    IN_COMPUTE(run_on(pass, make_stepper(gpu), buffer, 1));
    assert_entries(gpu, reader, table, WORDS(0, 1, 2, 3), WORDS(34, 0, 22, 0));
}

#ifndef __EMSCRIPTEN__
TEST(descriptor_heaps_are_tables) {
    need_features(gpu, PAWL_FEATURE_TABLES);
    const pawl_pipeline reader = make_compute(gpu, &heap_comp);
    const pawl_table textures = new_table(.type = PAWL_TABLE_SEPARATE_TEXTURES, .count = 2);
    const pawl_table samplers = new_table(.type = PAWL_TABLE_SAMPLERS, .count = 2);
    const pawl_table buffers = new_table(.type = PAWL_TABLE_BUFFERS, .count = 3);
    for (uint32_t i = 0; i < 2; i++)
        pawl_table_set_texture(textures, i, make_texture(gpu, RGBA8, 2, 1, WORDS(GREEN, BLUE)), NO_SAMPLER);
    pawl_table_set_sampler(samplers, 1, new_sampler(.wrap_u = PAWL_WRAP_REPEAT));
    pawl_table_set_buffer(buffers, 2, make_word(gpu, 7), 0, PAWL_WHOLE);
    const pawl_buffer words = make_buffer(gpu, PAWL_BUFFER_STORAGE, WORDS(0, 1, 2, 9), 16);
    IN_COMPUTE(pawl_bind_pipeline(pass, reader), pawl_bind_buffer(pass, 0, words, 0, PAWL_WHOLE),
               pawl_bind_table(pass, PAWL_SLOT(254, 0), textures), pawl_bind_table(pass, PAWL_SLOT(254, 1), samplers),
               pawl_bind_table(pass, PAWL_SLOT(254, 2), buffers), pawl_dispatch(pass, 1, 1, 1));
    assert_buffer(words, WORDS(BLUE, GREEN, 7, 0), 16);
}
#endif

TEST(tables_of_textures_and_of_samplers_combine) {
    need_features(gpu, PAWL_FEATURE_TABLES);
    const pawl_pipeline reader = make_compute(gpu, &table_separate);
    const pawl_table textures = new_table(.type = PAWL_TABLE_SEPARATE_TEXTURES, .count = 2);
    const pawl_table samplers = new_table(.type = PAWL_TABLE_SAMPLERS, .count = 2);
    pawl_table_set_texture(textures, 1, make_texture(gpu, RGBA8, 2, 1, WORDS(RED, BLUE)), NO_SAMPLER);
    pawl_table_set_sampler(samplers, 1, new_sampler(.wrap_u = PAWL_WRAP_REPEAT));
    const pawl_buffer words = make_buffer(gpu, PAWL_BUFFER_STORAGE, WORDS(0, 1, 2, 1), 16);
    IN_COMPUTE(pawl_bind_pipeline(pass, reader), pawl_bind_buffer(pass, 0, words, 0, PAWL_WHOLE),
               pawl_bind_table(pass, 1, textures), pawl_bind_table(pass, 2, samplers), pawl_dispatch(pass, 1, 1, 1));
    assert_buffer(words, WORDS(BLUE, RED, BLUE, RED), 16);
}

static pawl_status show_table(pawl_pass pass, pawl_pipeline shower, pawl_table table) {
    pawl_bind_pipeline(pass, shower);
    pawl_bind_table(pass, 1, table);
    for (int i = 0; i < 100; i++) pawl_draw(pass, 3, 1, 0, 0);
    return pawl_draw(pass, 3, 1, 0, 0);
}

TEST(a_bundle_sees_the_entries_of_each_submit) {
    need_features(gpu, PAWL_FEATURE_TABLES);
    const pawl_table table = new_table(.count = 2);
    const pawl_texture target = make_target(gpu, RGBA8, LOOKS, 1);
    const pawl_pass recording = begin_bundle(.layout.colors[0] = RGBA8);
    show_table(recording, make_pipeline(gpu, &cover_vert, &table_frag, NULL), table);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    pawl_table_set_texture(table, 0, make_solid(gpu, 1, 1, RED), NO_SAMPLER);
    IN_RENDER(target, pawl_draw_bundle(pass, bundle));
    assert_region(pawl_whole(target, 0), WORDS(RED), 16);
    IN_RENDER(target, pawl_draw_bundle(pass, bundle),
              pawl_table_set_texture(table, 1, make_solid(gpu, 1, 1, BLUE), NO_SAMPLER), pawl_table_destroy(table));
    assert_region(pawl_whole(target, 0), WORDS(RED, BLUE), 16);
}

TEST(an_unchanged_table_takes_no_barrier) {
    need_features(gpu, PAWL_FEATURE_TABLES);
    const pawl_pipeline shower = make_pipeline(gpu, &cover_vert, &table_frag, NULL);
    const pawl_table table = new_table(.count = 64);
    const pawl_texture target = make_target(gpu, RGBA8, LOOKS, 1);
    for (uint32_t i = 0; i < 64; i++) pawl_table_set_texture(table, i, make_solid(gpu, 1, 1, RED), NO_SAMPLER);
    IN_RENDER(target, show_table(pass, shower, table));
    settle(gpu);
    const uint64_t before = pawl_device_stats(gpu).barriers;
    IN_RENDER(target, show_table(pass, shower, table));
    assert_int_equal(pawl_device_stats(gpu).barriers, before);
}

TEST(a_pass_may_not_write_a_member_of_a_table_that_it_binds) {
    need_features(gpu, PAWL_FEATURE_TABLES);
    const pawl_pipeline shower = make_pipeline(gpu, &cover_vert, &table_frag, NULL);
    const pawl_table table = new_table(.count = 1);
    const pawl_texture chain = new_texture(.format = RGBA8, .width = 2, .height = 2, .levels = 2,
                                           .usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET);
    const pawl_texture top = new_view(chain, .levels = 1), bottom = new_view(chain, .level = 1);
    IN_RENDER(top, paint(pass, make_painter(gpu, NULL), GREEN));
    pawl_table_set_texture(table, 0, top, NO_SAMPLER);
    IN_RENDER(bottom, show_table(pass, shower, table));
    assert_texture_is(bottom, GREEN);

    pawl_table_set_texture(table, 0, chain, NO_SAMPLER);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, bottom);
    show_table(pass, shower, table);
    pawl_pass_end(pass);
    assert_refused(pawl_frame_submit(frame, NULL), "table.conflict");
    assert_texture_is(bottom, GREEN);
}

TEST(tables_are_checked) {
    if (!has_features(gpu, PAWL_FEATURE_TABLES)) {
        assert_none(new_table(.count = 1), "device.feature");
        assert_none(pawl_shader_create(gpu, &table_comp), "device.feature");
        return;
    }
    assert_none(new_table(.count = 0), "argument.range");
    assert_none(new_table(.count = PAWL_MAX_TABLE_ENTRIES + 1), "limit.passed");
    const pawl_table table = new_table(.count = 1), cubes = new_table(.count = 1, .kind = PAWL_TEXTURE_CUBE);
    const pawl_table buffers = new_table(.type = PAWL_TABLE_BUFFERS, .count = 1);
    const pawl_texture red = make_solid(gpu, 1, 1, RED);
    const pawl_buffer word = make_word(gpu, 0);
    assert_refused(pawl_table_set_texture(table, 1, red, NO_SAMPLER), "argument.range");
    assert_refused(pawl_table_set_texture(cubes, 0, red, NO_SAMPLER), "table.fit");
    assert_refused(pawl_table_set_texture(buffers, 0, red, NO_SAMPLER), "table.fit");
    assert_refused(pawl_table_set_texture(table, 0, red, new_sampler(.compare = PAWL_COMPARE_LESS)), "table.fit");
    assert_refused(pawl_table_set_buffer(buffers, 0, word, 0, 8), "buffer.out-of-range");
    assert_refused(pawl_table_set_buffer(buffers, 0, word, 2, 2), "buffer.alignment");
    const pawl_pipeline reader = make_compute(gpu, &table_comp);
#define REFUSED(rule, ...) REFUSED_IN_COMPUTE(rule, pawl_bind_pipeline(pass, reader), __VA_ARGS__)
    REFUSED("table.fit", pawl_bind_table(pass, 1, cubes));
    REFUSED("table.fit", pawl_bind_table(pass, 1, buffers));
    REFUSED("bind.unknown-slot", pawl_bind_table(pass, 0, table));
    REFUSED("bind.unknown-slot", pawl_bind_texture(pass, 1, red, NO_SAMPLER));
    REFUSED("draw.missing-binding", pawl_bind_buffer(pass, 0, word, 0, 4), pawl_dispatch(pass, 1, 1, 1));
    pawl_table_destroy(table);
    assert_refused(pawl_table_clear(table, 0), "handle.ended");
}

/* ---- Random programs, against a model ---- */

enum { TEXTURES = 4, FRAMES = 40, PASSES = 4, NONE = TEXTURES };

struct model {
    uint64_t seed;
    pawl_table table;
    pawl_pipeline reader, painter;
    pawl_texture textures[TEXTURES];
    uint32_t colors[TEXTURES + 1];
    uint32_t entries[LOOKS]; /* a texture, or NONE */
    size_t look_count;
    pawl_buffer looks[FRAMES * PASSES];
    uint32_t expected[FRAMES * PASSES][LOOKS];
};

static void change_entries(pawl_device gpu, struct model *m) {
    const uint32_t index = random_below(&m->seed, LOOKS), which = random_below(&m->seed, TEXTURES + 1);
    m->entries[index] = which;
    if (which == NONE) {
        assert_ok(pawl_table_clear(m->table, index));
        return;
    }
    if (random_below(&m->seed, 3) == 0) {
        pawl_texture_destroy(m->textures[which]);
        m->textures[which] = make_target(gpu, RGBA8, 2, 2);
        m->colors[which] = 0;
    }
    for (uint32_t i = 0; i < LOOKS; i++)
        if (m->entries[i] == which) assert_ok(pawl_table_set_texture(m->table, i, m->textures[which], NO_SAMPLER));
}

static void record_pass(pawl_frame frame, struct model *m) {
    const uint32_t which = random_below(&m->seed, TEXTURES), other = (which + 1) % TEXTURES;
    const pawl_texture texture = m->textures[which];
    pawl_pass pass = {0};
    switch (random_below(&m->seed, 6)) {
    case 0: paint(pass = begin_drawing(frame, texture), m->painter, m->colors[which] = random_next(&m->seed)); break;
    case 1:
        pass = pawl_copy_begin(frame, NULL);
        pawl_copy_texture(pass, pawl_whole(texture, 0), pawl_whole(m->textures[other], 0));
        m->colors[which] = m->colors[other];
        break;
    case 2:
        pass = begin_render(frame, .colors[0] = {.texture = texture, .store = PAWL_STORE_DISCARD});
        paint(pass, m->painter, RED);
        m->colors[which] = 0;
        break;
    default:
        for (size_t i = 0; i < LOOKS; i++) m->expected[m->look_count][i] = m->colors[m->entries[i]];
        m->looks[m->look_count++] =
            look(pass = pawl_compute_begin(frame, NULL), m->reader, m->table, WORDS(0, 1, 2, 3));
    }
    pawl_pass_end(pass);
}

TEST(each_frame_in_flight_sees_its_own_entries_and_what_was_written_before) {
    need_features(gpu, PAWL_FEATURE_TABLES);
    struct model *m = scratch(sizeof *m);
    m->seed = 1;
    m->table = new_table(.count = LOOKS);
    m->reader = make_compute(gpu, &table_comp);
    m->painter = make_painter(gpu, NULL);
    for (size_t i = 0; i < TEXTURES; i++) m->textures[i] = make_target(gpu, RGBA8, 2, 2);
    for (size_t i = 0; i < LOOKS; i++) m->entries[i] = NONE;
    for (int i = 0; i < FRAMES; i++) {
        for (uint32_t changes = random_below(&m->seed, 3); changes; changes--) change_entries(gpu, m);
        const pawl_frame frame = pawl_frame_begin(gpu);
        for (int j = 0; j < PASSES; j++) record_pass(frame, m);
        assert_submits(frame);
    }
    for (size_t i = 0; i < m->look_count; i++) assert_buffer(m->looks[i], m->expected[i], sizeof m->expected[i]);
}
