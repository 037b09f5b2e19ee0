/* A primitive's life: how its work is cut up on this device, its pipelines and its working memory. */
#include "kit/primitive.h"

#include "clear.comp.h"
#include "compact_comp.h"
#include "histogram.comp.h"
#include "limit.comp.h"
#include "reduce.comp.h"
#include "scan.comp.h"
#include "sort_count.comp.h"
#include "sort_offsets.comp.h"
#include "sort_pairs_comp.h"
#include "sort_scatter.comp.h"

#ifdef PAWL_HAS_VULKAN
#include "compact_subgroups.h"
#include "reduce_subgroups.h"
#include "scan_subgroups.h"
#include "sort_pairs_subgroups.h"
#include "sort_scatter_subgroups.h"
#define VARIANT(p, name) ((p)->tiling.lanes ? &name##_subgroups : &name##_comp)
#else
#define VARIANT(p, name) (&name##_comp)
#endif

static void finish(void *state) {
    const struct primitive *p = state;
    const pawl_buffer buffers[] = {p->limit, p->state, p->spare_total, p->spare_output, p->keys, p->values};
    for (size_t i = 0; i < COUNT(buffers); i++) pawl_buffer_destroy(buffers[i]);
    for (size_t i = 0; i < KERNEL_COUNT; i++) pawl_pipeline_destroy(p->pipelines[i]);
}

const pawl_class primitive_class = {"primitive", sizeof(struct primitive), finish};

/* ---- Tiles ---- */

enum { TEAM = 32 }; /* the invocations that rank keys together, one for each bit of a word */

/* The kernels on subgroups have been tuned on an NVIDIA H100. The others fit the least device of every back end. */
static struct tiling choose_tiling(pawl_device device, const pawl_primitive_desc *desc) {
    const pawl_primitive_kind kind = desc->kind;
    const bool scans = kind != PAWL_PRIMITIVE_REDUCE && kind <= PAWL_PRIMITIVE_COMPACT;
    const struct tiling plain = {.threads = 128, .items = scans ? 15 : 16, .groups = 1024};
    if (!has_all(pawl_device_features(device), PAWL_FEATURE_SUBGROUPS | PAWL_FEATURE_SUBGROUP_SIZE)) return plain;

    const uint32_t lanes = (uint32_t)MIN(pawl_device_limit(device, PAWL_LIMIT_MAX_SUBGROUP_SIZE), TEAM);
    const uint32_t subgroups = is_sort(kind) ? MIN(lanes, 16) : 8;
    /* A sort's larger tiles write longer runs, which pays once there are enough of them to fill the GPU. */
    const uint32_t items = scans ? 32 : is_sort(kind) && desc->capacity > 1 << 22 ? 22 : 16;
    const struct tiling fast = {.threads = subgroups * lanes, .items = items, .groups = 1024, .lanes = lanes};
    const uint32_t sort_words = MAX(fast.threads * fast.items, subgroups * RADIX) + RADIX + subgroups;
    const pawl_limit_request needs[] = {{PAWL_LIMIT_MAX_WORKGROUP_INVOCATIONS, fast.threads},
                                        {PAWL_LIMIT_MAX_WORKGROUP_X, fast.threads},
                                        {PAWL_LIMIT_MAX_WORKGROUP_SUBGROUPS, subgroups},
                                        {PAWL_LIMIT_MAX_WORKGROUP_BYTES, is_sort(kind) ? sort_words * WORD : 0},
                                        {PAWL_LIMIT_MAX_STORAGE_BUFFERS, 6}};
    bool fits = lanes >= 8 && lanes >= pawl_device_limit(device, PAWL_LIMIT_MIN_SUBGROUP_SIZE);
    for (size_t i = 0; i < COUNT(needs); i++) fits &= pawl_device_limit(device, needs[i].limit) >= needs[i].value;
    return fits ? fast : plain;
}

/* ---- Pipelines ---- */

static pawl_status make_pipeline(struct primitive *p, pawl_device device, enum kernel kernel,
                                 const pawl_shader_desc *code) {
    const pawl_primitive_desc *d = &p->desc;
    const bool combines = d->kind <= PAWL_PRIMITIVE_INCLUSIVE_SCAN; /* the other kinds only add counts */
    const uint32_t sign = d->type == PAWL_ITEM_UINT ? 0 : UINT32_C(1) << 31, order = d->descending ? UINT32_MAX : 0;
    const pawl_constant constants[] = {
        {0, p->tiling.threads}, /* local_size_x_id */
        {LIMIT_COMP_CONSTANT_ITEMS, p->tiling.items},
        {LIMIT_COMP_CONSTANT_LANES, p->tiling.lanes ? p->tiling.lanes : TEAM},
        {LIMIT_COMP_CONSTANT_TYPE, combines || kernel == KERNEL_HISTOGRAM ? d->type : PAWL_ITEM_UINT},
        {LIMIT_COMP_CONSTANT_OP, combines ? d->op : PAWL_OP_SUM},
        {LIMIT_COMP_CONSTANT_KIND, d->kind},
        {LIMIT_COMP_CONSTANT_FLIP, sign ^ order},
        {LIMIT_COMP_CONSTANT_FLIP_NEGATIVE, (d->type == PAWL_ITEM_FLOAT ? UINT32_MAX : sign) ^ order},
    };
    const pawl_shader shader = pawl_shader_create(device, code);
    PASS_ON(kit_made(shader.id));
    p->pipelines[kernel] = pawl_pipeline_create(device, &(pawl_pipeline_desc){.label = p->label,
                                                                              .compute = shader,
                                                                              .constants = constants,
                                                                              .constant_count = COUNT(constants),
                                                                              .subgroup_size = p->tiling.lanes});
    pawl_shader_destroy(shader);
    return kit_made(p->pipelines[kernel].id);
}

static pawl_status make_pipelines(struct primitive *p, pawl_device device) {
    const pawl_shader_desc *code[KERNEL_COUNT] = {[KERNEL_LIMIT] = &limit_comp};
    const pawl_primitive_kind kind = p->desc.kind;
    if (kind == PAWL_PRIMITIVE_REDUCE) {
        code[KERNEL_REDUCE] = VARIANT(p, reduce);
    } else if (kind == PAWL_PRIMITIVE_HISTOGRAM) {
        code[KERNEL_CLEAR] = &clear_comp;
        code[KERNEL_HISTOGRAM] = &histogram_comp;
    } else if (is_sort(kind)) {
        code[KERNEL_SORT_COUNT] = &sort_count_comp;
        code[KERNEL_SORT_OFFSETS] = &sort_offsets_comp;
        code[KERNEL_SORT_SCATTER] = kind == PAWL_PRIMITIVE_SORT ? VARIANT(p, sort_scatter) : VARIANT(p, sort_pairs);
    } else {
        if (!p->tiling.lanes) code[KERNEL_REDUCE] = &reduce_comp;
        code[KERNEL_SCAN] = kind == PAWL_PRIMITIVE_COMPACT ? VARIANT(p, compact) : VARIANT(p, scan);
    }
    for (enum kernel kernel = 0; kernel < KERNEL_COUNT; kernel++)
        if (code[kernel]) PASS_ON(make_pipeline(p, device, kernel, code[kernel]));
    return PAWL_OK;
}

/* ---- Working memory ---- */

static pawl_status make_buffer(const struct primitive *p, pawl_device device, uint64_t words, pawl_buffer *buffer) {
    const pawl_buffer_usage usage = PAWL_BUFFER_STORAGE | (buffer == &p->limit ? PAWL_BUFFER_UNIFORM : 0);
    *buffer = pawl_buffer_create(device, &(pawl_buffer_desc){.label = p->label, .size = words * WORD, .usage = usage});
    return kit_made(buffer->id);
}

static pawl_status make_buffers(struct primitive *p, pawl_device device) {
    const pawl_primitive_kind kind = p->desc.kind;
    /* A smaller count can have more groups than the capacity has, but never more tiles in one. */
    const struct grid grid = grid_for(p->tiling, p->desc.capacity);
    const uint32_t groups = grid.tiles_per_group > 1 ? p->tiling.groups : grid.groups;
    const uint32_t tiles = groups * grid.tiles_per_group;

    PASS_ON(make_buffer(p, device, 4, &p->limit));
    if (kind == PAWL_PRIMITIVE_HISTOGRAM) return PAWL_OK;
    if (is_sort(kind)) {
        PASS_ON(make_buffer(p, device, (2 * (uint64_t)groups + tiles) * RADIX, &p->state));
        PASS_ON(make_buffer(p, device, p->desc.capacity, &p->keys));
        return kind == PAWL_PRIMITIVE_SORT ? PAWL_OK : make_buffer(p, device, p->desc.capacity, &p->values);
    }
    PASS_ON(make_buffer(p, device, 2 + 2 * (uint64_t)tiles, &p->state)); /* look_back.glsl needs the most */
    PASS_ON(make_buffer(p, device, 4, &p->spare_output));
    return make_buffer(p, device, 1, &p->spare_total);
}

/* ---- Life ---- */

static pawl_status set_up(const char *call, struct primitive *p, pawl_device device, const pawl_primitive_desc *desc) {
    REQUIRE_DESC(call, NO_FRAME, desc);
    kit_label(p->label, desc->label, "primitive");
    REQUIRE(call, NO_FRAME,
            (uint32_t)desc->kind <= PAWL_PRIMITIVE_SORT_PAIRS && (uint32_t)desc->type <= PAWL_ITEM_FLOAT &&
                (uint32_t)desc->op <= PAWL_OP_MAX,
            "argument.enum", "primitive \"%s\" has the kind %d, the type %d and the op %d.", p->label, (int)desc->kind,
            (int)desc->type, (int)desc->op);
    REQUIRE(call, NO_FRAME, desc->capacity, "argument.range", "primitive \"%s\" has a capacity of 0, not 1 or more.",
            p->label);
    const uint64_t storage = pawl_device_limit(device, PAWL_LIMIT_MAX_STORAGE_SIZE);
    REQUIRE(call, NO_FRAME, desc->capacity <= MIN(PAWL_MAX_ITEMS, storage / WORD), "limit.passed",
            "primitive \"%s\" has a capacity of %" PRIu32 ". PAWL_MAX_ITEMS is %d, and max_storage_size holds %" PRIu64
            ".",
            p->label, desc->capacity, PAWL_MAX_ITEMS, storage / WORD);
    p->desc = *desc;
    p->desc.label = p->label;
    p->tiling = choose_tiling(device, desc);
    p->alignment = pawl_device_limit(device, PAWL_LIMIT_MIN_STORAGE_ALIGNMENT);
    PASS_ON(make_buffers(p, device));
    return make_pipelines(p, device);
}

pawl_primitive pawl_primitive_create(pawl_device device, const pawl_primitive_desc *desc) {
    uint64_t id = 0;
    struct primitive *p = kit_create(__func__, device, &primitive_class, &id);
    if (!p) return (pawl_primitive){0};
    return (pawl_primitive){kit_finish_creation(device, &primitive_class, id, set_up(__func__, p, device, desc))};
}

pawl_status pawl_primitive_destroy(pawl_primitive primitive) {
    return pawl_object_destroy(__func__, &primitive_class, primitive.id);
}
