#include "vulkan/pipeline/variant.h"

#include "spirv/merge/merge.h"
#include "util/lock.h"
#include "vulkan/pipeline/layout.h"
#include "vulkan/resource/bindless.h"

enum {
    EXACT_VARIANTS = 4,       /* after these, a pipeline reuses a superset, or adds one that covers the last too */
    MAX_FRAGMENT_BLOCK = 512, /* a larger one is likely read in loops, where a uniform buffer is much faster */
    MAX_STRIDE = 1024,        /* of a run-time array, since each run writes an element of zeros */
    ATTRIBUTE_BYTES = 16,
};

/* ---- What may differ ---- */

static bool is_buffer(const struct binding *b) {
    return b->is.resource == SPIRV_UNIFORM_BUFFER || b->is.resource == SPIRV_STORAGE_BUFFER;
}

static bool is_passed(const struct binding *b) { return b->stages & bit(SPIRV_FRAGMENT); }
static uint32_t field_words(const struct binding *b) { return !is_buffer(b) ? 1 : b->is.stride ? 3 : 2; }

/* The vertex stage is invariant on every device, for the sake of depth pre-passes. */
bool vk_may_rewrite(const struct backend_device *d, const struct pipeline_info *info, enum spirv_stage stage) {
    for (uint32_t i = 0; stage == SPIRV_FRAGMENT && d->paths.matches_variants && i < info->binding_count; i++)
        if (is_passed(&info->bindings[i])) return true;
    return stage == SPIRV_VERTEX;
}

/* The mask of the locations that neither stage uses between them. */
static uint64_t free_locations(const struct backend_device *d, const struct pipeline_info *info) {
    const struct spirv_interface *vertex = info->stages[SPIRV_VERTEX].interface;
    const struct spirv_interface *fragment = info->stages[SPIRV_FRAGMENT].interface;
    uint64_t locations = 0;
    for (uint32_t i = 0; info->stages[SPIRV_FRAGMENT].code.words && i < d->limits[PAWL_LIMIT_MAX_VARYINGS]; i++)
        if (!vertex->outputs[i].components && !fragment->inputs[i].components) locations |= bit(i);
    return locations;
}

/* What a pipeline's other bindings rule out. */
struct neighbours {
    bool write;        /* a load through an address is not ordered with those writes */
    bool index_arrays; /* in the fragment stage, where a driver may take a block's value to be the same for all */
};

/* What is read through an address must be zeros past the end, as it is with robust ranges. */
static bool may_differ(const struct backend_device *d, const struct binding *b, struct neighbours others) {
    if (b->is.count != 1 || b->is.resource == SPIRV_STORAGE_TEXTURE) return false;
    if (b->is.narrow) return false; /* a shader that only stores such numbers may not cast a pointer to them */
    if (!is_buffer(b)) return d->paths.bindless && b->stages == bit(SPIRV_FRAGMENT);
    if (is_passed(b) && (!d->paths.merges_fragment_buffers || others.index_arrays)) return false;
    if (b->is.resource == SPIRV_STORAGE_BUFFER)
        return d->paths.robust_ranges && !others.write && b->is.stride <= MAX_STRIDE;
    return !is_passed(b) || d->paths.forced || b->is.size <= MAX_FRAGMENT_BLOCK;
}

void vk_variants_plan(const struct backend_device *d, struct backend_pipeline *p) {
    const struct pipeline_info *info = p->info;
    struct neighbours others = {0};
    for (uint32_t i = 0; i < info->binding_count; i++) {
        others.write |= info->bindings[i].is.writes;
        others.index_arrays |= info->bindings[i].is.count > 1 && is_passed(&info->bindings[i]);
    }
    uint32_t room = 0;
    for (uint64_t left = free_locations(d, info); left; left &= left - 1) room += SPIRV_LOCATION_WORDS;
    for (uint32_t i = 0; i < info->binding_count; i++) {
        const struct binding *b = &info->bindings[i];
        const uint32_t passed = is_passed(b) ? field_words(b) : 0;
        if (!may_differ(d, b, others) || passed > room) continue;
        room -= passed;
        p->mergeable |= bit(b->first);
        if (passed && is_buffer(b)) p->costly |= bit(b->first);
    }
    if (d->paths.robust_ranges) p->may_differ = DIFFER_VERTICES | (is_strip(info->desc.topology) ? 0 : DIFFER_INDICES);
}

/* ---- Compiling ---- */

struct rewrite {
    struct spirv_merging how;
    struct spirv_merged_buffer buffers[MAX_ELEMENTS];
    struct spirv_merged_texture textures[MAX_ELEMENTS];
    struct spirv_merged_input inputs[PAWL_MAX_ATTRIBUTES];
};

static void describe_rewrite(const struct variant *v, struct rewrite *w) {
    const struct backend_pipeline *p = v->pipeline;
    const struct pipeline_info *info = p->info;
    struct spirv_merging *how = &w->how;
    *how = (struct spirv_merging){.record_words = v->words,
                                  .passed_words = v->passed_words,
                                  .locations = free_locations(v->device, info),
                                  .indices_at = v->indices_at,
                                  .zero_words = v->zero_bytes / 4,
                                  .buffers = w->buffers,
                                  .inputs = w->inputs,
                                  .textures = w->textures,
                                  .table_set = SET_BINDLESS};
    for (uint32_t i = 0; i < info->binding_count; i++) {
        const struct binding *b = &info->bindings[i];
        const struct spirv_move *move = &p->moves[i];
        const uint32_t at = v->element_at[b->first];
        if (!at) continue;
        if (is_buffer(b))
            w->buffers[how->buffer_count++] =
                (struct spirv_merged_buffer){move->set, move->binding, at, b->is.array_offset, b->is.stride};
        else w->textures[how->texture_count++] = (struct spirv_merged_texture){move->set, move->binding, at};
    }
    for (uint32_t location = 0; location < PAWL_MAX_ATTRIBUTES; location++) {
        const pawl_attribute *a = &info->desc.attributes[location];
        if (!a->format || !v->vertices_at[a->buffer]) continue;
        w->inputs[how->input_count++] =
            (struct spirv_merged_input){.location = location,
                                        .at = v->vertices_at[a->buffer],
                                        .offset = a->offset,
                                        .stride = info->desc.buffers[a->buffer].stride,
                                        .bytes = vertex_formats[a->format].size,
                                        .per_instance = info->desc.buffers[a->buffer].per_instance};
    }
}

static bool rewrite_shaders(const struct variant *v, struct spirv_code *code) {
    const pawl_allocator *heap = v->device->heap;
    struct rewrite w;
    describe_rewrite(v, &w);
    struct spirv_error error;
    if (!vk_pipeline_harden(v->device, v->pipeline, code, &error)) return false;
    for (enum spirv_stage stage = SPIRV_VERTEX; stage <= (v->passed_words ? SPIRV_FRAGMENT : SPIRV_VERTEX); stage++) {
        struct spirv_code merged;
        if (!(stage == SPIRV_VERTEX ? spirv_merge_vertex : spirv_merge_fragment)(heap, code[stage], &w.how, &merged,
                                                                                 &error))
            return false;
        mem_free(heap, code[stage].words);
        code[stage] = merged;
    }
    return true;
}

/* Whatever fails here, the draws just stay apart. */
static void compile(struct job *job) {
    struct variant *v = (struct variant *)job;
    struct backend_device *d = v->device;
    const struct backend_pipeline *p = v->pipeline;
    struct spirv_code code[SPIRV_COMPUTE + 1] = {0};
    VkDescriptorSetLayout bindless = v->uses_bindless ? d->bindless->layout : VK_NULL_HANDLE;
    const VkPushConstantRange push = {MERGED_PUSH_STAGES, 0, sizeof(VkDeviceAddress)};
    const uint32_t vertex_buffers = v->differences.others & DIFFER_VERTICES ? 0 : p->vertex_buffers;
    if (rewrite_shaders(v, code) && vk_pipeline_layout_find(d, p->sets, bindless, push, &v->layout) >= 0)
        vk_pipeline_compile(d, code, &p->info->desc, vertex_buffers, v->layout, &v->handle);
    NAME(d, PIPELINE, v->handle, p->info->desc.label);
    vk_pipeline_free_code(d, code);
}

/* ---- Adding and finding ---- */

static uint8_t add_field(struct variant *v, uint32_t words) {
    v->words += words;
    return (uint8_t)(v->words - words);
}

static void add_element_fields(struct variant *v, bool passed) {
    const struct pipeline_info *info = v->pipeline->info;
    for (uint32_t i = 0; i < info->binding_count; i++) {
        const struct binding *b = &info->bindings[i];
        if (!(v->differences.elements & bit(b->first)) || is_passed(b) != passed) continue;
        v->element_at[b->first] = add_field(v, field_words(b));
        v->passed_words += passed ? field_words(b) : 0;
        v->uses_bindless |= !is_buffer(b);
        /* A uniform block that ends in an array may have a short range, which only a descriptor bounds. */
        if (b->is.resource != SPIRV_STORAGE_BUFFER && !b->is.tail_stride) continue;
        v->storage[b->first] = &b->is;
        v->zero_bytes = MAX(v->zero_bytes, (uint32_t)align_up(b->is.stride, sizeof(uint32_t)));
    }
}

static void lay_out_record(struct variant *v) {
    const uint32_t others = v->differences.others;
    v->words = ARGUMENT_WORDS;
    v->zero_bytes = ATTRIBUTE_BYTES;
    for (uint32_t buffers = others & DIFFER_VERTICES ? v->pipeline->vertex_buffers : 0; buffers; buffers &= buffers - 1)
        v->vertices_at[lowest_bit(buffers)] = add_field(v, 3);
    if (others & DIFFER_INDICES) v->indices_at = add_field(v, SPIRV_INDICES_WORDS);
    add_element_fields(v, false);
    add_element_fields(v, true);
}

static COLD struct variant *add_variant(struct backend_device *d, struct backend_pipeline *p,
                                        struct differences differences) {
    struct variant *v = mem_alloc(d->heap, 1, sizeof *v);
    if (!v) return NULL;
    *v = (struct variant){.job.run = compile,
                          .differences = differences,
                          .is_costly = vk_variant_costs(p, differences),
                          .device = d,
                          .pipeline = p,
                          .next = p->variants};
    lay_out_record(v);
    if (v->uses_bindless && !vk_bindless_ready(d)) {
        mem_free(d->heap, v);
        return NULL;
    }
    for (uint32_t i = 0; i < p->element_count; i++)
        if (!v->element_at[i]) v->used_sets |= 1u << p->elements[i].set;
    p->variants = v;
    return v;
}

/* With none, `wanted` becomes what a new one should cover. */
static struct variant *look_up(const struct backend_pipeline *p, struct differences *wanted) {
    struct variant *wider = NULL, *latest = NULL;
    uint32_t count = 0;
    for (struct variant *v = p->variants; v; v = v->next, count++) {
        const struct differences *has = &v->differences;
        if (has->elements == wanted->elements && has->others == wanted->others) return v;
        if (vk_variant_costs(p, *has) != vk_variant_costs(p, *wanted)) continue;
        if (has_all(has->elements, wanted->elements) && has_all(has->others, wanted->others)) wider = v;
        if (!latest) latest = v;
    }
    if (count < EXACT_VARIANTS) return NULL;
    if (latest && !wider) {
        wanted->elements |= latest->differences.elements;
        wanted->others |= latest->differences.others;
    }
    return wider;
}

const struct variant *vk_variant_find(struct backend_device *d, struct backend_pipeline *p,
                                      struct differences differences) {
    struct variant *v = look_up(p, &differences);
    if (LIKELY(v && job_done(&v->job))) return v;
    monitor_enter(d->growth);
    v = look_up(p, &differences);
    if (!v) v = add_variant(d, p, differences);
    if (v && !vk_job_ready(d, &v->job)) v = NULL;
    monitor_leave(d->growth);
    return v;
}

bool vk_variants_cancel(struct backend_device *d, struct backend_pipeline *p) {
    bool all = true;
    for (struct variant *v = p->variants; v; v = v->next) all &= job_try_cancel(d->jobs, &v->job);
    return all;
}

void vk_variants_destroy(struct backend_device *d, struct backend_pipeline *p) {
    for (struct variant *v; (v = p->variants); mem_free(d->heap, v)) {
        p->variants = v->next;
        job_cancel(d->jobs, &v->job);
        d->vk.DestroyPipeline(d->handle, v->handle, NULL);
    }
}
