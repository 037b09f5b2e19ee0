#include "webgpu/pipeline.h"

#include "portable/webgpu.h"
#include "webgpu/events.h"
#include "webgpu/formats.h"
#include "webgpu/graphics.h"
#include "webgpu/layout.h"
#include "webgpu/scratch.h"

enum { MAX_EAGER_TEXTURES = 2 }; /* each doubles the variants */

static void sort_elements(const struct backend_device *d, struct backend_pipeline *p) {
    const struct pipeline_info *info = p->info;
    for (const struct binding *b = info->bindings; b != info->bindings + info->binding_count; b++) {
        const uint32_t group = webgpu_group(b->is.resource);
        p->members[group] |= bit(b->first);
        p->group_count = MAX(p->group_count, group + 1);
        if (b->is.resource == SPIRV_STORAGE_BUFFER && b->is.writes) p->written |= bit(b->first);
        if (b->is.resource == SPIRV_SAMPLER || b->is.sampled) p->sampling |= bit(b->first);
        if (b->is.sampled && !b->is.compares) p->filtering |= bit(b->first);
    }
    /* From the last, since that is where the push constants are, which change the most. */
    for (uint32_t i = info->binding_count; i-- > 0 && p->offset_count < d->dynamic_uniforms;) {
        if (info->bindings[i].is.resource != SPIRV_UNIFORM_BUFFER) continue;
        p->dynamic |= bit(i);
        p->offset_count++;
    }
    uint8_t next = 0;
    for (uint64_t rest = p->dynamic; rest; rest &= rest - 1) p->offset_index[lowest_bit(rest)] = next++;
    next = 0;
    for (uint32_t rest = info->vertex_buffers; rest; rest &= rest - 1)
        p->vertex_slots[lowest_bit(rest)] = d->quirks.packs_vertex_slots ? next++ : (uint8_t)lowest_bit(rest);
    p->strip = !p->modules[SPIRV_COMPUTE] && is_strip(info->desc.topology);
}

static pawl_status refuse(struct failure *failure, const struct stage *stage, const char *reason) {
    struct failure named;
    (void)backend_fail(&named, PAWL_ERROR_UNSUPPORTED, "WebGPU cannot run shader \"%.80s\": %s",
                       stage->label ? stage->label : "", reason);
    *failure = named;
    return PAWL_ERROR_UNSUPPORTED;
}

static pawl_status create_module(struct backend_device *d, struct backend_pipeline *p, enum spirv_stage which,
                                 struct failure *failure) {
    const struct stage *stage = &p->info->stages[which];
    if (!stage->code.words) return PAWL_OK;
    const struct spirv_binding *bindings[SPIRV_MAX_BINDINGS];
    for (uint32_t i = 0; i < p->info->binding_count; i++) bindings[i] = &p->info->bindings[i].is;
    const struct spirv_lowering how = {.interface = stage->interface,
                                       .bindings = bindings,
                                       .binding_count = p->info->binding_count,
                                       .reads_stores = d->quirks.reads_stores,
                                       .varyings = &p->varyings,
                                       .swapped_inputs = p->swapped,
                                       .dropped_outputs = outputs_without_target(p->info, which),
                                       .multisampled = p->info->desc.samples > 1};
    struct spirv_error error;
    web_watch_compile(d);
    p->modules[which] = runtime_shader(d, p->info, &how, &error);
    const pawl_status status = web_check_compile(d, true, failure);
    if (!p->modules[which])
        return error.kind == SPIRV_NO_MEMORY ? backend_out_of_memory(failure) : refuse(failure, stage, error.text);
    return status == PAWL_ERROR_DRIVER ? refuse(failure, stage, failure->text) : status;
}

static pawl_status assign_parameter_slots(struct backend_device *d, struct backend_pipeline *p,
                                          struct failure *failure) {
    const struct stage *vertex = &p->info->stages[SPIRV_VERTEX];
    if (!vertex->interface || !(vertex->interface->needs & PAWL_FEATURE_DRAW_PARAMETERS)) return PAWL_OK;
    for (uint32_t rest = p->info->vertex_buffers; rest; rest &= rest - 1)
        p->parameter_slot = p->vertex_slots[lowest_bit(rest)] + 1u;
    const char *reason =
        webgpu_refuses_parameters(vertex->interface, p->parameter_slot, d->max_vertex_buffers, d->max_attributes);
    if (reason) return refuse(failure, vertex, reason);
    p->has_parameters = d->has_draw_parameters = true;
    return PAWL_OK;
}

static struct variant *add_variant(struct backend_device *d, struct backend_pipeline *p, uint64_t unfilterable) {
    struct variant *v = mem_alloc(d->heap, 1, sizeof *v);
    if (!v) return NULL;
    v->unfilterable = unfilterable;
    v->id = ++d->last_variant_id;
    WGPUPipelineLayout layout = web_layout(d, p, v);
    const WGPUComputePipelineDescriptor compute = {
        .label = web_text(p->info->desc.label),
        .layout = layout,
        .compute = {.module = p->modules[SPIRV_COMPUTE], .entryPoint = web_text("main")}};
    if (compute.compute.module) v->compute = wgpu.DeviceCreateComputePipeline(d->handle, &compute);
    else v->render[PAWL_INDEX_16] = web_render_pipeline(d, p, layout, PAWL_INDEX_16);
    if (p->strip) v->render[PAWL_INDEX_32] = web_render_pipeline(d, p, layout, PAWL_INDEX_32);
    wgpu.PipelineLayoutRelease(layout);
    struct variant **link = &p->variants;
    while (*link) link = &(*link)->next;
    return *link = v;
}

struct variant *web_variant(struct backend_device *d, struct backend_pipeline *p, uint64_t unfilterable) {
    for (struct variant *v = p->variants; v; v = v->next)
        if (v->unfilterable == unfilterable) return v;
    if (d->quirks.compiles_here) jobs_count_stall(d->jobs);
    return add_variant(d, p, unfilterable);
}

static pawl_status add_other_variants(struct backend_device *d, struct backend_pipeline *p, struct failure *failure) {
    if (!d->quirks.compiles_here || count_bits(p->filtering) > MAX_EAGER_TEXTURES) return PAWL_OK;
    bool made = true;
    web_watch_compile(d);
    for (uint64_t set = p->filtering; set && made; set = (set - 1) & p->filtering) made = add_variant(d, p, set);
    const pawl_status status = web_check_compile(d, false, failure);
    return made ? status : backend_out_of_memory(failure);
}

pawl_status web_pipeline_compile(struct backend_device *d, struct backend_pipeline *p, struct failure *failure) {
    return d->compiles_on_threads ? add_other_variants(d, p, failure) : PAWL_OK;
}

static pawl_status build(struct backend_device *d, struct backend_pipeline *p, struct failure *failure) {
    static const enum spirv_stage order[] = {SPIRV_FRAGMENT, SPIRV_VERTEX, SPIRV_COMPUTE};
    for (uint32_t i = 0; d->quirks.lacks_bgra_vertices && i < PAWL_MAX_ATTRIBUTES; i++)
        if (p->info->desc.attributes[i].format == PAWL_VERTEX_UNORM8X4_BGRA) p->swapped |= 1u << i;
    for (size_t i = 0; i < COUNT(order); i++) {
        const pawl_status status = create_module(d, p, order[i], failure);
        if (status != PAWL_OK) return status;
    }
    sort_elements(d, p);
    const pawl_status assigned = assign_parameter_slots(d, p, failure);
    if (assigned != PAWL_OK) return assigned;
    web_watch_compile(d);
    /* Only a fragment stage can name the colour targets that the pass will have. */
    if (!p->modules[SPIRV_FRAGMENT] && outputs_without_target(p->info, SPIRV_FRAGMENT) != UINT32_MAX)
        p->modules[SPIRV_FRAGMENT] = web_wgsl(d, NULL, "@fragment fn main() {}");
    const bool made = add_variant(d, p, 0);
    const pawl_status status = web_check_compile(d, true, failure);
    if (!made) return backend_out_of_memory(failure);
    if (status == PAWL_OK && !d->compiles_on_threads) return add_other_variants(d, p, failure);
    return status == PAWL_ERROR_DRIVER ? PAWL_ERROR_UNSUPPORTED : status;
}

pawl_status web_pipeline_create(struct backend_device *d, const struct pipeline_info *info,
                                struct backend_pipeline **pipeline, struct failure *failure) {
    struct backend_pipeline *p = mem_alloc(d->heap, 1, sizeof *p);
    if (!p) return backend_out_of_memory(failure);
    p->info = info;
    const pawl_status status = build(d, p, failure);
    if (status == PAWL_OK) *pipeline = p;
    else web_pipeline_destroy(d, p);
    return status;
}

void web_pipeline_destroy(struct backend_device *d, struct backend_pipeline *p) {
    for (struct variant *v = p->variants, *next; v; v = next) {
        next = v->next;
        for (size_t i = 0; i < COUNT(v->render); i++) RELEASE(RenderPipeline, v->render[i]);
        RELEASE(ComputePipeline, v->compute);
        for (size_t i = 0; i < COUNT(v->group_layouts); i++) RELEASE(BindGroupLayout, v->group_layouts[i]);
        mem_free(d->heap, v);
    }
    for (size_t i = 0; i < COUNT(p->modules); i++) RELEASE(ShaderModule, p->modules[i]);
    mem_free(d->heap, p);
}
