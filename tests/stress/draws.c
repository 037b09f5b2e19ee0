/* Draws and bundles. Everything is drawn as points in the middle of pixels, where all GPUs agree. */
#include "stress/model.h"

#include <string.h>

/* ---- The shaders, and the rasteriser ---- */

static bool is_inside(pawl_rect rect, int32_t x, int32_t y) {
    return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

static bool passes_depth(const struct effect *e, uint32_t x, uint32_t y, float depth) {
    if (!e->canvas.depth.texture) return true;
    uint8_t *texel = block_at(e->canvas.depth, x, y, 0);
    float stored;
    memcpy(&stored, texel, sizeof stored);
    if (depth <= stored && e->bound.recipe->writes_depth) memcpy(texel, &depth, sizeof depth);
    return depth <= stored;
}

static void draw_point(const struct effect *e, uint32_t vertex, uint32_t instance) {
    const struct range *ranges = e->bound.ranges, source = ranges[SLOT_SOURCE], sink = ranges[SLOT_SINK];
    const struct canvas *canvas = &e->canvas;
    const uint32_t slots = e->bound.recipe->slots;
    const uint32_t fetched = slots & bit(SLOT_SOURCE) ? load_word(source, vertex % (source.size / 4))
                                                      : load_word(ranges[SLOT_VERTICES], vertex) +
                                                            3 * load_word(ranges[SLOT_INSTANCES], instance);
    const uint32_t listed = read_list(&e->bound, load_word(ranges[SLOT_UNIFORMS], 1));
    const uint32_t place = vertex + (e->bound.recipe->ignores_instances ? 0 : 64 * instance);
    uint32_t word = (fetched + listed + load_word(ranges[SLOT_UNIFORMS], 0) + place) * UINT32_C(0x9e3779b1);
    const int32_t x = canvas->viewport_x + (int32_t)(word >> 29), y = canvas->viewport_y + (int32_t)(word >> 26 & 7);
    const pawl_rect target = {0, 0, (int32_t)canvas->color.is.width, (int32_t)canvas->color.is.height};
    if (!is_inside(target, x, y) || !is_inside(canvas->scissor, x, y) ||
        !passes_depth(e, (uint32_t)x, (uint32_t)y, (float)((word >> 22 & 7) * 2 + 1) / 16))
        return;
    if (canvas->query) *canvas->query = 1;
    if (slots & bit(SLOT_SINK))
        store_word(sink, word % (sink.size / 4), load_word(sink, word % (sink.size / 4)) + word);
    if (slots & bit(SLOT_TEXTURE)) word ^= fetch_texel(e->bound.textures[SLOT_TEXTURE], word);
    memcpy(block_at(canvas->color, (uint32_t)x, (uint32_t)y, 0), &word, sizeof word);
}

void apply_draws(const struct effect *e) {
    const bool indexed = e->numbers[0];
    const uint32_t words = indexed ? 5 : 4, index_size = e->bound.index_size;
    const uint64_t most = e->to.buffer ? load_word(e->to, 0) : UINT32_MAX; /* a count in a buffer */
    for (uint64_t at = 0; at < MIN(e->from.size / 4, most * words); at += words) {
        const uint32_t count = load_word(e->from, at), first = load_word(e->from, at + 2);
        for (uint32_t i = 0; i < count * load_word(e->from, at + 1); i++) {
            uint32_t vertex = first + i % count;
            if (indexed)
                vertex = bytes_at(e->bound.ranges[SLOT_INDICES])[vertex * index_size] + load_word(e->from, at + 3);
            draw_point(e, vertex, load_word(e->from, at + words - 1) + i / count);
        }
    }
}

/* ---- Draws ---- */

static bool draw_directly(struct frame *f, bool indexed, struct range *arguments) {
    *arguments = random_range(indexed ? sizeof(pawl_draw_indexed_args) : sizeof(pawl_draw_args), true);
    for (uint32_t i = 0; i < 2; i++) store_word(*arguments, i, load_word(*arguments, i) + !one_in(8));
    uint32_t words[5] = {0};
    memcpy(words, bytes_at(*arguments), arguments->size);
    if (indexed)
        return CALL(f, pawl_draw_indexed, PASS(f), twist_count(words[0], "draw.out-of-range"), words[1], words[2],
                    (int32_t)words[3], words[4]);
    if (f->bound.recipe->slots & bit(SLOT_VERTICES)) words[2] = twist_count(words[2], "draw.out-of-range");
    return CALL(f, pawl_draw, PASS(f), words[0], words[1], words[2], words[3]);
}

static bool draw_indirectly(struct frame *f, bool indexed, struct range *arguments, struct range *count) {
    const uint32_t draws = below(4);
    const uint64_t size = draws * (indexed ? sizeof(pawl_draw_indexed_args) : sizeof(pawl_draw_args));
    struct buffer *b =
        some_buffer((struct buffer_wish){.usage = PAWL_BUFFER_INDIRECT, .size = size + 1, .words = TAME_WORDS});
    if (!b) return false;
    *arguments = (struct range){b, some_range(b, size + 1, 4).offset, size};
    const uint64_t offset = twist_size(arguments->offset, "buffer.out-of-range");
    if (has_feature(PAWL_FEATURE_INDIRECT_COUNT) && b->size >= 4 && one_in(2)) {
        *count = (struct range){b, some_range(b, 4, 4).offset, 4};
        const pawl_buffer buffer = HANDLE(buffer, b);
        return indexed
                   ? CALL(f, pawl_draw_indexed_indirect_count, PASS(f), buffer, offset, draws, buffer, count->offset)
                   : CALL(f, pawl_draw_indirect_count, PASS(f), buffer, offset, draws, buffer, count->offset);
    }
    return indexed ? CALL(f, pawl_draw_indexed_indirect, PASS(f), HANDLE(buffer, b), offset,
                          twist_count(draws, "buffer.out-of-range"))
                   : CALL(f, pawl_draw_indirect, PASS(f), HANDLE(buffer, b), offset,
                          twist_count(draws, "buffer.out-of-range"));
}

/* A run of like draws, between which the same few slots change, is what a back end merges. */
void draw_some(struct frame *f) {
    draw_unbound(f);
    if (!bind_pipeline(f)) return;
    draw_unbound(f);
    const bool indexed = one_in(2), can_be_indirect = has_feature(PAWL_FEATURE_INDIRECT_FIRST_INSTANCE);
    const uint32_t slots = f->bound.recipe->slots | (indexed ? 1u << SLOT_INDICES : 0), changing = (uint32_t)choose();
    for (uint32_t left = repeats(ONE_OF(1, 1, 2, 4, 14)); left; left--) {
        SIDE_CHOICES;
        struct effect effect = {.apply = apply_draws, .numbers = {indexed}};
        if (!bind_slots(f, slots, one_in(2) ? changing : changing & (uint32_t)choose())) continue;
        effect.bound = f->bound;
        effect.canvas = f->canvas;
        if (one_in(10) && can_be_indirect ? draw_indirectly(f, indexed, &effect.from, &effect.to)
                                          : draw_directly(f, indexed, &effect.from))
            record(f, effect);
    }
}

void op_draw(void) {
    struct frame *f = some_pass(RENDER_PASS);
    if (f) draw_some(f);
}

/* ---- Bundles ---- */

struct frame *record_bundle(enum layout layout) {
    SIDE_CHOICES;
    const pawl_bundle_desc desc = {.layout = formats_of(layout), .compute = layout == LAYOUT_COMPUTE};
    expect_loss();
    if (!CALL(NULL, pawl_bundle_begin, world.device, twist_pointer(&desc))) return NULL;
    struct frame *bundle = born(KIND_bundle, sizeof *bundle, 0);
    pass_began(bundle, desc.compute ? COMPUTE_PASS : RENDER_PASS);
    bundle->layout = layout;
    for (uint32_t left = repeats(below(4)); left; left--) (desc.compute ? dispatch_some : draw_some)(bundle);
    do {
        if (one_in(16)) CALL(bundle, pawl_pass_end, PASS(bundle));
        else if (CALL(bundle, pawl_bundle_end, PASS(bundle))) bundle->is.id = outcome.value;
    } while (outcome.strayed);
    if (!bundle->is.id) ended(bundle);
    return bundle->is.id ? bundle : NULL;
}

void op_record_bundle(void) { record_bundle(ONE_OF(LAYOUT_COLOR, LAYOUT_COLOR, LAYOUT_DEPTH, LAYOUT_SAMPLES)); }

static bool samples_targets(const struct frame *bundle, const struct canvas *canvas) {
    for (const struct effect *e = bundle->effects; e; e = e->next) {
        const struct texture *t = e->from_area.texture;
        if (t && (views_overlap(t, canvas->color) || views_overlap(t, canvas->resolve))) return true;
    }
    return false;
}

void op_draw_bundle(void) {
    struct frame *f = some_pass(RENDER_PASS);
    if (!f) return;
    struct frame *bundle = PICK(frame, bundle, it, it->layout == f->layout);
    if (!bundle && !(bundle = record_bundle(f->layout))) return;
    if (f->sink && frame_uses(bundle, f->sink)) return;
    const char *broken = bundle->writes_depth && f->targets.depth.read_only ? "pass.read-only"
                         : samples_targets(bundle, &f->canvas)              ? "pass.conflict"
                                                                            : NULL;
    if (!allowed(!broken, broken) || !CALL(f, pawl_draw_bundle, PASS(f), HANDLE(bundle, bundle))) return;
    for (const struct effect *e = bundle->effects; e; e = e->next) record(f, *e)->canvas = f->canvas;
    f->bound.recipe = NULL;
}

void op_destroy_bundle(void) {
    struct frame *bundle = PICK(frame, bundle, it, true);
    if (bundle && CALL(NULL, pawl_bundle_destroy, HANDLE(bundle, bundle))) ended(bundle);
}
