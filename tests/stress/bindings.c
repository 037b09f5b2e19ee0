/* The pipelines, and what is bound for them. Compiling is slow, so they last as long as their device. */
#include "stress/model.h"

#include "gather.h"
#include "in_place.h"
#include "lone.h"
#include "mix.comp.h"
#include "paint.comp.h"
#include "point.frag.h"
#include "point.vert.h"
#include "pull.h"
#include "tally.h"
#include "tame.comp.h"
#include "textured.h"

#include <stdatomic.h>
#include <string.h>

enum {
    UNIFORMS = 1 << SLOT_UNIFORMS,
    SOURCE = 1 << SLOT_SOURCE,
    SINK = 1 << SLOT_SINK,
    TEXTURE = 1 << SLOT_TEXTURE,
    IMAGE = 1 << SLOT_IMAGE,
    LIST = 1 << SLOT_LIST,
    POINTS = UNIFORMS | 1 << SLOT_VERTICES | 1 << SLOT_INSTANCES,
    TAME_REACH = 2 * TAME * 4, /* the bytes of vertices or indices that tame arguments can reach */
};

static const struct recipe recipes[] = {
    {"mix", LAYOUT_COMPUTE, &mix_comp, NULL, UNIFORMS | SOURCE | SINK | LIST, SINK, .invoke = invoke_mix},
    {"in_place", LAYOUT_COMPUTE, &in_place, NULL, SOURCE | SINK, SINK, .invoke = invoke_in_place},
    {"gather", LAYOUT_COMPUTE, &gather, NULL, UNIFORMS | TEXTURE | SINK, SINK, .invoke = invoke_gather},
    {"paint", LAYOUT_COMPUTE, &paint_comp, NULL, SOURCE | TEXTURE | IMAGE, IMAGE, .invoke = invoke_paint},
    {"tame", LAYOUT_COMPUTE, &tame_comp, NULL, 1 << SLOT_PUSH | SOURCE, SOURCE, .invoke = invoke_tame},
    {"plain", LAYOUT_COLOR, &point_vert, &point_frag, POINTS, .written = 0},
    {"textured", LAYOUT_COLOR, &point_vert, &textured, POINTS | TEXTURE, .written = 0},
    {"pull", LAYOUT_COLOR, &pull, &textured, UNIFORMS | SOURCE | TEXTURE, .written = 0},
    {"lone", LAYOUT_COLOR, &lone, &point_frag, UNIFORMS | SOURCE | LIST, .ignores_instances = true},
    {"tally", LAYOUT_COLOR, &point_vert, &tally, POINTS | SINK, .written = SINK},
    {"depth_write", LAYOUT_DEPTH, &point_vert, &point_frag, POINTS, .writes_depth = true},
    {"depth_test", LAYOUT_DEPTH, &point_vert, &textured, POINTS | TEXTURE, .written = 0},
    {"samples", LAYOUT_SAMPLES, &point_vert, &textured, POINTS | TEXTURE, .written = 0},
};
/* All threads have these in common. Relaxed accesses leave it to the library to order what they stand for. */
static _Atomic uint64_t pipelines[COUNT(recipes)];

const struct recipe *recipe_named(const char *name) {
    const struct recipe *recipe = recipes;
    while (strcmp(recipe->name, name) != 0) recipe++;
    return recipe;
}

uint32_t fetch_texel(struct texture *t, uint32_t where) {
    const struct area level = whole_area(t, (where >> 16) % t->desc.levels);
    uint32_t texel;
    memcpy(&texel, block_at(level, where % level.is.width, (where >> 8) % level.is.height, 0), sizeof texel);
    return texel;
}

uint32_t read_list(const struct bindings *bound, uint32_t where) {
    const struct range list = bound->ranges[SLOT_LIST];
    const uint64_t item = where % LIST_ITEMS;
    return bound->recipe->slots & LIST && item < list.size / BLOCK_SIZE ? load_word(list, 4 * item) : 0;
}

/* ---- Pipelines ---- */

static pawl_shader create_shader(const pawl_shader_desc *desc) {
    if (!desc) return (pawl_shader){0};
    expect_loss();
    CALL(NULL, pawl_shader_create, world.device, twist_pointer(desc));
    return (pawl_shader){outcome.value};
}

static void destroy_shader(pawl_shader shader) {
    if (!shader.id) return;
    while (!CALL(NULL, pawl_shader_destroy, shader)) continue;
    ended_handles[KIND_shader] = shader.id;
}

static pawl_pipeline create_pipeline(const struct recipe *recipe, pawl_shader first, pawl_shader fragment) {
    const pawl_pass_layout layout = formats_of(recipe->layout);
    pawl_pipeline_desc desc = {.label = recipe->name, .fragment = fragment, .background = one_in(2)};
    (fragment.id ? &desc.vertex : &desc.compute)->id = twist_handle(KIND_shader, first.id);
    if (fragment.id) {
        desc.topology = twist_enum(PAWL_POINTS);
        desc.attributes[0] = (pawl_attribute){PAWL_VERTEX_UINT, 0, 0};
        desc.attributes[1] = (pawl_attribute){PAWL_VERTEX_UINT, 1, 0};
        desc.buffers[1].per_instance = true;
        desc.colors[0].format = layout.colors[0];
        desc.samples = layout.samples;
        if (layout.depth)
            desc.depth = (pawl_depth_state){
                .format = layout.depth, .compare = PAWL_COMPARE_LESS_EQUAL, .write = recipe->writes_depth};
    }
    CALL(NULL, pawl_pipeline_create, world.device, twist_pointer(&desc));
    return (pawl_pipeline){outcome.value};
}

static void replace_pipeline(size_t index, pawl_pipeline by) {
    const pawl_pipeline old = {atomic_exchange_explicit(&pipelines[index], by.id, memory_order_relaxed)};
    if (!old.id) return;
    while (!CALL(NULL, pawl_pipeline_destroy, old)) continue;
    ended_handles[KIND_pipeline] = old.id;
}

pawl_pipeline pipeline_for(const struct recipe *recipe) {
    SIDE_CHOICES;
    pawl_pipeline pipeline = {atomic_load_explicit(&pipelines[recipe - recipes], memory_order_relaxed)};
    if (pipeline.id) return pipeline;
    const pawl_shader first = create_shader(recipe->first), fragment = create_shader(recipe->fragment);
    if (first.id && !fragment.id == !recipe->fragment) pipeline = create_pipeline(recipe, first, fragment);
    destroy_shader(first);
    destroy_shader(fragment);
    replace_pipeline((size_t)(recipe - recipes), pipeline);
    return pipeline;
}

void op_destroy_pipeline(void) { replace_pipeline(below(COUNT(pipelines)), (pawl_pipeline){0}); }

void forget_pipelines(void) {
    for (size_t i = 0; i < COUNT(pipelines); i++) pipelines[i] = 0;
}

uint32_t count_pipelines(void) {
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT(pipelines); i++) count += pipelines[i] != 0;
    return count;
}

static bool can_run(const struct frame *f, const struct recipe *recipe) {
    return recipe->layout == f->layout && (f->type == COMPUTE_PASS || !recipe->written || f->sink) &&
           !(recipe->writes_depth && f->targets.depth.read_only);
}

bool bind_pipeline(struct frame *f) {
    SIDE_CHOICES;
    if (f->bound.recipe && !one_in(3)) return true;
    const struct recipe *recipe = &recipes[below(COUNT(recipes))];
    const bool misfits = recipe->layout != f->layout && !(recipe->written && recipe->fragment) && dare(12);
    while (!misfits && !can_run(f, recipe)) recipe = &recipes[below(COUNT(recipes))];
    const pawl_pipeline pipeline = pipeline_for(recipe);
    if (!pipeline.id) return false;
    note("the pipeline %s", recipe->name);
    if (misfits) expect(recipe->layout && f->layout ? "pass.layout" : "pass.kind");
    if (settings.threads) tolerate("handle.ended");
    if (!CALL(f, pawl_bind_pipeline, PASS(f), pipeline)) return false;
    f->bound.recipe = recipe;
    f->bound.ranges[SLOT_VERTICES] = f->bound.ranges[SLOT_INSTANCES] = (struct range){0};
    f->bound.textures[SLOT_TEXTURE] = f->bound.textures[SLOT_IMAGE] = NULL;
    f->writes_depth |= recipe->writes_depth;
    return true;
}

/* ---- Slots ---- */

static void bind_texture(struct frame *f, uint32_t slot) {
    const bool stored = slot == SLOT_IMAGE, is_common = !stored && takes_common();
    struct texture *t =
        is_common ? common_texture()
                  : some_texture((struct texture_wish){.format = PAWL_FORMAT_RGBA8_UNORM,
                                                       .usage = stored ? PAWL_TEXTURE_STORAGE : PAWL_TEXTURE_SAMPLED,
                                                       .flat = true,
                                                       .one_level = stored});
    const struct thing *picked = PICK(thing, sampler, it, !stored);
    const pawl_sampler sampler = {one_in(2) ? 0 : is_common ? common_id(COMMON_SAMPLER) : picked ? picked->id : 0};
    if (is_common) tolerate("handle.ended");
    if (!t || !allowed(!views_overlap(t, f->canvas.color) && !views_overlap(t, f->canvas.resolve), "pass.conflict") ||
        !CALL(f, pawl_bind_texture, PASS(f), (uint32_t)twist_number(slot, 9, "bind.unknown-slot"), HANDLE(texture, t),
              sampler))
        return;
    f->bound.textures[slot] = t;
    record(f, (struct effect){.from_area = {.texture = t}});
}

/* Bytes that the call copies. */
static bool set_bytes(struct frame *f, uint32_t slot, struct range range, pawl_index_type type) {
    const void *data = twist_pointer(lend(bytes_at(range), range.size));
    const size_t size = twist_size(range.size, "device.limit");
    if (slot == SLOT_INDICES) return CALL(f, pawl_set_indices, PASS(f), data, size, twist_enum(type));
    if (slot >= SLOT_VERTICES)
        return CALL(f, pawl_set_vertices, PASS(f), twist_count(slot - SLOT_VERTICES, "argument.range"), data, size);
    return CALL(f, pawl_set_uniforms, PASS(f), slot == SLOT_PUSH ? PAWL_SLOT_PUSH : slot, data, size);
}

static bool bind_range(struct frame *f, uint32_t slot, struct range range, pawl_index_type type) {
    const pawl_buffer buffer = HANDLE(buffer, range.buffer);
    const uint64_t offset = twist_size(range.offset, "buffer.out-of-range");
    if (slot == SLOT_INDICES) return CALL(f, pawl_bind_indices, PASS(f), buffer, offset, twist_enum(type));
    if (slot >= SLOT_VERTICES) return CALL(f, pawl_bind_vertices, PASS(f), slot - SLOT_VERTICES, buffer, offset);
    return CALL(f, pawl_bind_buffer, PASS(f), slot, buffer, offset, twist_size(range.size, "buffer.out-of-range"));
}

static void bind_buffer(struct frame *f, uint32_t slot) {
    static const struct buffer_wish wishes[SLOTS] = {
        [SLOT_UNIFORMS] = {.usage = PAWL_BUFFER_UNIFORM, .size = BLOCK_SIZE},
        [SLOT_SOURCE] = {.usage = PAWL_BUFFER_STORAGE, .size = 4},
        [SLOT_SINK] = {.usage = PAWL_BUFFER_STORAGE, .size = 4, .words = WILD_WORDS},
        [SLOT_PUSH] = {.size = BLOCK_SIZE},
        [SLOT_VERTICES] = {.usage = PAWL_BUFFER_VERTEX, .size = TAME_REACH},
        [SLOT_INSTANCES] = {.usage = PAWL_BUFFER_VERTEX, .size = TAME_REACH},
        [SLOT_INDICES] = {.usage = PAWL_BUFFER_INDEX, .size = TAME_REACH, .words = TAME_WORDS},
    };
    struct buffer_wish wish = wishes[slot];
    wish.unlike = f->sink;
    const pawl_index_type type = ONE_OF(PAWL_INDEX_16, PAWL_INDEX_32);
    const bool is_block = wish.size == BLOCK_SIZE, is_storage = wish.usage == PAWL_BUFFER_STORAGE;
    struct range range;
    if (slot == SLOT_PUSH || (!is_storage && one_in(2))) {
        range =
            random_range(wish.size + (is_block ? 0 : 4 * below(one_in(100) ? 20000 : 16)), wish.words == TAME_WORDS);
        if (!set_bytes(f, slot, range, type)) return;
    } else {
        /* What is bound as the source stays so for the next pipeline, which in a compute pass may write it. */
        const bool is_only_read = !is_storage || (slot == SLOT_SOURCE && f->type == RENDER_PASS);
        const bool is_common = is_only_read && slot != SLOT_INDICES && takes_common();
        struct buffer *b = is_common ? common_buffer() : slot == SLOT_SINK && f->sink ? f->sink : some_buffer(wish);
        if (!b || !b->is.live) return;
        const uint64_t alignment = is_block     ? pawl_device_limit(world.device, PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT)
                                   : is_storage ? pawl_device_limit(world.device, PAWL_LIMIT_MIN_STORAGE_ALIGNMENT)
                                                : 4;
        range = some_range(b, wish.size, MAX(alignment, is_block ? BLOCK_SIZE : 4));
        /* Kernels look at the sink's length before they touch it. */
        if (slot == SLOT_SINK && f->type == COMPUTE_PASS && has_feature(PAWL_FEATURE_EMPTY_RANGES) && one_in(12))
            range.size = 0;
        if (!is_storage) range.size = is_block ? BLOCK_SIZE : b->size - range.offset;
        if (is_common) tolerate("handle.ended");
        if (!bind_range(f, slot, range, type)) return;
    }
    range.size -= is_storage ? range.size % 4 : 0;
    f->bound.ranges[slot] = range;
    if (slot == SLOT_INDICES) f->bound.index_size = type == PAWL_INDEX_16 ? 2 : 4;
    record(f, (struct effect){.from = range});
}

/* Uniforms that may stop before the end of their array. */
static void set_list(struct frame *f, uint32_t slot) {
    const struct range range =
        random_range(BLOCK_SIZE * (uint64_t)ONE_OF(1 + below(LIST_ITEMS), 100, LIST_ITEMS), false);
    if (set_bytes(f, slot, range, PAWL_INDEX_16)) f->bound.ranges[slot] = range;
}

bool read_from_sink(struct frame *f) {
    const struct range sink = f->bound.ranges[SLOT_SINK];
    if (!sink.size || !sink.buffer->is.live || !bind_range(f, SLOT_SOURCE, sink, PAWL_INDEX_16)) return false;
    f->bound.ranges[SLOT_SOURCE] = sink;
    return true;
}

static bool is_bound(const struct frame *f, uint32_t slot) {
    return f->bound.ranges[slot].buffer || f->bound.textures[slot];
}

bool bind_slots(struct frame *f, uint32_t slots, uint32_t anew) {
    bool whole = true;
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        SIDE_CHOICES;
        if (!(slots & bit(slot))) continue;
        if (!is_bound(f, slot) || anew & bit(slot))
            (bit(slot) & (TEXTURE | IMAGE) ? bind_texture : slot == SLOT_LIST ? set_list : bind_buffer)(f, slot);
        whole &= is_bound(f, slot);
    }
    return whole;
}

void draw_unbound(struct frame *f) {
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        if (f->bound.recipe && (!(f->bound.recipe->slots & bit(slot)) || is_bound(f, slot))) continue;
        if (!dare(8)) return;
        expect(f->bound.recipe ? "draw.missing-" : "bind.no-pipeline");
        if (f->type == COMPUTE_PASS) CALL(f, pawl_dispatch, PASS(f), 1u, 1u, 1u);
        else CALL(f, pawl_draw, PASS(f), 1u, 1u, 0u, 0u);
    }
}
