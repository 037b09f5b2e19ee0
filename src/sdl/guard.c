/* Indirect arguments go through the same guard as on Vulkan, which here is a pipeline like any other. */
#include "sdl/replay.h"

#include "guard.comp.h"

enum { GIVEN, SAFE, PUSH, ELEMENTS }; /* by rising slot */

struct kernel {
    struct spirv_code code;
    struct spirv_interface interface;
    struct binding bindings[ELEMENTS];
    struct pipeline_info info;
    struct backend_pipeline *pipeline;
};

static pawl_status build_guard(struct backend_device *d, struct failure *failure) {
    struct kernel *k = d->guard = mem_alloc(d->heap, 1, sizeof *k);
    struct spirv_error error;
    if (!k || !spirv_load(d->heap, guard_comp.spirv, guard_comp.spirv_size, &k->code, &error) ||
        !spirv_reflect(d->heap, k->code, NULL, &k->interface, &error))
        return sdl_out_of_memory(failure);
    for (uint32_t i = 0; i < ELEMENTS; i++)
        k->bindings[i] = (struct binding){.is = k->interface.bindings[i], .first = i, .stages = 1u << SPIRV_COMPUTE};
    k->info = (struct pipeline_info){.stages[SPIRV_COMPUTE] = {.code = k->code, .interface = &k->interface},
                                     .bindings = k->bindings,
                                     .binding_count = ELEMENTS,
                                     .element_count = ELEMENTS,
                                     .desc.label = "pawl guard"};
    return sdl_pipeline_create(d, &k->info, &k->pipeline, failure);
}

void sdl_guard_destroy(struct backend_device *d) {
    struct kernel *k = d->guard;
    if (!k) return;
    if (k->pipeline) sdl_pipeline_destroy(d, k->pipeline);
    spirv_interface_free(d->heap, &k->interface);
    mem_free(d->heap, k->code.words);
    mem_free(d->heap, k);
}

bool sdl_guard_reserve(struct replay *r, uint64_t size) {
    struct backend_device *d = r->device;
    if (r->status == PAWL_OK && !d->guard) r->status = build_guard(d, r->failure);
    if (r->status != PAWL_OK || (d->arguments && d->arguments->size >= size)) return r->status == PAWL_OK;
    const uint64_t limit = sdl_limit(d, PAWL_LIMIT_MAX_BUFFER_SIZE);
    if (size > limit) {
        SDL_OutOfMemory();
        return sdl_stop(r, "hold a pass's indirect arguments");
    }
    if (d->arguments) sdl_buffer_destroy(d, d->arguments); /* SDL keeps it for the commands that use it */
    d->arguments = NULL;
    const struct buffer_info info = {.label = "pawl arguments",
                                     .size = MIN(MAX(2 * size, 4 * KIB), limit),
                                     .usage = PAWL_BUFFER_INDIRECT | PAWL_BUFFER_STORAGE};
    r->status = sdl_buffer_create(d, &info, &d->arguments, r->failure);
    return r->status == PAWL_OK;
}

void sdl_guard(struct replay *r, const struct guard_run *run) {
    struct backend_device *d = r->device;
    const bool first_instances = d->instance->found.adapter.is.features & PAWL_FEATURE_INDIRECT_FIRST_INSTANCE;
    struct guard_comp_push push = {.first = (uint32_t)(run->offset / 4),
                                   .count = run->count,
                                   .words = run->bytes_each / 4,
                                   .limit = (uint32_t)MIN(run->limit, UINT32_MAX),
                                   .first_instances = first_instances ? UINT32_MAX : 0};
    struct backend_buffer pushed = {.host.bytes = (char *)&push};
    const struct cmd binds[] = {
        {.index = GIVEN, .range = {run->from, 0, run->from->size}},
        {.index = SAFE, .range = {d->arguments, run->to_offset, d->arguments->size - run->to_offset}},
        {.index = PUSH, .range = {&pushed, 0, sizeof push}},
    };
    struct binder b;
    sdl_bind_pipeline(&b, d->guard->pipeline);
    for (size_t i = 0; i < COUNT(binds); i++) sdl_bind_buffer(&b, &binds[i]);
    const uint32_t groups = divide_up(run->count, GUARD_COMP_WORKGROUP_X);
    sdl_dispatch(r, &b, &(struct cmd){.kind = CMD_DISPATCH, .dispatch = {groups, 1, 1}});
}
