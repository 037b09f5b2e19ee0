#include "sdl/pipeline.h"

static bool has_stage(const struct pipeline_info *info, enum spirv_stage stage) {
    return info->stages[stage].code.words;
}

SDL_GPUComputePipeline *sdl_compute_create(const struct backend_device *d, struct spirv_code code,
                                           const struct slot_counts *counts, const uint32_t workgroup[3],
                                           const char *label) {
    const SDL_GPUComputePipelineCreateInfo info = {
        .code_size = code.count * sizeof *code.words,
        .code = (const Uint8 *)code.words,
        .entrypoint = "main",
        .format = SDL_GPU_SHADERFORMAT_SPIRV,
        .num_samplers = counts->samplers,
        .num_readonly_storage_buffers = counts->reads,
        .num_readwrite_storage_textures = counts->images,
        .num_readwrite_storage_buffers = counts->writes,
        .num_uniform_buffers = counts->uniforms,
        .threadcount_x = workgroup[0],
        .threadcount_y = workgroup[1],
        .threadcount_z = workgroup[2],
        .props = sdl_name(d, SDL_PROP_GPU_COMPUTEPIPELINE_CREATE_NAME_STRING, label),
    };
    SDL_GPUComputePipeline *handle = sdl3.CreateGPUComputePipeline(d->handle, &info);
    sdl3.DestroyProperties(info.props);
    return handle;
}

static bool compile(const struct backend_device *d, struct backend_pipeline *p, const struct spirv_code code[3]) {
    if (has_stage(p->info, SPIRV_COMPUTE)) {
        p->compute = sdl_compute_create(d, code[SPIRV_COMPUTE], &p->stages[SPIRV_COMPUTE].counts,
                                        p->info->stages[SPIRV_COMPUTE].interface->workgroup, p->info->desc.label);
        return p->compute != NULL;
    }
    p->graphics = sdl_graphics_create(d, p->info, code, p->stages);
    return p->graphics != NULL;
}

/* What the pipeline needs that SDL's default Vulkan 1.0 device lacks, or NULL. */
static const char *beyond_vulkan_1_0(const struct pipeline_info *info) {
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS && has_stage(info, SPIRV_FRAGMENT); i++) {
        const uint32_t taken = info->stages[SPIRV_FRAGMENT].interface->inputs[i].components;
        if (taken && taken < info->stages[SPIRV_VERTEX].interface->outputs[i].components)
            return "a vertex output with more components than its fragment input";
    }
    return info->desc.depth.bias_clamp != 0 ? "`bias_clamp`" : NULL;
}

pawl_status sdl_pipeline_create(struct backend_device *d, const struct pipeline_info *info,
                                struct backend_pipeline **pipeline, struct failure *failure) {
    const char *missing = d->instance->is_vulkan_1_0 ? beyond_vulkan_1_0(info) : NULL;
    if (missing)
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED,
                            "%s needs an SDL device that was made with pawl_sdl_prepare", missing);
    struct backend_pipeline *p = mem_alloc(d->heap, 1, sizeof *p);
    if (!p) return backend_out_of_memory(failure);
    p->info = info;
    struct spirv_code code[COUNT(p->stages)] = {0};
    pawl_status status = PAWL_OK;
    for (enum spirv_stage stage = SPIRV_VERTEX; stage <= SPIRV_COMPUTE && status == PAWL_OK; stage++)
        if (has_stage(info, stage)) status = sdl_lay_out(d, info, stage, &p->stages[stage], &code[stage], failure);
    if (status == PAWL_OK && !compile(d, p, code)) status = sdl_fail(failure, "compile a pipeline");
    for (size_t i = 0; i < COUNT(code); i++) mem_free(d->heap, code[i].words);
    if (status == PAWL_OK) *pipeline = p;
    else mem_free(d->heap, p);
    return status;
}

void sdl_pipeline_destroy(struct backend_device *d, struct backend_pipeline *p) {
    sdl3.ReleaseGPUGraphicsPipeline(d->handle, p->graphics);
    sdl3.ReleaseGPUComputePipeline(d->handle, p->compute);
    sdl_note_release(d, 0);
    mem_free(d->heap, p);
}
