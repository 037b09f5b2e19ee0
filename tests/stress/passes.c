/* Render passes: their targets, their state and their queries. */
#include "stress/model.h"

#include <string.h>

enum { SAMPLES = 4 };

pawl_pass_layout formats_of(enum layout layout) {
    return (pawl_pass_layout){.colors = {PAWL_FORMAT_RGBA8_UNORM},
                              .depth = layout == LAYOUT_DEPTH ? PAWL_FORMAT_D32_FLOAT : PAWL_FORMAT_NONE,
                              .samples = layout == LAYOUT_SAMPLES ? SAMPLES : 1};
}

/* ---- Loads and stores ---- */

static void apply_clear(const struct effect *e) {
    const struct extent extent = extent_of(e->to_area);
    for (uint64_t y = 0; y < extent.rows; y++)
        for (uint64_t x = 0; x < extent.row / extent.block; x++)
            memcpy(block_at(e->to_area, x, y, 0), e->numbers, extent.block);
}

static void apply_resolve(const struct effect *e) {
    move_texels(e->to_area, block_at(e->from_area, 0, 0, 0), 0, 0, true);
}

/* Every word of a texel gets `word`. */
static void record_clear_if(bool clears, struct frame *f, struct area area, bool stencil, uint32_t word) {
    if (!clears || !area.texture || (stencil && !pawl_format_describe(area.texture->desc.format).stencil)) return;
    area.is.stencil = stencil;
    const uint64_t words = word * UINT64_C(0x100000001);
    record(f, (struct effect){.apply = apply_clear, .to_area = area, .numbers = {words, words}});
}

/* Gives the words that its texels then hold. */
static uint32_t choose_color(pawl_format format, pawl_color *color) {
    const uint32_t byte = below(256);
    const bool is_integer = format == PAWL_FORMAT_R32_UINT || format == PAWL_FORMAT_RGBA32_UINT;
    const double value = is_integer ? byte : is_plain_bytes(format) ? byte / 255.0 : 0;
    *color = (pawl_color){value, value, value, value};
    return is_integer ? byte : is_plain_bytes(format) ? byte * 0x01010101 : 0;
}

static bool writes_stencil(const pawl_depth_target *depth) { return !depth->read_only && !depth->stencil_read_only; }

static uint32_t choose_depth(pawl_format format, float *depth) {
    uint32_t word;
    *depth = format == PAWL_FORMAT_D16_UNORM ? (float)below(2) : (float)ONE_OF(0, 6, 12, 16) / 16;
    memcpy(&word, depth, sizeof word);
    return format == PAWL_FORMAT_D16_UNORM && word ? UINT32_MAX : word;
}

void record_stores(struct frame *f) {
    const pawl_depth_target *depth = &f->targets.depth;
    if (f->canvas.resolve.texture)
        record(f, (struct effect){.apply = apply_resolve, .to_area = f->canvas.resolve, .from_area = f->canvas.color});
    record_clear_if(f->targets.colors[0].store == PAWL_STORE_DISCARD, f, f->canvas.color, false, 0);
    record_clear_if(depth->store == PAWL_STORE_DISCARD && !depth->read_only, f, f->canvas.depth, false, 0);
    record_clear_if(depth->stencil_store == PAWL_STORE_DISCARD && writes_stencil(depth), f, f->canvas.depth, true, 0);
}

/* ---- Beginning ---- */

/* With a size in `wish`, it is the first level and layer. */
static struct area some_target(struct texture_wish wish) {
    wish.usage = PAWL_TEXTURE_TARGET;
    struct texture *t = some_texture(wish);
    if (!t) return (struct area){0};
    struct area area = whole_area(t, wish.width ? 0 : below(t->desc.levels));
    area.is.z = wish.width ? 0 : below(area.is.depth);
    area.is.depth = 1;
    return area;
}

static bool choose_canvas(enum layout layout, struct canvas *canvas) {
    const pawl_pass_layout formats = formats_of(layout);
    if (layout == LAYOUT_OTHER) {
        const bool depth = one_in(2);
        return (*(depth ? &canvas->depth : &canvas->color) = some_target((struct texture_wish){.depth = depth}))
            .texture;
    }
    canvas->color = some_target((struct texture_wish){.format = formats.colors[0], .samples = formats.samples});
    if (!canvas->color.texture) return false;
    struct texture_wish alike = {
        .format = formats.colors[0], .width = canvas->color.is.width, .height = canvas->color.is.height};
    if (layout == LAYOUT_SAMPLES && !one_in(4)) canvas->resolve = some_target(alike);
    alike.format = formats.depth;
    return !formats.depth || (canvas->depth = some_target(alike)).texture;
}

static pawl_load some_load(void) { return twist_enum(ONE_OF(PAWL_LOAD_CLEAR, PAWL_LOAD_KEEP, PAWL_LOAD_KEEP)); }
static pawl_store some_store(void) { return twist_enum(one_in(4) ? PAWL_STORE_DISCARD : PAWL_STORE_KEEP); }

static void note_target(struct area area, pawl_load load, pawl_store store) {
    if (area.texture)
        note("level %u and layer %u of %s, load %d, store %d", area.is.level, area.is.z, area.texture->is.name, load,
             store);
}

static void set_viewport(struct frame *f, int32_t x, int32_t y) {
    const pawl_viewport viewport = {
        (float)x, twist_float((float)y, "argument.range"), VIEWPORT, twist_float(VIEWPORT, "argument.range"), 0, 0};
    note("the viewport starts at %d %d", x, y);
    if (!CALL(f, pawl_set_viewport, PASS(f), viewport) && outcome.strayed)
        CALL(f, pawl_set_viewport, PASS(f), viewport);
    f->canvas.viewport_x = x;
    f->canvas.viewport_y = y;
}

bool begin_render(struct frame *f, enum layout layout) {
    struct canvas canvas = {0};
    if (!choose_canvas(layout, &canvas)) return false;
    make_idle(f);
    pawl_render_desc desc = {0};
    pawl_color_target *color = &desc.colors[0];
    pawl_depth_target *depth = &desc.depth;
    uint32_t color_word = 0, depth_word = 0;
    if (canvas.color.texture) {
        const pawl_region *at = &canvas.color.is;
        *color = (pawl_color_target){.texture = {twist_handle(KIND_texture, at->texture.id)},
                                     .resolve = canvas.resolve.is.texture,
                                     .level = twist_count(at->level, "texture.out-of-range"),
                                     .layer = twist_count(at->z, "texture.out-of-range"),
                                     .load = some_load(),
                                     .store = some_store()};
        color_word = choose_color(canvas.color.texture->desc.format, &color->clear);
    }
    if (canvas.depth.texture) {
        const pawl_region *at = &canvas.depth.is;
        *depth = (pawl_depth_target){at->texture,
                                     at->level,
                                     at->z,
                                     some_load(),
                                     some_store(),
                                     0,
                                     some_load(),
                                     some_store(),
                                     (uint8_t)choose(),
                                     one_in(5),
                                     .stencil_read_only = one_in(5)};
        depth_word = choose_depth(canvas.depth.texture->desc.format, &depth->clear);
        depth->clear = twist_float(depth->clear == 0 ? PAWL_ZERO : depth->clear, "pass.clear");
    }
    note_target(canvas.color, color->load, color->store);
    note_target(canvas.resolve, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP);
    note_target(canvas.depth, depth->load, depth->store);
    if (f->type) expect("frame.pass-open");
    if (!CALL(f, pawl_render_begin, HANDLE(frame, f), twist_pointer(&desc))) return false;

    pass_began(f, RENDER_PASS);
    f->layout = layout;
    f->targets = desc;
    f->canvas = canvas;
    f->canvas.scissor = (pawl_rect){0, 0, INT16_MAX, INT16_MAX};
    record_clear_if(color->load == PAWL_LOAD_CLEAR, f, canvas.color, false, color_word);
    record_clear_if(depth->load == PAWL_LOAD_CLEAR && !depth->read_only, f, canvas.depth, false, depth_word);
    record_clear_if(depth->stencil_load == PAWL_LOAD_CLEAR && writes_stencil(depth), f, canvas.depth, true,
                    depth->stencil_clear);
    if (layout == LAYOUT_OTHER) return true;
    if (layout == LAYOUT_COLOR && has_feature(PAWL_FEATURE_FRAGMENT_WRITES) && one_in(4))
        f->sink = PICK(buffer, buffer, it, it->usage & PAWL_BUFFER_STORAGE && !it->tame && it->size >= 4);
    if (canvas.color.is.width != VIEWPORT || canvas.color.is.height != VIEWPORT) set_viewport(f, 0, 0);
    return true;
}

void op_begin_render(void) {
    struct frame *f = some_frame();
    if (f) begin_render(f, between(LAYOUT_COLOR, LAYOUT_OTHER));
}

/* ---- State ---- */

void move_viewport(struct frame *f) {
    const pawl_rect rect = {(int32_t)below(12) - 3, (int32_t)below(12) - 3, (int32_t)below(24), (int32_t)below(24)};
    if (one_in(2)) set_viewport(f, rect.x, rect.y);
    else if (CALL(f, pawl_set_scissor, PASS(f), rect)) f->canvas.scissor = rect;
}

void op_move_viewport(void) {
    struct frame *f = some_pass(RENDER_PASS);
    if (f) move_viewport(f);
}

void end_query(struct frame *f) {
    if (allowed(f->canvas.query, "occlusion.unbalanced") && CALL(f, pawl_occlusion_end, PASS(f)))
        f->canvas.query = NULL;
}

void op_query_occlusion(void) {
    struct frame *f = has_feature(PAWL_FEATURE_OCCLUSION) ? some_pass(RENDER_PASS) : NULL;
    if (!f || f->query_count == MAX_QUERIES) return;
    if (!one_in(4)) end_query(f);
    uint32_t index = UINT32_MAX;
    if (!allowed(!f->canvas.query, "occlusion.unbalanced") || !CALL(f, pawl_occlusion_begin, PASS(f), &index)) return;
    REQUIRE(index == f->query_count);
    f->canvas.query = &f->queries[f->query_count++];
}
