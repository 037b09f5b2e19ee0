#include "webgpu/buffer.h"

#include "webgpu/events.h"
#include "webgpu/formats.h"

WGPUBufferUsage web_buffer_usage(pawl_buffer_usage ours) {
    WGPUBufferUsage usage = WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst;
    if (ours & PAWL_BUFFER_VERTEX) usage |= WGPUBufferUsage_Vertex;
    if (ours & PAWL_BUFFER_INDEX) usage |= WGPUBufferUsage_Index;
    if (ours & PAWL_BUFFER_UNIFORM) usage |= WGPUBufferUsage_Uniform;
    if (ours & PAWL_BUFFER_STORAGE) usage |= WGPUBufferUsage_Storage;
    if (ours & PAWL_BUFFER_INDIRECT) usage |= WGPUBufferUsage_Indirect;
    return usage;
}

static WGPUBufferUsage usage_of(enum memory memory, pawl_buffer_usage usage) {
    if (memory == MEMORY_UPLOAD) return WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc;
    if (memory == MEMORY_READBACK) return WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;
    if (usage & PAWL_BUFFER_INDIRECT) usage |= PAWL_BUFFER_VERTEX; /* for parameters.c */
    return web_buffer_usage(usage);
}

/* Over `foreign`, unless that is NULL. */
static struct backend_buffer *create(struct backend_device *d, enum memory memory, const WGPUBufferDescriptor *desc,
                                     WGPUBuffer foreign) {
    const bool has_copy = memory == MEMORY_STREAM || (memory == MEMORY_READBACK && d->quirks.copies_ranges);
    struct backend_buffer *b = mem_alloc(d->heap, 1, sizeof *b + (has_copy ? (size_t)desc->size + 15 : 0));
    if (!b) return NULL;
    if (foreign) wgpu.BufferAddRef(foreign);
    b->handle = foreign ? foreign : wgpu.DeviceCreateBuffer(d->handle, desc);
    b->borrowed = b->exposed = foreign != NULL;
    b->id = ++d->last_id;
    b->size = desc->size;
    b->usage = desc->usage;
    b->memory = memory;
    b->mapped_at_creation = desc->mappedAtCreation;
    if (has_copy) b->bytes = b->copy = (char *)(b + 1) + (-(uintptr_t)(b + 1) & 15);
    return b;
}

pawl_status web_buffer_create(struct backend_device *d, const struct buffer_info *info, struct backend_buffer **buffer,
                              struct failure *failure) {
    /* The queue copies only what was written, where a map would copy it all. */
    const bool maps = !d->quirks.copies_ranges;
    const enum memory memory = info->memory == MEMORY_UPLOAD && !maps ? MEMORY_STREAM : info->memory;
    const WGPUBufferDescriptor desc = {.label = web_text(info->label),
                                       .usage = usage_of(memory, info->usage),
                                       .size = web_padded_size(info->size, info->usage),
                                       .mappedAtCreation = memory == MEMORY_UPLOAD ||
                                                           (maps && memory == MEMORY_READBACK && !info->gpu_first)};
    web_watch(d);
    struct backend_buffer *b = create(d, memory, &desc, NULL);
    const pawl_status status = web_check(d, failure);
    if (!b) return backend_out_of_memory(failure);
    if (status == PAWL_OK) *buffer = b;
    else web_buffer_destroy(d, b);
    return status;
}

pawl_status web_buffer_wrap(struct backend_device *d, const struct buffer_info *info, const void *foreign,
                            struct backend_buffer **buffer, struct failure *failure) {
    *buffer =
        create(d, MEMORY_DEVICE, &(WGPUBufferDescriptor){.usage = web_buffer_usage(info->usage), .size = info->size},
               (WGPUBuffer)foreign);
    return *buffer ? PAWL_OK : backend_out_of_memory(failure);
}

struct backend_buffer *web_buffer_mirror(struct backend_device *d, struct backend_buffer *b) {
    const WGPUBufferDescriptor desc = {
        .label = web_text("pawl mirror"), .usage = b->usage | WGPUBufferUsage_Vertex, .size = b->size};
    if (!b->mirror) b->mirror = create(d, MEMORY_DEVICE, &desc, NULL);
    return b->mirror;
}

void web_buffer_destroy(struct backend_device *d, struct backend_buffer *b) {
    if (b->mirror) web_buffer_destroy(d, b->mirror);
    if (b->is_unmapped) { /* as only a loss leaves it */
        struct backend_buffer **link = &d->unmapped;
        while (*link != b) link = &(*link)->next_unmapped;
        *link = b->next_unmapped;
    }
    /* Cached bind groups would keep the memory from a release, but not from a destroy. */
    if (b->borrowed) groups_forget(d, b->id);
    else wgpu.BufferDestroy(b->handle);
    wgpu.BufferRelease(b->handle);
    mem_free(d->heap, b);
}

void *web_buffer_bytes(struct backend_device *d, struct backend_buffer *b) {
    (void)d;
    if (b->bytes) return b->bytes;
    const bool writable = b->memory == MEMORY_UPLOAD || b->mapped_at_creation;
    return b->bytes = runtime_mapped_range(b->handle, (size_t)b->size, writable, b->copy);
}

void web_buffer_written(struct backend_device *d, struct backend_buffer *b, uint64_t offset, uint64_t size) {
    const uint64_t begin = offset & ~UINT64_C(3), end = align_up(offset + size, 4);
    if (b->memory == MEMORY_STREAM) {
        wgpu.QueueWriteBuffer(d->queue, b->handle, begin, b->bytes + begin, (size_t)(end - begin));
    } else if (b->memory == MEMORY_READBACK && !b->mapped_at_creation) {
        interval_add(&b->written, begin, end - begin);
    }
}

void web_buffer_unmap(struct backend_device *d, struct backend_buffer *b) {
    if (b->memory != MEMORY_UPLOAD && b->memory != MEMORY_READBACK) return;
    const bool never_mapped = !b->last_use && !b->mapped_at_creation;
    b->last_use = d->submitted + 1;
    if (b->is_unmapped) return;
    if (!never_mapped) wgpu.BufferUnmap(b->handle);
    b->bytes = NULL;
    b->mapped_at_creation = false;
    b->is_unmapped = true;
    b->next_unmapped = d->unmapped;
    d->unmapped = b;
}

void web_buffers_remap(struct backend_device *d, uint64_t serial) {
    for (struct backend_buffer **link = &d->unmapped; *link;) {
        struct backend_buffer *b = *link;
        if (b->last_use > serial) {
            link = &b->next_unmapped;
            continue;
        }
        *link = b->next_unmapped;
        b->is_unmapped = false;
        d->maps++;
        wgpu.BufferMapAsync(b->handle, b->memory == MEMORY_UPLOAD ? WGPUMapMode_Write : WGPUMapMode_Read, 0,
                            (size_t)b->size, events_on_map(d->sink));
    }
}
