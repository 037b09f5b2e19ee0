#include "vulkan/replay/kernel.h"

#include "vulkan/replay/bind.h"

#include "guard.comp.h"
#include "spans.comp.h"
#include "texels.comp.h"

static const struct {
    const pawl_shader_desc *shader;
    uint32_t push_bytes, binding_count;
    enum spirv_resource resource; /* of all its bindings */
} recipes[KERNEL_COUNT] = {
    [KERNEL_GUARD] = {&guard_comp, sizeof(guard_comp_push), 2, SPIRV_STORAGE_BUFFER},
    [KERNEL_SPANS] = {&spans_comp, sizeof(struct scatter_push), 0, SPIRV_STORAGE_BUFFER},
    [KERNEL_TEXELS] = {&texels_comp, sizeof(struct scatter_push), 1, SPIRV_STORAGE_TEXTURE},
};

/* The shaders name their sets and bindings as they will be, and need no hardening. */
static VkResult build(struct backend_device *d, enum kernel_id id) {
    if (d->kernels[id].pipeline) vk_pipeline_destroy(d, d->kernels[id].pipeline); /* of an attempt that failed */
    struct backend_pipeline *p = d->kernels[id].pipeline = mem_alloc(d->heap, 1, sizeof *p);
    if (!p) return VK_ERROR_OUT_OF_HOST_MEMORY;
    struct binding bindings[2];
    for (uint32_t i = 0; i < COUNT(bindings); i++)
        bindings[i] = (struct binding){
            .is = {.count = 1, .resource = recipes[id].resource}, .first = i, .stages = 1 << SPIRV_COMPUTE};
    p->point = VK_PIPELINE_BIND_POINT_COMPUTE;
    TRY(vk_pipeline_plan(d, bindings, recipes[id].binding_count, recipes[id].push_bytes, p));
    const pawl_shader_desc *shader = recipes[id].shader;
    const struct spirv_code code[] = {[SPIRV_COMPUTE] = {(uint32_t *)shader->spirv, shader->spirv_size / 4}};
    TRY(vk_pipeline_compile(d, code, NULL, 0, p->layout, &p->handle));
    NAME(d, PIPELINE, p->handle, shader->label);
    return VK_SUCCESS;
}

static void run_build(struct job *job) {
    struct kernel *kernel = (struct kernel *)job;
    kernel->result = build(kernel->device, (enum kernel_id)(kernel - kernel->device->kernels));
}

static struct kernel *find_kernel(struct backend_device *d, enum kernel_id id) {
    struct kernel *kernel = &d->kernels[id];
    if (!kernel->device)
        *kernel = (struct kernel){.job = {.run = run_build, .kind = id == KERNEL_GUARD ? JOB_DUE : JOB_ORDINARY},
                                  .device = d};
    return kernel;
}

void vk_expect_indirect(struct backend_device *d) { job_start(d->jobs, &find_kernel(d, KERNEL_GUARD)->job); }

bool vk_kernel_ready(struct replay *r, enum kernel_id id) {
    struct kernel *kernel = find_kernel(r->device, id);
    if (id != KERNEL_GUARD) return vk_job_ready(r->device, &kernel->job) && kernel->result >= 0;
    job_need(r->device->jobs, &kernel->job);
    if (kernel->result < 0) { /* the memory that it lacked may be there by now */
        jobs_count_stall(r->device->jobs);
        run_build(&kernel->job);
    }
    return vk_succeeds(r, kernel->result);
}

void vk_kernel_run(struct replay *r, enum kernel_id id, const struct cmd *const *bound, const void *push,
                   uint64_t groups) {
    const struct backend_pipeline *p = r->device->kernels[id].pipeline;
    if (vk_must_split(r) && !vk_split(r, false)) return;
    r->vk->CmdBindPipeline(r->commands, p->point, p->handle);
    if (p->used_sets && !vk_bind_sets(r, p, p->layout, bound, p->used_sets)) return;
    r->vk->CmdPushConstants(r->commands, p->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, recipes[id].push_bytes, push);
    r->vk->CmdDispatch(r->commands, (uint32_t)MIN(groups, r->device->limits[PAWL_LIMIT_MAX_WORKGROUPS]), 1, 1);
}

void vk_kernels_destroy(struct backend_device *d) {
    for (struct kernel *kernel = d->kernels; kernel != d->kernels + KERNEL_COUNT; kernel++) {
        if (kernel->job.state != JOB_IDLE) job_cancel(d->jobs, &kernel->job);
        if (kernel->pipeline) vk_pipeline_destroy(d, kernel->pipeline);
    }
}
