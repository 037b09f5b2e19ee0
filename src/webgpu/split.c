#include "webgpu/split.h"

#include "webgpu/events.h"
#include "webgpu/markers.h"
#include "webgpu/parameters.h"
#include "webgpu/queue.h"
#include "webgpu/scratch.h"

bool web_must_split(const struct replay *r) {
    return r->d->quirks.is_cpu_vulkan && (r->binds >= BINDS_PER_PASS || r->d->groups.has_overflowed);
}

/* Runs the commands so far, and goes on in a new encoder. */
static void drain(struct replay *r) {
    struct backend_device *d = r->d;
    WGPUCommandBuffer commands;
    web_close_markers(r);
    web_parameters_send(r);
    r->status = web_finish(d, r->encoder, r->status, &commands, r->failure);
    if (r->status == PAWL_OK) {
        backlog_flush(d->backlog);
        web_send_commands(d, commands);
        runtime_await(d->handle, d->runtime_serial, PAWL_FOREVER);
    }
    d->groups.has_overflowed = false;
    r->encoder = web_begin(d);
    web_reopen_markers(r);
}

void web_split(struct replay *r) {
    if (r->d->groups.has_overflowed) drain(r);
}

bool web_split_in_query(struct replay *r, uint32_t query) {
    struct backend_device *d = r->d;
    const uint64_t size = sizeof(uint64_t);
    WGPUBuffer resolved = web_scratch_bytes(d, size);
    WGPUBuffer result = wgpu.DeviceCreateBuffer(
        d->handle, &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, .size = size});
    wgpu.CommandEncoderResolveQuerySet(r->encoder, web_queries(d, QUERY_OCCLUSION), query, 1, resolved, 0);
    wgpu.CommandEncoderCopyBufferToBuffer(r->encoder, resolved, 0, result, 0, size);
    drain(r);
    uint64_t samples = 0;
    if (r->status == PAWL_OK) {
        d->maps++;
        wgpu.BufferMapAsync(result, WGPUMapMode_Read, 0, sizeof samples, events_on_map(d->sink));
        runtime_await(d->handle, d->runtime_serial, PAWL_FOREVER);
        if (!web_is_lost(d)) samples = *(const uint64_t *)runtime_mapped_range(result, sizeof samples, false, &samples);
    }
    wgpu.BufferRelease(result);
    return samples != 0;
}
