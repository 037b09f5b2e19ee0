/* The life of a device, and the back end's table of functions. */
#include "util/clock.h"
#include "util/crew.h"
#include "util/lock.h"
#include "util/thread.h"
#include "vulkan/device/allocator.h"
#include "vulkan/device/backlog.h"
#include "vulkan/device/formats.h"
#include "vulkan/instance.h"
#include "vulkan/interop/share.h"
#include "vulkan/pipeline/layout.h"
#include "vulkan/pipeline/table.h"
#include "vulkan/pipeline/variant.h"
#include "vulkan/present/surface.h"
#include "vulkan/replay/barrier.h"
#include "vulkan/replay/context.h"
#include "vulkan/replay/kernel.h"
#include "vulkan/replay/range_tree.h"
#include "vulkan/resource/bindless.h"
#include "vulkan/resource/buffer_pool.h"
#include "vulkan/submit.h"
#include "vulkan/upload.h"

/* A device, and the state that it points to. */
struct device_storage {
    struct backend_device device;
    struct backlog backlog;
    struct buffer_pool buffer_pools[POOL_COUNT];
    struct slabs slabs;
    struct disposal disposal;
    struct uploads uploads;
    struct bindless bindless;
    struct layouts layouts;
    struct barrier_state barrier_state;
    struct kernel kernels[KERNEL_COUNT];
    struct frame_context contexts[];
};

static void trim(struct backend_device *d) {
    vk_sweep_all(d);
    vk_disposal_finish(d);
    forest_free(d->heap, &d->barrier_state->forest);
}

static void destroy(struct backend_device *d) {
    if (d->handle) {
        vk_backlog_close(d);
        /* The core has waited for pawl's own work, and an adopted device's other work is not pawl's to wait for. */
        if (!d->instance->adopted) d->vk.DeviceWaitIdle(d->handle);
        d->reached = d->submitted;
        trim(d);
        job_cancel(d->jobs, &d->disposal->job);
        vk_uploads_destroy(d);
        vk_kernels_destroy(d);
        vk_bindless_destroy(d);
        vk_layouts_destroy(d);
        vmaDestroyAllocator(d->allocator);
        d->vk.DestroyPipelineCache(d->handle, d->cache, NULL);
        d->vk.DestroySemaphore(d->handle, d->timeline, NULL);
        process_lock();
        if (!d->instance->adopted) d->vk.DestroyDevice(d->handle, NULL);
        process_unlock();
    }
    for (size_t i = 0; i < SLAB_COUNT; i++) arena_free(d->heap, &d->slabs->of[i].arena);
    crew_destroy(d->crew);
    mem_free(d->heap, d->pieces);
    monitor_destroy(d->heap, d->growth);
    monitor_destroy(d->heap, d->backlog->monitor);
    monitor_destroy(d->heap, d->slabs->monitor);
    monitor_destroy(d->heap, d->disposal->monitor);
    monitor_destroy(d->heap, d->layouts->monitor);
    mem_free(d->heap, d);
}

static VkResult start(struct backend_device *d, const struct device_info *info, struct device_caps *caps) {
    d->layouts->monitor = monitor_create(d->heap);
    d->slabs->monitor = monitor_create(d->heap);
    d->disposal->monitor = monitor_create(d->heap);
    d->growth = monitor_create(d->heap);
    d->backlog->monitor = monitor_create(d->heap);
    d->crew = crew_create(d->heap, d->paths.cuts_passes ? info->replay_threads : 1, "pawl-replay");
    if (!d->layouts->monitor || !d->slabs->monitor || !d->disposal->monitor || !d->growth || !d->backlog->monitor ||
        !d->crew)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (!d->paths.defers) vk_backlog_close(d);
    if (d->instance->adopted) d->adopted = *d->instance->adopted;
    d->handle = d->adopted.handles.device;
    d->queue = d->adopted.handles.queue;
    if (!d->handle) TRY(vk_open(d->physical, &d->paths, &d->handle));
    vk_load_device_calls(&d->vk, &d->instance->vk, d->handle);
    if (!d->queue) {
        d->vk.GetDeviceQueue(d->handle, d->physical->family, 0, &d->queue);
        NAME(d, QUEUE, (uintptr_t)d->queue, info->label);
    }

    TRY(vk_timeline_create(d, &d->timeline));
    if (d->paths.uploads) TRY(vk_uploads_create(d, caps));
    const VkPipelineCacheCreateInfo cache = {TYPE(PIPELINE_CACHE_CREATE_INFO), .initialDataSize = info->cache_size,
                                             .pInitialData = info->cache};
    TRY(CREATE(PipelineCache, d, &cache, &d->cache));
    return vk_allocator_create(d);
}

static pawl_status create(struct backend_instance *instance, uint32_t adapter, const struct device_info *info,
                          struct backend_device **device, struct device_caps *caps, struct failure *failure) {
    struct device_storage *s = mem_alloc(instance->heap, 1, sizeof *s + info->frames_in_flight * sizeof *s->contexts);
    if (!s) return vk_fail(failure, VK_ERROR_OUT_OF_HOST_MEMORY, "make a device");
    const struct physical *physical = &instance->physicals[adapter];
    const pawl_adapter *is = &instance->adapters[adapter].is;
    struct backend_device *d = &s->device;
    *d = (struct backend_device){.paths = vk_choose_device_paths(instance, physical, info, cpu_count()),
                                 .is_shared = info->shared,
                                 .heap = instance->heap,
                                 .instance = instance,
                                 .physical = physical,
                                 .limits = instance->adapters[adapter].limits,
                                 .jobs = info->jobs,
                                 .shader_cache = info->shader_cache,
                                 .pools_swept_at = clock_ns(),
                                 .swept_at = clock_ns(),
                                 .backlog = &s->backlog,
                                 .buffer_pools = s->buffer_pools,
                                 .slabs = &s->slabs,
                                 .disposal = &s->disposal,
                                 .uploads = &s->uploads,
                                 .bindless = &s->bindless,
                                 .layouts = &s->layouts,
                                 .barrier_state = &s->barrier_state,
                                 .kernels = s->kernels,
                                 .contexts = s->contexts,
                                 .context_count = info->frames_in_flight};
    s->barrier_state.step = 1;
    s->disposal.device = d;
    const uint32_t tick_bits = vk_family(physical, physical->family).timestampValidBits;
    *caps = (struct device_caps){
        .tick_ns = physical->v10.properties.limits.timestampPeriod,
        .tick_mask = tick_bits < 64 ? bit(tick_bits) - 1 : UINT64_MAX,
        .target_layers = physical->v10.properties.limits.maxFramebufferLayers,
        .spins = is->kind != PAWL_ADAPTER_SOFTWARE, /* which needs the CPU for itself */
        .compiles_on_threads = true,
        .creates_on_threads = true,
        .bounds_vertices = d->paths.robust_ranges,
        .bounds_uniforms = d->paths.robust_ranges,
        .ignores_markers = !d->paths.names,
    };
    VkResult result = start(d, info, caps);
    if (result < 0) {
        destroy(d);
        return vk_fail(failure, result, "make a device");
    }
    vk_find_formats(d->physical, is->features, d->formats, caps);
    memcpy(d->format_caps, caps->formats, sizeof d->format_caps);
    *device = d;
    return PAWL_OK;
}

static void fill_stats(struct backend_device *d, pawl_stats *stats) {
    vk_backlog_finish(d);
    VmaBudget heaps[VK_MAX_MEMORY_HEAPS] = {0};
    vmaGetHeapBudgets(d->allocator, heaps);
    stats->reserved_bytes = 0;
    for (size_t i = 0; i < COUNT(heaps); i++) stats->reserved_bytes += heaps[i].statistics.blockBytes;
    stats->draw_calls = d->draw_calls;
    stats->merged_draws = d->merged_draws;
    _Static_assert(PAWL_BREAK_COUNT <= COUNT(stats->run_breaks), "each cause has room");
    for (size_t i = 0; i < PAWL_BREAK_COUNT; i++) stats->run_breaks[i] = d->run_breaks[i];
    stats->copy_calls = d->copy_calls + d->uploads->copy_calls;
    stats->barriers = d->barriers;
}

/* If another thread adds to the cache meanwhile, the driver writes as much as fits, which is a valid cache too. */
static pawl_status save_cache(struct backend_device *d, void **bytes, size_t *size, struct failure *failure) {
    void *data = NULL;
    VkResult result = d->vk.GetPipelineCacheData(d->handle, d->cache, size, NULL);
    if (result >= 0) {
        data = mem_alloc(d->heap, *size, 1);
        result = data ? d->vk.GetPipelineCacheData(d->handle, d->cache, size, data) : VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    if (result < 0) {
        mem_free(d->heap, data);
        return vk_fail(failure, result, "read its pipeline cache");
    }
    *bytes = data;
    return PAWL_OK;
}

static uint64_t buffer_address(const struct backend_buffer *buffer) { return buffer->address; }

const struct backend vulkan_backend = {
    .id = PAWL_BACKEND_VULKAN,
    .instance_create = vk_instance_create,
    .instance_destroy = vk_instance_destroy,
    .device_create = create,
    .device_destroy = destroy,
    .device_stats = fill_stats,
    .device_trim = trim,
    .cache_save = save_cache,
    .buffer_create = vk_buffer_create,
    .buffer_wrap = vk_wrap_buffer,
    .buffer_destroy = vk_buffer_destroy,
    .buffer_bytes = vk_buffer_bytes,
    .buffer_written = vk_buffer_written,
    .texture_create = vk_texture_create,
    .texture_wrap = vk_wrap_texture,
    .texture_destroy = vk_texture_destroy,
    .view_create = vk_view_create,
    .view_destroy = vk_view_destroy,
    .sampler_create = vk_sampler_create,
    .sampler_destroy = vk_sampler_destroy,
    .table_create = vk_table_create,
    .table_destroy = vk_table_destroy,
    .buffer_address = buffer_address,
    .pipeline_create = vk_pipeline_create,
    .expect_indirect = vk_expect_indirect,
    .pipeline_compile = vk_pipeline_finish,
    .pipeline_cancel = vk_variants_cancel,
    .pipeline_destroy = vk_pipeline_destroy,
    .surface_create = vk_surface_create,
    .surface_destroy = vk_surface_destroy,
    .surface_acquire = vk_surface_acquire,
    .surface_wrap = vk_surface_wrap,
    .submit = vk_submit,
    .wait = vk_wait,
    .sleep_until = vk_sleep_until,
    .sleep_at_exit = vk_sleep_until,
    .upload = vk_upload,
    .upload_wait = vk_upload_wait,
};
