/* Zeroes a transient as its life begins. A shader or a copy may write only part of it, and the rest would show the
 * transient that had the allocation before, or the previous encoding. */
#include "kit/graph.h"

#define LABEL "zero transients"

/* The most that one copy takes from the buffer of zeros, unless a single row is longer. */
#define BAND_BYTES MIB

/* A level's size in blocks. */
struct extent {
    uint32_t columns, rows, slices;
};

static struct extent level_extent(const pawl_texture_desc *t, uint32_t level) {
    pawl_format_info format = pawl_format_describe(t->format);
    return (struct extent){.columns = divide_up(level_size(t->width, level), format.block_width),
                           .rows = divide_up(level_size(t->height, level), format.block_height),
                           .slices = t->kind == PAWL_TEXTURE_3D ? level_size(t->depth, level) : t->depth};
}

static bool is_cleared(const struct resource *r) { return r->is_texture && r->texture.usage & PAWL_TEXTURE_TARGET; }

uint64_t graph_zeros_needed(const struct resource *r) {
    if (!r->is_texture || is_cleared(r)) return 0;
    uint64_t row = (uint64_t)level_extent(&r->texture, 0).columns * pawl_format_describe(r->texture.format).block_size;
    return MAX(row, MIN(texture_bytes(&r->texture), BAND_BYTES));
}

static void clear_texture(const struct resource *r, pawl_frame frame) {
    pawl_format_info format = pawl_format_describe(r->texture.format);
    const pawl_texture texture = {r->bound};
    for (uint32_t level = 0; level < r->texture.levels; level++) {
        for (uint32_t layer = 0; layer < r->texture.depth; layer++) {
            pawl_render_desc desc = {.label = LABEL};
            if (format.depth || format.stencil)
                desc.depth = (pawl_depth_target){.texture = texture, .level = level, .layer = layer};
            else desc.colors[0] = (pawl_color_target){.texture = texture, .level = level, .layer = layer};
            pawl_pass pass = pawl_render_begin(frame, &desc);
            if (!pass.id) return;
            pawl_pass_end(pass);
        }
    }
}

/* In bands of whole slices where one fits in the buffer, else of rows. */
static void copy_zeros(const struct graph *g, const struct resource *r, pawl_pass pass, uint32_t level) {
    pawl_format_info format = pawl_format_describe(r->texture.format);
    struct extent extent = level_extent(&r->texture, level);
    uint32_t rows = (uint32_t)(graph_zeros_needed(r) / ((uint64_t)extent.columns * format.block_size));
    uint32_t slices = MAX(rows / extent.rows, 1);
    uint32_t height = level_size(r->texture.height, level), band_height = rows * format.block_height;
    pawl_region to = {.texture = {r->bound}, .level = level, .width = level_size(r->texture.width, level)};
    for (to.z = 0; to.z < extent.slices; to.z += slices) {
        to.depth = MIN(slices, extent.slices - to.z);
        for (to.y = 0; to.y < height; to.y += band_height) {
            to.height = MIN(band_height, height - to.y);
            pawl_copy_to_texture(pass, to, (pawl_buffer_pixels){.buffer = g->zeros});
        }
    }
}

enum zeroing graph_zeroing(const struct node *node, const struct resource *r) {
    if (is_cleared(r)) return ZERO_BY_CLEARS;
    return node->kind == NODE_COPY && !r->is_texture ? ZERO_IN_OWN_PASS : ZERO_IN_COPY_PASS;
}

void graph_zero_in_pass(const struct graph *g, const struct node *node, enum zeroing way, pawl_pass pass) {
    EACH_USE(use, node) {
        if (use->zeroing != way) continue;
        const struct resource *r = &g->resources.items[use->resource];
        if (!r->is_texture) pawl_fill_buffer(pass, (pawl_buffer){r->bound}, 0, PAWL_WHOLE, 0);
        for (uint32_t level = 0; r->is_texture && level < r->texture.levels; level++) copy_zeros(g, r, pass, level);
    }
}

void graph_zero_before(const struct graph *g, const struct node *node, pawl_frame frame) {
    if (node->zeroings & ZERO_IN_COPY_PASS) {
        PAWL_COPY(pass, frame, LABEL) {
            graph_zero_in_pass(g, node, ZERO_IN_COPY_PASS, pass);
        }
    }
    EACH_USE(use, node) {
        if (use->zeroing == ZERO_BY_CLEARS) clear_texture(&g->resources.items[use->resource], frame);
    }
}
