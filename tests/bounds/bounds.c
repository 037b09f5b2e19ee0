/* Shaders, indices and indirect arguments that are out of range reach no other resource, and do not lose the device. In
 * each test a resource's own words are 1, and those of all around it are something else. */
#include "api/common.h"

#include "block.vert.h"
#include "blocks.comp.h"
#include "fetch.vert.h"
#include "mesh.frag.h"
#include "texels.comp.h"

enum { SECRET = 0xee, SECRET_SIZE = 1024 };
static const uint32_t ones[20] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

static const void *secrets(void) { return memset(scratch(SECRET_SIZE), SECRET, SECRET_SIZE); }

/* Leaves secrets in the staging that the next frame will get. */
static void dirty_staging(pawl_device gpu) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, NULL) {
        for (int i = 0; i < 16; i++) pawl_set_uniforms(pass, 9, secrets(), SECRET_SIZE);
    }
    finish(frame);
}

TEST(wild_indices_stay_in_their_blocks) {
    need_software(gpu);
    dirty_staging(gpu);
    const pawl_buffer before = make_buffer(gpu, PAWL_BUFFER_STORAGE, secrets(), SECRET_SIZE);
    const pawl_buffer own = make_buffer(gpu, PAWL_BUFFER_STORAGE, ones, 20);
    const pawl_buffer after = make_buffer(gpu, PAWL_BUFFER_STORAGE, secrets(), SECRET_SIZE);
    const pawl_buffer seen[] = {make_word(gpu, 0), make_word(gpu, 0)};
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, make_compute(gpu, &blocks_comp));
    pawl_bind_buffer(pass, 1, own, 0, PAWL_WHOLE);
    /* Uniforms that replace others take another path. */
    for (size_t i = 0; i < LENGTH(seen); i++) {
        pawl_set_uniforms(pass, 0, ones, 68);
        pawl_set_uniforms(pass, PAWL_SLOT_PUSH, ones, 12);
        pawl_bind_buffer(pass, 2, seen[i], 0, PAWL_WHOLE);
        pawl_dispatch(pass, 1, 1, 1);
    }
    pawl_pass_end(pass);
    finish(frame);
    for (size_t i = 0; i < LENGTH(seen); i++) assert_int_equal(read_word(seen[i], 0), 1);
    assert_buffer(before, secrets(), SECRET_SIZE);
    assert_buffer(after, secrets(), SECRET_SIZE);
}

/* Where the draws are merged, or find their blocks by instance, the secrets are in the same binding. */
TEST(wild_indices_stay_in_the_blocks_of_many_draws) {
    need_software(gpu);
    const pawl_pipeline_desc state = {.colors[0] = {RGBA8, PAWL_BLEND_ADD}, .topology = PAWL_POINTS};
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, make_pipeline(gpu, &block_vert, &mesh_frag, &state));
    for (int32_t i = 0; i < 600; i++) {
        struct block_vert_block block = {.index = i % 200 - 100};
        memcpy(block.rows, ones, sizeof block.rows);
        pawl_set_uniforms(pass, 9, secrets(), SECRET_SIZE);
        pawl_set_uniforms(pass, 0, &block, sizeof block);
        pawl_draw(pass, 1, 1, 0, 0);
    }
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_int_equal(read_pixel(target, 0, 0), 0xff);
}

TEST(wild_coordinates_and_levels_stay_in_their_views) {
    need_software(gpu);
    uint32_t texels[16 + 4 + 1];
    for (size_t i = 0; i < LENGTH(texels); i++) texels[i] = i >= 16 && i < 20 ? RED : GREEN;
    const pawl_texture levels =
        new_texture(.width = 4, .height = 4, .levels = 3, .data = texels, .data_size = sizeof texels);
    const pawl_texture layers = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .format = PAWL_FORMAT_R32_UINT, .width = 1,
                                            .height = 1, .depth = 3, .usage = PAWL_TEXTURE_STORAGE);
    const pawl_buffer seen = make_word(gpu, 0);
    IN_COMPUTE(pawl_bind_pipeline(pass, make_compute(gpu, &texels_comp)),
               pawl_bind_texture(pass, 0, new_view(levels, .level = 1, .levels = 1), NO_SAMPLER),
               pawl_bind_texture(pass, 1, new_view(layers, .layer = 1), NO_SAMPLER),
               pawl_bind_buffer(pass, 2, seen, 0, PAWL_WHOLE), pawl_dispatch(pass, 1, 1, 1));
    assert_int_equal(read_word(seen, 0), 1);
    assert_region(pawl_whole(layers, 0), ((uint32_t[]){0, 1, 0}), 12);
}

/* ---- Vertices ---- */

enum { WILD = 600, OWN = 5 };

struct fetching {
    pawl_pipeline pipeline;
    uint32_t indices[WILD];
    pawl_buffer index_buffer, arguments, own;
};

enum way { STAGED_INDICES, BOUND_INDICES, BASE_VERTEX, NEGATIVE_BASE, INDIRECT, INDEXED_INDIRECT, WAY_COUNT };

static void draw_wildly(pawl_pass pass, const struct fetching *f, enum way way) {
    if (way == STAGED_INDICES) pawl_set_indices(pass, f->indices, sizeof f->indices, PAWL_INDEX_32);
    else if (way == BOUND_INDICES) pawl_bind_indices(pass, f->index_buffer, 0, PAWL_INDEX_32);
    else pawl_set_indices(pass, f->indices, sizeof *f->indices * OWN, PAWL_INDEX_32);
    if (way == INDIRECT) pawl_draw_indirect(pass, f->arguments, 0, 1);
    else if (way == INDEXED_INDIRECT) pawl_draw_indexed_indirect(pass, f->arguments, 0, 1);
    else if (way < BASE_VERTEX) pawl_draw_indexed(pass, WILD, 1, 0, 0, 0);
    else pawl_draw_indexed(pass, OWN, 1, 0, way == BASE_VERTEX ? OWN - 1 : 1 - OWN, 0);
}

/* With a size of 0, the vertices come from a buffer. */
static void fetch_wildly(pawl_pass pass, const struct fetching *f, enum way way, size_t size) {
    uint32_t *vertices = scratch(size);
    memcpy(vertices, ones, size ? sizeof *ones * OWN : 0);
    pawl_bind_pipeline(pass, f->pipeline);
    pawl_set_vertices(pass, 0, secrets(), SECRET_SIZE);
    if (size) pawl_set_vertices(pass, 0, vertices, size);
    else pawl_bind_vertices(pass, 0, f->own, 0);
    pawl_set_uniforms(pass, 9, secrets(), SECRET_SIZE);
    draw_wildly(pass, f, way);
}

static struct fetching make_fetching(pawl_device gpu) {
    const pawl_pipeline_desc state = {.colors[0] = {RGBA8, PAWL_BLEND_ADD}, .topology = PAWL_POINTS};
    struct fetching f = {make_pipeline(gpu, &fetch_vert, &mesh_frag, &state)};
    for (uint32_t i = 0; i < WILD; i++) f.indices[i] = i < WILD - 30 ? i : (1u << i % 30) + 1000;
    make_buffer(gpu, PAWL_BUFFER_VERTEX, secrets(), SECRET_SIZE);
    f.own = make_buffer(gpu, PAWL_BUFFER_VERTEX, ones, sizeof *ones * OWN);
    make_buffer(gpu, PAWL_BUFFER_VERTEX, secrets(), SECRET_SIZE);
    f.index_buffer = make_buffer(gpu, PAWL_BUFFER_INDEX, f.indices, sizeof f.indices);
    f.arguments = make_buffer(gpu, PAWL_BUFFER_INDIRECT, &(pawl_draw_indexed_args){WILD, 1}, 20);
    return f;
}

/* WebGPU may drop a whole indirect draw that goes out of range. */
static void assert_only_own_words(pawl_texture target, enum way way) {
    assert_int_equal(read_pixel(target, 0, 0) & (way >= INDIRECT ? ~0xffu : ~0u), way >= INDIRECT ? 0 : 0xff);
}

TEST(wild_fetches_stay_in_their_vertices) {
    need_software(gpu);
    const struct fetching f = make_fetching(gpu);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const size_t sizes[] = {0, sizeof *ones * OWN, 70000};
    for (enum way way = 0; way < WAY_COUNT; way++) {
        for (size_t i = 0; i < LENGTH(sizes); i++) {
            dirty_staging(gpu);
            IN_RENDER(target, fetch_wildly(pass, &f, way, sizes[i]));
            assert_only_own_words(target, way);
        }
        const pawl_pass recording = begin_bundle(.layout.colors[0] = RGBA8);
        fetch_wildly(recording, &f, way, sizes[1]);
        IN_RENDER(target, pawl_draw_bundle(pass, pawl_bundle_end(recording)));
        assert_only_own_words(target, way);
    }
}

TEST(tame_draw_does_not_excuse_the_wild_one_after_it) {
    need_software(gpu);
    const struct fetching f = make_fetching(gpu);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    for (enum way way = 0; way <= BASE_VERTEX; way++) {
        dirty_staging(gpu);
        IN_RENDER(target, pawl_bind_pipeline(pass, f.pipeline), pawl_set_vertices(pass, 0, ones, sizeof *ones * OWN),
                  pawl_set_uniforms(pass, 9, secrets(), SECRET_SIZE),
                  pawl_set_indices(pass, f.indices, sizeof *f.indices * OWN, PAWL_INDEX_32),
                  pawl_draw_indexed(pass, OWN, 1, 0, 0, 0),
                  way == BASE_VERTEX ? (void)pawl_draw_indexed(pass, OWN, 1, 0, OWN - 1, 0)
                                     : draw_wildly(pass, &f, way));
        assert_only_own_words(target, way);
    }
}

/* The secrets start at the first word past the vertices' padding. */
static void index_one_stray(pawl_pass pass, pawl_pipeline pipeline, pawl_index_type type, uint32_t count, uint32_t at) {
    enum { VERTICES = 4 };
    const size_t size = type == PAWL_INDEX_16 ? 2 : 4;
    void *indices = scratch(count * size);
    if (type == PAWL_INDEX_16) ((uint16_t *)indices)[at] = VERTICES;
    else ((uint32_t *)indices)[at] = VERTICES;
    pawl_bind_pipeline(pass, pipeline);
    pawl_set_vertices(pass, 0, ones, sizeof *ones * VERTICES);
    pawl_set_vertices(pass, 1, secrets(), SECRET_SIZE);
    pawl_set_indices(pass, indices, count * size, type);
    pawl_draw_indexed(pass, count, 1, 0, 0, 0);
}

TEST(one_stray_index_is_found_wherever_it_lies) {
    need_software(gpu);
    const struct fetching f = make_fetching(gpu);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const uint32_t counts[] = {2, 7, 8, 9, 15, 16, 17, 32, 33, 100};
    for (pawl_index_type type = PAWL_INDEX_16; type <= PAWL_INDEX_32; type++) {
        for (size_t i = 0; i < 3 * LENGTH(counts); i++) {
            const uint32_t count = counts[i / 3], places[] = {0, count / 2, count - 1};
            IN_RENDER(target, index_one_stray(pass, f.pipeline, type, count, places[i % 3]));
            assert_only_own_words(target, STAGED_INDICES);
        }
    }
}

TEST(wild_indirect_arguments_leave_the_device_working) {
    need_software(gpu);
    const struct fetching f = make_fetching(gpu);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const uint32_t wild[] = {OWN, 1000, 1 << 30, INT32_MAX, UINT32_MAX - 1, UINT32_MAX};
    for (size_t i = 0; i < 3 * LENGTH(wild); i++) {
        uint32_t words[5] = {3, 2};
        words[2 + i % 3] = wild[i / 3];
        const pawl_buffer arguments = make_buffer(gpu, PAWL_BUFFER_INDIRECT, words, sizeof words);
        IN_RENDER(target, fetch_wildly(pass, &f, BASE_VERTEX, sizeof *ones * OWN),
                  pawl_draw_indirect(pass, arguments, 0, 1), pawl_draw_indexed_indirect(pass, arguments, 0, 1));
        assert_only_own_words(target, BASE_VERTEX);
    }
}

FRESH_TEST(vertices_that_staged_indices_stay_among_need_no_more_staging) {
    const struct fetching f = make_fetching(gpu);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    dirty_staging(gpu);
    const uint64_t before = pawl_device_stats(gpu).staging_bytes;
    IN_RENDER(target, pawl_bind_pipeline(pass, f.pipeline), pawl_set_vertices(pass, 0, ones, 24),
              pawl_set_indices(pass, (uint16_t[]){4, 0, 2}, 6, PAWL_INDEX_16), pawl_draw_indexed(pass, 3, 1, 0, 1, 0));
    assert_int_equal(pawl_device_stats(gpu).staging_bytes, before);
    assert_int_equal(read_pixel(target, 0, 0), 0xff);
}
