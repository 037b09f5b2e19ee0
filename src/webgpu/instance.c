#include "webgpu/instance.h"

#include "webgpu/adapter.h"
#include "webgpu/errors.h"

#include <pawl/webgpu.h>

void web_instance_destroy(struct backend_instance *instance) {
    for (uint32_t i = 0; i < instance->count; i++) wgpuAdapterRelease(instance->handles[i]);
    RELEASE(Instance, instance->handle);
    mem_free(instance->heap, instance);
}

static void adopt(struct backend_instance *instance, const pawl_webgpu_handles *given) {
    if (given->instance) wgpuInstanceAddRef(given->instance);
    wgpuAdapterAddRef(given->adapter);
    instance->handle = given->instance;
    instance->handles[instance->count++] = given->adapter;
    instance->adopted = given->device;
}

pawl_status web_instance_create(const struct instance_info *info, struct backend_instance **instance,
                                const struct adapter **adapters, uint32_t *count, struct failure *failure) {
    struct backend_instance *made = mem_alloc(info->heap, 1, sizeof *made);
    if (!made) return web_out_of_memory(failure);
    made->heap = info->heap;
    made->fast_paths = info->fast_paths;
    runtime_start(info);
    if (info->adopted) adopt(made, info->adopted);
    else if ((made->handle = runtime_instance()))
        made->count = runtime_adapters(made->handle, made->handles, MAX_ADAPTERS);
    if (made->count == 0) {
        web_instance_destroy(made);
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "WebGPU has no adapter. " RUNTIME_REMEDY);
    }
    for (uint32_t i = 0; i < made->count; i++) made->adapters[i] = web_describe(made->handles[i], made->adopted);
    *instance = made;
    *adapters = made->adapters;
    *count = made->count;
    return PAWL_OK;
}
