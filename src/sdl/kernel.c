#include "sdl/replay.h"

#include "shader_cache.h"
#include "vulkan/pass/indirect.h"

#include "guard.comp.h"
#include "pack_float.h"
#include "pack_sint.h"
#include "pack_small_sint.h"
#include "pack_small_uint.h"
#include "pack_uint.h"

static const pawl_shader_desc *const shaders[KERNEL_COUNT] = {&guard_comp, &pack_float,      &pack_sint,
                                                              &pack_uint,  &pack_small_sint, &pack_small_uint};

void sdl_own_start(const struct backend_device *d, struct own_pipeline *own, void (*compile)(struct job *job)) {
    if (own->device) return;
    *own = (struct own_pipeline){
        .job = {.run = compile, .kind = own == &d->kernels[KERNEL_GUARD] ? JOB_DUE : JOB_SPECULATIVE}, .device = d};
    job_start(d->jobs, &own->job);
}

void *sdl_own_await(struct replay *r, struct own_pipeline *own) {
    if (r->status != PAWL_OK) return NULL;
    job_need(r->device->jobs, &own->job);
    if (!own->handle) { /* it may work by now, and SDL keeps an error for each thread */
        jobs_count_stall(r->device->jobs);
        own->job.run(&own->job);
    }
    if (!own->handle) sdl_stop(r, "compile a pipeline");
    return own->handle;
}

static struct slot_counts counts_of(enum kernel kernel) {
    const bool guards = kernel == KERNEL_GUARD, loads_image = kernel >= KERNEL_PACK_SMALL_SINT;
    return (struct slot_counts){
        .samplers = !guards && !loads_image, .reads = guards, .images = loads_image, .writes = 1, .uniforms = 1};
}

static void compile_kernel(struct job *job) {
    struct own_pipeline *own = CONTAINER_OF(job, struct own_pipeline, job);
    const struct backend_device *d = own->device;
    const enum kernel kernel = (enum kernel)(own - d->kernels);
    const struct slot_counts counts = counts_of(kernel);
    const struct spirv_move moves[] = {
        {PAWL_SLOT(1, 0), counts.images, 0}, {PAWL_SLOT(1, 1), 1, counts.images}, {PAWL_SLOT_PUSH, 2, 0}};
    const struct spirv_hardening hardening = {.entry = "main", .moves = moves, .move_count = COUNT(moves)};
    const uint32_t workgroup[3] = {kernel == KERNEL_GUARD ? GUARD_COMP_WORKGROUP_X : PACK_UINT_WORKGROUP_X,
                                   kernel == KERNEL_GUARD ? GUARD_COMP_WORKGROUP_Y : PACK_UINT_WORKGROUP_Y, 1};
    struct spirv_code code;
    struct spirv_error error;
    if (!shader_cache_harden(d->shader_cache, code_of(shaders[kernel]), &hardening, &code, &error)) {
        sdl_no_memory();
        return;
    }
    own->handle = sdl_compute_create(d, code, &counts, workgroup, shaders[kernel]->label);
    mem_free(d->heap, code.words);
}

void sdl_expect_kernel(struct backend_device *d, enum kernel kernel) {
    sdl_own_start(d, &d->kernels[kernel], compile_kernel);
}

void sdl_expect_indirect(struct backend_device *d) { sdl_expect_kernel(d, KERNEL_GUARD); }

void sdl_run_kernel(struct replay *r, enum kernel kernel, const struct kernel_args *args) {
    const struct dispatch dispatch = {.pipeline = sdl_own_await(r, &r->device->kernels[kernel]),
                                      .counts = counts_of(kernel),
                                      .samplers[0] = {args->texture, r->device->any_sampler},
                                      .reads[0] = args->from,
                                      .images[0].texture = args->texture,
                                      .writes[0].buffer = args->to,
                                      .uniforms = args->push,
                                      .uniform_size = args->push_size,
                                      .groups = (uint32_t[]){args->groups_x, args->groups_y, 1}};
    sdl_dispatch(r, &dispatch);
}

/* Indirect arguments go through the same guard as on Vulkan. */
static void guard_run(void *replay, const struct indirect_run *run) {
    struct replay *r = replay;
    struct backend_device *d = r->device;
    const uint32_t bytes = indirect_bytes(run->first);
    const uint64_t limit = run->indices ? run->indices->range.size >> index_shift(run->indices->index)
                                        : sdl_limit(d, PAWL_LIMIT_MAX_WORKGROUPS);
    const bool first_instances = d->instance->gpu.adapter.is.features & PAWL_FEATURE_INDIRECT_FIRST_INSTANCE;
    struct guard_comp_push push = {.first = (uint32_t)(run->first->indirect.offset / 4),
                                   .count = run->count,
                                   .words = bytes / 4,
                                   .limit = (uint32_t)MIN(limit, UINT32_MAX),
                                   .first_instances = first_instances ? UINT32_MAX : 0,
                                   .gap = ((int32_t)run->step - (int32_t)bytes) / 4,
                                   .safe_first = (uint32_t)(run->safe_offset / 4)};
    SDL_GPUBuffer *given = sdl_prepare_buffer(r, run->first->indirect.buffer, ROLE_COMPUTE_STORAGE);
    sdl_run_kernel(r, KERNEL_GUARD,
                   &(struct kernel_args){given, d->scratch->handle, NULL, &push, sizeof push,
                                         divide_up(run->count, GUARD_COMP_WORKGROUP_X), 1});
}

void sdl_guard_dispatch(struct replay *r, const struct cmd *cmd) {
    if (sdl_reserve_scratch(r, indirect_bytes(cmd))) guard_run(r, &(struct indirect_run){.first = cmd, .count = 1});
}

void sdl_guard_draws(struct replay *r, const struct pass *pass, uint64_t size) {
    if (sdl_reserve_scratch(r, size)) indirect_gather(pass, NULL, guard_run, r);
}
