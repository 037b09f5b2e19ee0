#include "vulkan/pipeline/variant.h"

#include "spirv/merge/merge.h"
#include "util/lock.h"
#include "vulkan/pipeline/layout.h"
#include "vulkan/resource/bindless.h"

/* A pipeline gets this many exact variants. After that it reuses a superset, or adds one that also covers the last. */
enum { EXACT_VARIANTS = 4 };

/* A shader that fetches its own vertices must give the same values as the hardware. So attributes must be plain words
 * that need no conversion or default components, and reads past the end must give zeros, as robust ranges do. */
static bool can_fetch(const struct backend_device *d, const struct pipeline_info *info) {
    for (uint32_t location = 0; location < PAWL_MAX_ATTRIBUTES; location++) {
        const pawl_vertex_format format = info->desc.attributes[location].format;
        const uint32_t components = vertex_formats[format].components;
        if (vertex_formats[format].size != 4 * components ||
            info->stages[SPIRV_VERTEX].interface->inputs[location].components > components)
            return false;
    }
    return d->paths.robust_ranges;
}

static bool fits_bindless(const struct binding *b) {
    return (b->is.resource == SPIRV_TEXTURE || b->is.resource == SPIRV_TEXTURE_SAMPLER) && b->is.count == 1 &&
           b->stages == bit(SPIRV_FRAGMENT);
}

bool vk_may_rewrite(const struct pipeline_info *info, enum spirv_stage stage) {
    for (uint32_t i = 0; stage == SPIRV_FRAGMENT && i < info->binding_count; i++)
        if (fits_bindless(&info->bindings[i])) return true;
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

void vk_variants_plan(const struct backend_device *d, struct backend_pipeline *p) {
    const struct pipeline_info *info = p->info;
    uint64_t locations = d->paths.bindless ? free_locations(d, info) : 0;
    for (const struct binding *b = info->bindings; b != info->bindings + info->binding_count; b++) {
        if (b->is.count != 1) continue;
        if (b->is.resource == SPIRV_UNIFORM_BUFFER && b->stages == bit(SPIRV_VERTEX)) p->mergeable |= bit(b->first);
        if (fits_bindless(b) && locations) {
            p->mergeable |= bit(b->first);
            locations &= locations - 1;
        }
    }
    p->can_fetch = can_fetch(d, info);
}

struct rewrite {
    struct spirv_merging how;
    struct spirv_merged_block blocks[MAX_ELEMENTS];
    struct spirv_merged_texture textures[MAX_ELEMENTS];
    struct spirv_merged_input inputs[PAWL_MAX_ATTRIBUTES];
};

static void describe_rewrite(const struct variant *v, struct rewrite *w) {
    const struct backend_pipeline *p = v->pipeline;
    const struct pipeline_info *info = p->info;
    struct spirv_merging *how = &w->how;
    *how = (struct spirv_merging){.record_size = 4 * v->words,
                                  .blocks = w->blocks,
                                  .inputs = w->inputs,
                                  .textures = w->textures,
                                  .table_set = SET_BINDLESS};
    uint64_t locations = free_locations(v->device, info);
    for (uint32_t i = 0; i < info->binding_count; i++) {
        const struct spirv_move *move = &p->moves[i];
        const uint32_t element = info->bindings[i].first, at = 4u * v->element_at[element];
        if (!at) continue;
        if (p->elements[element].is_texture) {
            w->textures[how->texture_count++] =
                (struct spirv_merged_texture){move->set, move->binding, at, lowest_bit(locations)};
            locations &= locations - 1;
        } else {
            w->blocks[how->block_count++] = (struct spirv_merged_block){move->set, move->binding, at};
        }
    }
    for (uint32_t location = 0; v->fetches && location < PAWL_MAX_ATTRIBUTES; location++) {
        const pawl_attribute *a = &info->desc.attributes[location];
        if (!a->format) continue;
        w->inputs[how->input_count++] =
            (struct spirv_merged_input){.location = location,
                                        .at = 4u * v->vertices_at[a->buffer],
                                        .offset = a->offset,
                                        .stride = info->desc.buffers[a->buffer].stride,
                                        .components = vertex_formats[a->format].components,
                                        .per_instance = info->desc.buffers[a->buffer].per_instance};
    }
}

static bool rewrite_shaders(const struct variant *v, struct spirv_code *code) {
    const pawl_allocator *heap = v->device->heap;
    struct rewrite w;
    describe_rewrite(v, &w);
    struct spirv_error error;
    if (!vk_pipeline_harden(v->device, v->pipeline, code, &error)) return false;
    for (enum spirv_stage stage = SPIRV_VERTEX; stage <= (v->uses_bindless ? SPIRV_FRAGMENT : SPIRV_VERTEX); stage++) {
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
    const VkPushConstantRange push = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(VkDeviceAddress)};
    if (rewrite_shaders(v, code) && vk_pipeline_layout_find(d, p->sets, bindless, push, &v->layout) >= 0)
        vk_pipeline_compile(d, code, &p->info->desc, v->fetches ? 0 : p->vertex_buffers, v->layout, &v->handle);
    NAME(d, PIPELINE, v->handle, p->info->desc.label);
    vk_pipeline_free_code(d, code);
}

static uint8_t add_field(struct variant *v, uint32_t words) {
    v->words += words;
    return (uint8_t)(v->words - words);
}

static COLD struct variant *add_variant(struct backend_device *d, struct backend_pipeline *p, uint64_t elements,
                                        bool fetches) {
    for (uint64_t left = elements; left; left &= left - 1)
        if (p->elements[lowest_bit(left)].is_texture && !vk_bindless_ready(d)) return NULL;
    struct variant *v = mem_alloc(d->heap, 1, sizeof *v);
    if (!v) return NULL;
    *v = (struct variant){.job.run = compile,
                          .elements = elements,
                          .fetches = fetches,
                          .words = ARGUMENT_WORDS,
                          .device = d,
                          .pipeline = p,
                          .next = p->variants};
    for (uint32_t i = 0; i < p->element_count; i++)
        if (!(elements & bit(i))) v->used_sets |= 1u << p->elements[i].set;
    for (; elements; elements &= elements - 1) {
        const bool is_texture = p->elements[lowest_bit(elements)].is_texture;
        v->element_at[lowest_bit(elements)] = add_field(v, is_texture ? 1 : 2);
        v->uses_bindless |= is_texture;
    }
    for (uint32_t buffers = fetches ? p->vertex_buffers : 0; buffers; buffers &= buffers - 1)
        v->vertices_at[lowest_bit(buffers)] = add_field(v, 3);
    p->variants = v;
    return v;
}

/* With none, `count` is how many the pipeline has. */
static struct variant *look_up(const struct backend_pipeline *p, uint64_t elements, bool fetches, uint32_t *count) {
    struct variant *wider = NULL;
    *count = 0;
    for (struct variant *v = p->variants; v; v = v->next, ++*count) {
        if (v->elements == elements && v->fetches == fetches) return v;
        if (has_all(v->elements, elements) && v->fetches >= fetches) wider = v;
    }
    return *count < EXACT_VARIANTS ? NULL : wider;
}

const struct variant *vk_variant_find(struct backend_device *d, struct backend_pipeline *p, uint64_t elements,
                                      bool fetches) {
    uint32_t count = 0;
    struct variant *v = look_up(p, elements, fetches, &count);
    if (UNLIKELY(!v || !job_done(&v->job))) {
        monitor_enter(d->growth);
        v = look_up(p, elements, fetches, &count);
        const struct variant *last = count < EXACT_VARIANTS ? NULL : p->variants;
        if (!v) v = add_variant(d, p, elements | (last ? last->elements : 0), fetches || (last && last->fetches));
        if (v && !vk_job_ready(d, &v->job)) v = NULL;
        monitor_leave(d->growth);
    }
    return v && v->handle ? v : NULL;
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
