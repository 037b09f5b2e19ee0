#include "trials.h"

#include "scramble.comp.h"
#include "tile.frag.h"
#include "tile.vert.h"

enum { TILE = 4, ACROSS = SIDE / TILE, TILES = ACROSS * ACROSS, TILE_WORDS = TILE * TILE, BYTES = 4 * WORDS };

static uint32_t scramble(uint32_t word) { return word * 2654435761u; }
static uint32_t tile_of(uint32_t pixel) { return pixel / SIDE / TILE * ACROSS + pixel % SIDE / TILE; }

static pawl_buffer new_buffer(pawl_device gpu, pawl_buffer_usage usage, const void *data, size_t size) {
    return pawl_buffer_create(gpu, &(pawl_buffer_desc){.size = size, .usage = usage, .data = data});
}

static pawl_texture new_image(pawl_device gpu, pawl_format format, pawl_texture_usage usage) {
    return pawl_texture_create(gpu,
                               &(pawl_texture_desc){.format = format, .width = SIDE, .height = SIDE, .usage = usage});
}

/* ---- Draws ---- */

/* Each tile has its own red and green, one of the textures for its blue, and one of the meshes for its alpha. */
enum { TEXTURES = 13, MESHES = 5 };
static uint32_t blue_of(uint32_t tile) { return 10 + 20 * (tile % TEXTURES); }
static uint32_t alpha_of(uint32_t tile) { return 40 + 50 * (tile % MESHES); }
static float unorm(uint32_t byte) { return (float)(byte & 255) / 255; }

static uint32_t expect_tiles(uint32_t pixel) {
    const uint32_t tile = tile_of(pixel);
    return scramble(tile) >> 16 | blue_of(tile) << 16 | alpha_of(tile) << 24;
}

/* Overlapping tiles are larger, lie off the grid of pixels, are shaded, and have different depths. */
static tile_vert_tile place_tile(uint32_t tile, bool overlaps) {
    const uint32_t random = scramble(tile), column = tile % ACROSS, row = tile / ACROSS;
    const float step = 2.0f / (float)ACROSS, size = overlaps ? step * (1 + 3 * unorm(random >> 4)) : step;
    return (tile_vert_tile){
        .rectangle = {step * (float)column - 1, 1 - step * (float)row, size, -size},
        .tint = {unorm(random >> 16), unorm(random >> 24), unorm(random >> 8), overlaps ? 0.3f : 0}};
}

static pawl_ticket draw_tiles(pawl_device gpu, pawl_frame frame, bool overlaps) {
    pawl_texture textures[TEXTURES];
    for (uint32_t i = 0; i < TEXTURES; i++) {
        const uint32_t texels[] = {blue_of(i) << 16, blue_of(i + overlaps) << 16};
        textures[i] = pawl_texture_create(
            gpu, &(pawl_texture_desc){.width = 2, .height = 1, .data = texels, .data_size = sizeof texels});
    }
    pawl_buffer meshes[MESHES];
    for (uint32_t i = 0; i < MESHES; i++) {
        const float alpha = unorm(alpha_of(i)),
                    corners[][3] = {{0, 0, alpha}, {1, 0, alpha}, {0, 1, alpha}, {1, 1, alpha}};
        meshes[i] = new_buffer(gpu, PAWL_BUFFER_VERTEX, corners, sizeof corners);
    }
    static const uint16_t quad[] = {0, 1, 2, 2, 1, 3};
    const pawl_buffer indices = new_buffer(gpu, PAWL_BUFFER_INDEX, quad, sizeof quad);
    const pawl_sampler sampler = pawl_sampler_create(gpu, NULL);
    const pawl_pipeline_desc desc = {
        .vertex = pawl_shader_create(gpu, &tile_vert),
        .fragment = pawl_shader_create(gpu, &tile_frag),
        .colors = {{.format = PAWL_FORMAT_RGBA8_UNORM, .blend = overlaps ? PAWL_BLEND_ALPHA : PAWL_BLEND_NONE}},
        .depth = {.format = PAWL_FORMAT_D24_PLUS, .compare = PAWL_COMPARE_LESS_EQUAL, .write = true}};
    const pawl_pipeline pipeline = pawl_pipeline_create(gpu, &desc);
    const pawl_render_desc targets = {
        .colors = {{.texture = new_image(gpu, desc.colors[0].format, PAWL_TEXTURE_TARGET)}},
        .depth = {.texture = new_image(gpu, desc.depth.format, PAWL_TEXTURE_TARGET), .clear = 1}};

    PAWL_RENDER(pass, frame, &targets) {
        pawl_bind_pipeline(pass, pipeline);
        pawl_bind_indices(pass, indices, 0, PAWL_INDEX_16);
        for (uint32_t tile = 0; tile < TILES; tile++) {
            const tile_vert_tile uniforms = place_tile(tile, overlaps);
            pawl_set_uniforms(pass, TILE_VERT_SLOT_TILE, &uniforms, sizeof uniforms);
            pawl_bind_texture(pass, TILE_FRAG_SLOT_BLUE, textures[tile % TEXTURES], sampler);
            pawl_bind_vertices(pass, 0, meshes[tile % MESHES], 0);
            pawl_draw_indexed(pass, 6, 1, 0, 0, 0);
        }
    }
    return pawl_read_texture(frame, pawl_whole(targets.colors[0].texture, 0));
}

static pawl_ticket draw_apart(pawl_device gpu, pawl_frame frame) { return draw_tiles(gpu, frame, false); }
static pawl_ticket draw_overlapping(pawl_device gpu, pawl_frame frame) { return draw_tiles(gpu, frame, true); }

/* ---- Copies ---- */

/* Each write leaves a gap, where the fill must stay. */
enum { FILL = 0x01020304 };
static uint32_t words_in_write(uint32_t write) { return 1 + write % (TILE_WORDS - 1); }

static uint32_t expect_buffer(uint32_t word) {
    return word % TILE_WORDS < words_in_write(word / TILE_WORDS) ? scramble(word) : FILL;
}

static pawl_ticket copy_buffers(pawl_device gpu, pawl_frame frame) {
    const pawl_buffer written = new_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, BYTES);
    const pawl_buffer copy = new_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, BYTES);
    PAWL_COPY(pass, frame, "buffers") {
        pawl_fill_buffer(pass, written, 0, BYTES, FILL);
        for (uint32_t write = 0; write < TILES; write++) {
            uint32_t words[TILE_WORDS];
            for (uint32_t i = 0; i < TILE_WORDS; i++) words[i] = scramble(write * TILE_WORDS + i);
            pawl_write_buffer(pass, written, write * sizeof words, words, words_in_write(write) * sizeof *words);
        }
        pawl_copy_buffer(pass, copy, 0, written, 0, BYTES);
    }
    return pawl_read_buffer(frame, copy, 0, BYTES);
}

/* The last row and column of each tile are never written, so they are zero. */
static uint32_t expect_texture(uint32_t pixel) {
    return pixel % TILE < TILE - 1 && pixel / SIDE % TILE < TILE - 1 ? scramble(pixel) : 0;
}

static pawl_ticket copy_textures(pawl_device gpu, pawl_frame frame) {
    const pawl_texture written = new_image(gpu, PAWL_FORMAT_RGBA8_UNORM, PAWL_TEXTURE_SAMPLED);
    const pawl_texture copy = new_image(gpu, PAWL_FORMAT_RGBA8_UNORM, PAWL_TEXTURE_SAMPLED);
    PAWL_COPY(pass, frame, "textures") {
        for (uint32_t tile = 0; tile < TILES; tile++) {
            const pawl_region to = {.texture = written,
                                    .x = tile % ACROSS * TILE,
                                    .y = tile / ACROSS * TILE,
                                    .width = TILE - 1,
                                    .height = TILE - 1};
            uint32_t texels[TILE][TILE];
            for (uint32_t y = 0; y < TILE; y++)
                for (uint32_t x = 0; x < TILE; x++) texels[y][x] = scramble((to.y + y) * SIDE + to.x + x);
            pawl_write_texture(pass, to,
                               (pawl_pixels){.data = texels, .size = sizeof texels, .row_pitch = sizeof *texels});
        }
        pawl_copy_texture(pass, pawl_whole(copy, 0), pawl_whole(written, 0));
    }
    return pawl_read_texture(frame, pawl_whole(copy, 0));
}

/* ---- Dispatches ---- */

static uint32_t expect_dispatches(uint32_t word) { return scramble(scramble(word) + word); }

/* The second reads what the first wrote, and is indirect. */
static pawl_ticket dispatch(pawl_device gpu, pawl_frame frame) {
    static const uint32_t groups[] = {WORDS / SCRAMBLE_COMP_WORKGROUP_X, 1, 1};
    const pawl_buffer arguments = new_buffer(gpu, PAWL_BUFFER_INDIRECT, groups, sizeof groups);
    const pawl_buffer words = new_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, BYTES);
    const pawl_pipeline pipeline =
        pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.compute = pawl_shader_create(gpu, &scramble_comp)});
    PAWL_COMPUTE(pass, frame, "scramble") {
        pawl_bind_pipeline(pass, pipeline);
        pawl_bind_buffer(pass, SCRAMBLE_COMP_SLOT_WORDS, words, 0, PAWL_WHOLE);
        pawl_dispatch(pass, groups[0], 1, 1);
        pawl_dispatch_indirect(pass, arguments, 0);
    }
    return pawl_read_buffer(frame, words, 0, BYTES);
}

const struct trial trials[TRIAL_COUNT] = {
    {"draws", draw_apart, expect_tiles},
    {"blended draws", draw_overlapping, NULL},
    {"buffer copies", copy_buffers, expect_buffer},
    {"texture copies", copy_textures, expect_texture},
    {"dispatches", dispatch, expect_dispatches},
};
