/* Dispatches, and their shaders in C. */
#include "stress/model.h"

#include <string.h>

#define GOLDEN UINT32_C(0x9e3779b1)

static uint32_t read_source(const struct bindings *bound, uint32_t where) {
    return load_word(bound->ranges[SLOT_SOURCE], where % (bound->ranges[SLOT_SOURCE].size / 4));
}

void invoke_mix(const struct bindings *bound, uint32_t i) {
    const struct range uniforms = bound->ranges[SLOT_UNIFORMS], sink = bound->ranges[SLOT_SINK];
    if (i < sink.size / 4)
        store_word(sink, i,
                   3 * load_word(sink, i) + read_source(bound, i + load_word(uniforms, 0)) + load_word(uniforms, 1) +
                       read_list(bound, i));
}

void invoke_in_place(const struct bindings *bound, uint32_t i) {
    if (i < bound->ranges[SLOT_SINK].size / 4) store_word(bound->ranges[SLOT_SINK], i, 5 * read_source(bound, i) + 1);
}

void invoke_gather(const struct bindings *bound, uint32_t i) {
    const struct range sink = bound->ranges[SLOT_SINK];
    const uint32_t where = (i + load_word(bound->ranges[SLOT_UNIFORMS], 3)) * GOLDEN;
    if (i < sink.size / 4) store_word(sink, i, load_word(sink, i) + fetch_texel(bound->textures[SLOT_TEXTURE], where));
}

void invoke_paint(const struct bindings *bound, uint32_t i) {
    const struct area image = whole_area(bound->textures[SLOT_IMAGE], 0);
    const uint32_t word = read_source(bound, i) ^ fetch_texel(bound->textures[SLOT_TEXTURE], i * GOLDEN);
    if (i < image.is.width * image.is.height)
        memcpy(block_at(image, i % image.is.width, i / image.is.width, 0), &word, sizeof word);
}

void invoke_tame(const struct bindings *bound, uint32_t i) {
    const struct range words = bound->ranges[SLOT_SOURCE];
    if (i < words.size / 4)
        store_word(words, i, (load_word(words, i) + i + load_word(bound->ranges[SLOT_PUSH], 2)) % TAME);
}

static void apply_dispatch(const struct effect *e) {
    const struct range from = e->from;
    const uint64_t groups = !from.buffer                               ? e->numbers[0]
                            : load_word(from, 1) && load_word(from, 2) ? load_word(from, 0)
                                                                       : 0;
    for (uint32_t i = 0; i < groups * WORKGROUP; i++) e->bound.recipe->invoke(&e->bound, i);
}

static bool ranges_overlap(struct range a, struct range b) {
    return a.size && b.size && a.buffer == b.buffer && a.offset < b.offset + b.size && b.offset < a.offset + a.size;
}

static bool works_in_place(const struct bindings *bound) { return bound->recipe->invoke == invoke_in_place; }

static bool has_conflict(const struct bindings *bound, struct range arguments) {
    const uint32_t written = lowest_bit(bound->recipe->written);
    if (written == SLOT_IMAGE)
        return views_overlap(bound->textures[SLOT_TEXTURE], whole_area(bound->textures[written], 0));
    for (uint32_t slot = 0; slot < SLOTS && !works_in_place(bound); slot++)
        if (slot != written && bound->recipe->slots & bit(slot) &&
            ranges_overlap(bound->ranges[slot], bound->ranges[written]))
            return true;
    return ranges_overlap(arguments, bound->ranges[written]);
}

static void dispatch(struct frame *f, uint32_t anew) {
    SIDE_CHOICES;
    struct effect effect = {.apply = apply_dispatch, .numbers = {ONE_OF(0, 1, 1, 2, 5, 20)}};
    if (one_in(5)) {
        struct buffer *b =
            some_buffer((struct buffer_wish){.usage = PAWL_BUFFER_INDIRECT, .size = 12, .words = TAME_WORDS});
        if (b) effect.from = (struct range){b, some_range(b, 12, 4).offset, 12};
    }
    if (!bind_slots(f, f->bound.recipe->slots, anew)) return;
    if (has_conflict(&f->bound, effect.from)) bind_slots(f, f->bound.recipe->slots, UINT32_MAX);
    if (works_in_place(&f->bound) && !read_from_sink(f)) return;
    effect.bound = f->bound;
    if (!allowed(!has_conflict(&f->bound, effect.from), "pass.conflict")) return;
    if (effect.from.buffer
            ? CALL(f, pawl_dispatch_indirect, PASS(f), HANDLE(buffer, effect.from.buffer),
                   twist_size(effect.from.offset, "buffer.out-of-range"))
            : CALL(f, pawl_dispatch, PASS(f), (uint32_t)effect.numbers[0], twist_count(1, "device.limit"), 1u))
        record(f, effect);
}

void dispatch_some(struct frame *f) {
    draw_unbound(f);
    if (!bind_pipeline(f)) return;
    draw_unbound(f);
    for (uint32_t left = repeats(ONE_OF(1, 1, 2, 6)); left; left--) dispatch(f, (uint32_t)choose());
}

static void dispatch_bundle(struct frame *f) {
    struct frame *bundle = PICK(frame, bundle, it, it->layout == LAYOUT_COMPUTE);
    if ((!bundle || one_in(3)) && !(bundle = record_bundle(LAYOUT_COMPUTE))) return;
    if (!CALL(f, pawl_dispatch_bundle, PASS(f), HANDLE(bundle, bundle))) return;
    for (const struct effect *e = bundle->effects; e; e = e->next) record(f, *e);
    f->bound.recipe = NULL;
}

void op_dispatch(void) {
    struct frame *f = some_pass(COMPUTE_PASS);
    if (f) (one_in(6) ? dispatch_bundle : dispatch_some)(f);
}
