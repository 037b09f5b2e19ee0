#include "webgpu/device.h"

#include "webgpu/adapter.h"
#include "webgpu/buffer.h"
#include "webgpu/bundle.h"
#include "webgpu/draw_copy.h"
#include "webgpu/formats.h"
#include "webgpu/pipeline.h"
#include "webgpu/queue.h"
#include "webgpu/scratch.h"
#include "webgpu/submit.h"
#include "webgpu/surface.h"
#include "webgpu/texture.h"
#include "webgpu/transfer.h"

static void trim(struct backend_device *d) {
    groups_clear(d);
    web_scratch_free(&d->scratch);
}

static void destroy(struct backend_device *d) {
    backlog_destroy(d->backlog);
    trim(d);
    web_draw_copy_free(d);
    RELEASE(Sampler, d->dummy_sampler);
    RELEASE(Queue, d->queue);
    if (d->sink) events_close(d->sink);
    RELEASE(Buffer, d->probe);
    if (d->handle && !d->adopted) wgpu.DeviceDestroy(d->handle);
    RELEASE(Device, d->handle);
    mem_free(d->heap, d);
}

static void describe(struct backend_device *d, struct device_caps *caps) {
    d->quirks = runtime_quirks(d->adapter, d->handle);
    const uint32_t dynamic = web_limits(d->adapter, d->handle).maxDynamicUniformBuffersPerPipelineLayout;
    d->dynamic_uniforms = dynamic == WGPU_LIMIT_U32_UNDEFINED ? 8 : dynamic;
    d->compiles_on_threads = d->quirks.compiles_here && !d->adopted; /* see runtime_watch */
    *caps = (struct device_caps){.vertex_formats = bit(PAWL_VERTEX_FORMAT_COUNT) - 2,
                                 .tick_ns = runtime_tick_ns(d->queue),
                                 .tick_mask = UINT64_MAX,
                                 .row_alignment = ROW_ALIGNMENT,
                                 .reads_streams = true,
                                 .draws_blits = true,
                                 .compiles_on_threads = d->compiles_on_threads,
                                 .hears_of_loss = true};
    for (pawl_format format = 1; format < PAWL_FORMAT_COUNT; format++)
        caps->formats[format] = d->formats[format] = web_format_caps(d, format);
}

static pawl_status create(struct backend_instance *instance, uint32_t adapter, const struct device_info *info,
                          struct backend_device **device, struct device_caps *caps, struct failure *failure) {
    struct backend_device *d = mem_alloc(instance->heap, 1, sizeof *d);
    if (!d) return backend_out_of_memory(failure);
    d->heap = instance->heap;
    d->instance = instance->handle;
    d->shader_cache = info->shader_cache;
    d->jobs = info->jobs;
    d->fast_paths = instance->fast_paths;
    d->adapter = instance->handles[adapter];
    d->sink = events_open();
    d->handle = instance->adopted;
    d->adopted = d->exposed = d->handle != NULL;
    d->max_side = (uint32_t)instance->adapters[adapter].limits[PAWL_LIMIT_MAX_TEXTURE_2D];
    d->max_attributes = (uint32_t)instance->adapters[adapter].limits[PAWL_LIMIT_MAX_ATTRIBUTES];
    d->max_vertex_buffers = (uint32_t)instance->adapters[adapter].limits[PAWL_LIMIT_MAX_VERTEX_BUFFERS];
    if (d->adopted) wgpu.DeviceAddRef(d->handle);
    pawl_status status = d->sink ? PAWL_OK : backend_out_of_memory(failure);
    if (status == PAWL_OK && !d->adopted) status = web_request_device(d, info->label, failure);
    if (status != PAWL_OK) {
        destroy(d);
        return status;
    }
    if (d->adopted) runtime_listen(d->handle, events_on_loss(d->sink));
    d->queue = wgpu.DeviceGetQueue(d->handle);
    describe(d, caps);
    if (d->quirks.is_cpu_vulkan && !d->adopted && !(d->backlog = backlog_create(d))) {
        destroy(d);
        return backend_out_of_memory(failure);
    }
    *device = d;
    return PAWL_OK;
}

static void count_calls(struct backend_device *d, pawl_stats *stats) {
    stats->draw_calls = d->draw_calls;
    stats->copy_calls = d->copy_calls;
}

const struct backend webgpu_backend = {
    .id = PAWL_BACKEND_WEBGPU,
    .lacks = PAWL_FEATURE_HOST_IMPORT | PAWL_FEATURE_FLOAT16 | PAWL_FEATURE_FLOAT64 | PAWL_FEATURE_INT16 |
             PAWL_FEATURE_INT64 | PAWL_FEATURE_SUBGROUPS | PAWL_FEATURE_CLIP_DISTANCES | PAWL_FEATURE_BINDING_ARRAYS |
             PAWL_FEATURE_UNFORMATTED_STORAGE | PAWL_FEATURE_INTEGER_SAMPLING | PAWL_FEATURE_POINT_SIZE,
    .instance_create = web_instance_create,
    .instance_destroy = web_instance_destroy,
    .device_create = create,
    .device_destroy = destroy,
    .device_stats = count_calls,
    .device_trim = trim,
    .buffer_create = web_buffer_create,
    .buffer_wrap = web_buffer_wrap,
    .buffer_destroy = web_buffer_destroy,
    .buffer_bytes = web_buffer_bytes,
    .buffer_written = web_buffer_written,
    .texture_create = web_texture_create,
    .texture_wrap = web_texture_wrap,
    .texture_destroy = web_texture_destroy,
    .view_create = web_view_create,
    .view_destroy = web_view_destroy,
    .sampler_create = web_sampler_create,
    .sampler_destroy = web_sampler_destroy,
    .pipeline_create = web_pipeline_create,
    .pipeline_compile = web_pipeline_compile,
    .expect_format = web_expect_format,
    .pipeline_destroy = web_pipeline_destroy,
    .bundle_destroy = web_bundle_destroy,
    .surface_create = web_surface_create,
    .surface_destroy = web_surface_destroy,
    .surface_acquire = web_surface_acquire,
    .submit = web_submit,
    .wait = web_wait,
    .sleep_at_exit = backlog_sleep,
};
