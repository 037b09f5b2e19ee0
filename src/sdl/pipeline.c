#include "sdl/pipeline.h"

#include "sdl/shader.h"
#include "spirv/window.h"

#include <string.h>

static bool has_stage(const struct pipeline_info *info, enum spirv_stage stage) {
    return info->stages[stage].code.words;
}

static pawl_status compile_compute(struct backend_device *d, const struct pipeline_info *info, struct variant *v,
                                   struct failure *failure) {
    const struct stage_layout *layout = &v->stages[0];
    const uint32_t *workgroup = info->stages[SPIRV_COMPUTE].interface->workgroup;
    struct rewrite rewrite;
    struct spirv_code code;
    sdl_layout_plan(info, SPIRV_COMPUTE, v->windowed, &v->stages[0]);
    sdl_plan_rewrite(info, SPIRV_COMPUTE, layout, &rewrite);
    const pawl_status status = sdl_rewrite(d, &info->stages[SPIRV_COMPUTE], &rewrite, &code, failure);
    if (status != PAWL_OK) return status;
    const SDL_GPUComputePipelineCreateInfo create = {
        .code_size = code.count * sizeof *code.words,
        .code = (const Uint8 *)code.words,
        .entrypoint = "main",
        .format = SDL_GPU_SHADERFORMAT_SPIRV,
        .num_samplers = sampler_slots(layout),
        .num_readonly_storage_buffers = layout->reads.count,
        .num_readwrite_storage_textures = layout->images.count,
        .num_readwrite_storage_buffers = layout->writes.count,
        .num_uniform_buffers = push_slots(layout),
        .threadcount_x = workgroup[0],
        .threadcount_y = workgroup[1],
        .threadcount_z = workgroup[2],
        .props = sdl_name(d, SDL_PROP_GPU_COMPUTEPIPELINE_CREATE_NAME_STRING, info->desc.label),
    };
    v->compute = SDL_CreateGPUComputePipeline(d->handle, &create);
    SDL_DestroyProperties(create.props);
    mem_free(d->heap, code.words);
    return v->compute ? PAWL_OK : sdl_fail(failure, "compile a pipeline");
}

static pawl_status take_shader(struct backend_device *d, const struct pipeline_info *info, enum spirv_stage stage,
                               struct variant *v, struct compiled_shader **shader, struct failure *failure) {
    sdl_layout_plan(info, stage, v->windowed, &v->stages[stage]);
    return sdl_shader_take(d, info, stage, &v->stages[stage], shader, failure);
}

static pawl_status compile_graphics(struct backend_device *d, const struct backend_pipeline *p, struct variant *v,
                                    struct failure *failure) {
    struct compiled_shader *vertex = NULL, *fragment = NULL;
    pawl_status status = take_shader(d, p->info, SPIRV_VERTEX, v, &vertex, failure);
    if (status == PAWL_OK) status = take_shader(d, p->info, SPIRV_FRAGMENT, v, &fragment, failure);
    if (status == PAWL_OK) {
        v->graphics = sdl_graphics_create(d, p, vertex->handle, fragment->handle);
        if (!v->graphics) status = sdl_fail(failure, "compile a pipeline");
    }
    sdl_shader_put_back(d, vertex);
    sdl_shader_put_back(d, fragment);
    return status;
}

pawl_status sdl_pipeline_variant(struct backend_device *d, struct backend_pipeline *p, struct windowing windowed,
                                 const struct variant **variant, struct failure *failure) {
    /* One window on storage makes all of them so, which keeps the variants few. */
    windowed.by_table |= p->always_windowed | (windowed.by_table & p->storage ? p->storage : 0);
    for (*variant = p->variants; *variant; *variant = (*variant)->next)
        if ((*variant)->windowed.by_table == windowed.by_table &&
            (*variant)->windowed.by_instance == windowed.by_instance)
            return PAWL_OK;
    struct variant *v = mem_alloc(d->heap, 1, sizeof *v);
    if (!v) return sdl_out_of_memory(failure);
    v->windowed = windowed;
    const pawl_status status = has_stage(p->info, SPIRV_COMPUTE) ? compile_compute(d, p->info, v, failure)
                                                                 : compile_graphics(d, p, v, failure);
    if (status != PAWL_OK) {
        mem_free(d->heap, v);
        return status;
    }
    v->next = p->variants;
    *variant = p->variants = v;
    return PAWL_OK;
}

static struct backend_pipeline describe(const struct backend_device *d, const struct pipeline_info *info) {
    struct backend_pipeline p = {.info = info};
    uint32_t blocks = 0, largest = 0;
    for (const struct binding *b = info->bindings; b < info->bindings + info->binding_count; b++) {
        if (b->is.resource == SPIRV_STORAGE_BUFFER) p.storage |= bit(b->first);
        if (b->is.resource != SPIRV_UNIFORM_BUFFER) continue;
        p.uniforms |= bit(b->first);
        if (b->stages == 1u << SPIRV_VERTEX && b->is.size) p.can_go_by_instance |= bit(b->first);
        blocks++;
        largest = MAX(largest, b->is.size);
    }
    if (p.can_go_by_instance && (d->instance->fast_paths == PAWL_FAST_PATHS_OFF || needs_instances(info)))
        p.can_go_by_instance = 0;
    p.pushes_all = blocks < STAGE_PUSHES && largest <= PUSH_BYTES;
    /* Without robust access, only a window keeps a shader within its buffer. */
    p.always_windowed = d->instance->is_plain ? p.storage : 0;
    for (size_t i = 0; i < COUNT(info->desc.colors); i++) p.blends |= info->desc.colors[i].blend != PAWL_BLEND_NONE;
    uint8_t slot = 0;
    for (uint32_t i = 0; i < COUNT(p.vertex_slots); i++)
        p.vertex_slots[i] = info->vertex_buffers & bit(i) ? slot++ : NO_SLOT;
    return p;
}

/* Textures have the same slots in every variant. */
static void find_fragment_slots(struct backend_pipeline *p, const struct slots *textures) {
    memset(p->fragment_slots, NO_SLOT, sizeof p->fragment_slots);
    for (uint32_t slot = 0; slot < textures->count; slot++) {
        const struct binding *b = &p->info->bindings[textures->elements[slot]];
        if (b->is.resource == SPIRV_TEXTURE_SAMPLER && b->stages == 1u << SPIRV_FRAGMENT)
            p->fragment_slots[b->first] = (uint8_t)slot;
    }
}

/* Vulkan allows that only with the feature maintenance4. */
static bool has_wider_output_than_input(const struct pipeline_info *info) {
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS && has_stage(info, SPIRV_FRAGMENT); i++) {
        const uint32_t taken = info->stages[SPIRV_FRAGMENT].interface->inputs[i].components;
        if (taken && taken < info->stages[SPIRV_VERTEX].interface->outputs[i].components) return true;
    }
    return false;
}

pawl_status sdl_pipeline_create(struct backend_device *d, const struct pipeline_info *info,
                                struct backend_pipeline **pipeline, struct failure *failure) {
    if (d->instance->is_plain && (info->desc.depth.bias_clamp != 0 || has_wider_output_than_input(info)))
        return backend_fail(
            failure, PAWL_ERROR_UNSUPPORTED, "%s needs an SDL device that was made with pawl_sdl_prepare",
            info->desc.depth.bias_clamp != 0 ? "`bias_clamp`"
                                             : "a vertex output with more components than its fragment input");
    pawl_status status = sdl_layout_check(info, failure);
    if (status != PAWL_OK) return status;
    const struct backend_pipeline described = describe(d, info);
    struct backend_pipeline *p = mem_copy(d->heap, &described, sizeof described);
    if (!p) return sdl_out_of_memory(failure);
    const struct variant *usual;
    status = sdl_pipeline_variant(d, p, (struct windowing){0}, &usual, failure);
    if (status != PAWL_OK) {
        mem_free(d->heap, p);
        return status;
    }
    find_fragment_slots(p, &usual->stages[SPIRV_FRAGMENT].textures);
    *pipeline = p;
    return PAWL_OK;
}

void sdl_pipeline_destroy(struct backend_device *d, struct backend_pipeline *p) {
    for (struct variant *v = p->variants, *next; v; v = next) {
        next = v->next;
        SDL_ReleaseGPUGraphicsPipeline(d->handle, v->graphics);
        SDL_ReleaseGPUComputePipeline(d->handle, v->compute);
        mem_free(d->heap, v);
    }
    mem_free(d->heap, p);
    sdl_note_release(d, 0);
}
