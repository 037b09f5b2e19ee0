/* Buffers. WebGPU maps none that draws read, so MEMORY_STREAM is written on the heap and sent through the queue, which
 * is in order because no running submission uses it then. The queue copies it once more, so where the host has mapped
 * memory that is quick to read, a large stream is written there. */
#include "webgpu/device.h"

enum { LARGE_STREAM = 128 * 1024 }; /* whose second copy would cost more than a second command buffer */

static bool is_mappable(const struct backend_buffer *b) {
    return b->memory == MEMORY_UPLOAD || b->memory == MEMORY_READBACK;
}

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
    return web_buffer_usage(memory == MEMORY_STREAM ? usage | PAWL_BUFFER_STORAGE : usage);
}

static bool has_source(const struct backend_device *d, enum memory memory, uint64_t size) {
    return memory == MEMORY_STREAM && d->extras.reads_uploads && d->fast_paths != PAWL_FAST_PATHS_OFF &&
           (size >= LARGE_STREAM || d->fast_paths == PAWL_FAST_PATHS_FORCED);
}

/* Over `foreign`, unless that is NULL. */
static struct backend_buffer *create(struct backend_device *d, enum memory memory, const WGPUBufferDescriptor *desc,
                                     WGPUBuffer foreign) {
    const bool has_copy = memory == MEMORY_STREAM ? !has_source(d, memory, desc->size)
                                                  : memory == MEMORY_READBACK && d->extras.copies_ranges;
    struct backend_buffer *b = mem_alloc(d->heap, 1, sizeof *b + (has_copy ? (size_t)desc->size + 15 : 0));
    if (!b) return NULL;
    if (foreign) wgpuBufferAddRef(foreign);
    b->handle = foreign ? foreign : wgpuDeviceCreateBuffer(d->handle, desc);
    b->borrowed = b->exposed = foreign != NULL;
    b->id = ++d->last_id;
    b->size = desc->size;
    b->usage = desc->usage;
    b->memory = memory;
    b->mapped_at_creation = desc->mappedAtCreation;
    if (has_copy) b->bytes = b->copy = (char *)(b + 1) + (-(uintptr_t)(b + 1) & 15);
    return b;
}

static bool add_source(struct backend_device *d, struct backend_buffer *stream) {
    const WGPUBufferDescriptor desc = {.label = web_text("pawl staging"),
                                       .usage = usage_of(MEMORY_UPLOAD, 0) | WGPUBufferUsage_MapRead,
                                       .size = stream->size,
                                       .mappedAtCreation = true};
    return (stream->source = create(d, MEMORY_UPLOAD, &desc, NULL));
}

/* WebGPU is slow to make a buffer, so a small one is kept for the next of its size and usage, with its bind groups. */
static uint64_t spare_kind(const struct backend_device *d, const struct buffer_info *info) {
    const bool kept = info->memory == MEMORY_DEVICE && info->size <= SPARE_SIZE && d->fast_paths != PAWL_FAST_PATHS_OFF;
    return kept ? info->usage << 32 | info->size : 0;
}

pawl_status web_buffer_create(struct backend_device *d, const struct buffer_info *info, struct backend_buffer **buffer,
                              struct failure *failure) {
    const uint64_t kind = spare_kind(d, info);
    if (kind && (*buffer = spares_take(&d->spares, (struct spare_key){{kind}}))) return PAWL_OK;
    /* The queue copies only what was written, where a map would copy it all. */
    const bool maps = !d->extras.copies_ranges;
    const enum memory memory = info->memory == MEMORY_UPLOAD && !maps ? MEMORY_STREAM : info->memory;
    const WGPUBufferDescriptor desc = {.label = web_text(kind ? "pawl small buffer" : info->label),
                                       .usage = usage_of(memory, info->usage),
                                       .size = web_padded_size(info->size, info->usage),
                                       .mappedAtCreation = memory == MEMORY_UPLOAD ||
                                                           (maps && memory == MEMORY_READBACK && !info->gpu_first)};
    host_watch(d->handle);
    struct backend_buffer *b = create(d, memory, &desc, NULL);
    const bool is_whole = b && (!has_source(d, memory, desc.size) || add_source(d, b));
    const pawl_status checked = web_check(d, failure), status = is_whole ? checked : web_out_of_memory(failure);
    if (!b) return status;
    b->spare_kind = status == PAWL_OK ? kind : 0;
    if (status == PAWL_OK) *buffer = b;
    else web_buffer_destroy(d, b);
    return status;
}

pawl_status web_buffer_wrap(struct backend_device *d, const struct buffer_info *info, const void *foreign,
                            struct backend_buffer **buffer, struct failure *failure) {
    *buffer =
        create(d, MEMORY_DEVICE, &(WGPUBufferDescriptor){.usage = web_buffer_usage(info->usage), .size = info->size},
               (WGPUBuffer)foreign);
    return *buffer ? PAWL_OK : web_out_of_memory(failure);
}

struct backend_buffer *web_buffer_twin(struct backend_device *d, struct backend_buffer *b) {
    const WGPUBufferDescriptor desc = {
        .label = web_text("pawl twin"), .usage = b->usage | WGPUBufferUsage_Vertex, .size = b->size};
    if (!b->twin) b->twin = create(d, MEMORY_DEVICE, &desc, NULL);
    return b->twin;
}

static void free_buffer(struct backend_device *d, struct backend_buffer *b) {
    if (b->twin) free_buffer(d, b->twin);
    if (b->source) free_buffer(d, b->source);
    if (b->is_unmapped) { /* as only a loss leaves it */
        struct backend_buffer **link = &d->unmapped;
        while (*link != b) link = &(*link)->next_unmapped;
        *link = b->next_unmapped;
    }
    /* Cached bind groups would keep the memory from a release, but not from a destroy. */
    if (b->borrowed) groups_forget(d, b->id);
    else wgpuBufferDestroy(b->handle);
    wgpuBufferRelease(b->handle);
    mem_free(d->heap, b);
}

void web_buffer_destroy(struct backend_device *d, struct backend_buffer *b) {
    const struct spare_key key = {{b->spare_kind}};
    if (!b->spare_kind || b->twin || !spares_keep(d->heap, &d->spares, key, b, b->size, d->submitted))
        free_buffer(d, b);
}

/* A buffer's key has one word. */
static void free_spare(void *d, struct spare_key key, void *spare) {
    if (key.words[1]) web_texture_free(d, spare);
    else free_buffer(d, spare);
}

void web_drop_spares(struct backend_device *d, uint64_t serial) {
    spares_drop(d->heap, &d->spares, serial, free_spare, d);
}

void *web_buffer_bytes(struct backend_device *d, struct backend_buffer *b) {
    if (b->bytes) return b->bytes;
    if (b->source) b->bytes = web_buffer_bytes(d, b->source);
    else if (b->memory == MEMORY_UPLOAD || b->mapped_at_creation)
        b->bytes = wgpuBufferGetMappedRange(b->handle, 0, (size_t)b->size);
    else b->bytes = host_read_range(b->handle, (size_t)b->size, b->copy);
    return b->bytes;
}

void web_buffer_written(struct backend_device *d, struct backend_buffer *b, uint64_t offset, uint64_t size) {
    const uint64_t begin = offset & ~UINT64_C(3), end = align_up(offset + size, 4);
    if (b->memory == MEMORY_STREAM && (b->source || (d->push_size && begin == 0))) {
        b->unsent = end;
    } else if (b->memory == MEMORY_STREAM) {
        wgpuQueueWriteBuffer(d->queue, b->handle, begin, b->bytes + begin, (size_t)(end - begin));
    } else if (b->memory == MEMORY_READBACK && !b->mapped_at_creation) {
        interval_add(&b->written, begin, end - begin);
    }
}

void web_stream_send(struct backend_device *d, struct backend_buffer *b) {
    if (b->source) {
        b->sending = b->unsent;
        b->next_sending = d->sending;
        d->sending = b;
    } else {
        wgpuQueueWriteBuffer(d->queue, b->handle, 0, b->bytes, (size_t)b->unsent);
    }
    b->unsent = 0;
}

/* The sources stay mapped until now, since blocks are pushed from them. */
WGPUCommandBuffer web_stream_copies(struct backend_device *d) {
    if (!d->sending) return NULL;
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(d->handle, NULL);
    for (struct backend_buffer *b; (b = d->sending); d->sending = b->next_sending) {
        web_buffer_unmap(d, b->source);
        b->bytes = NULL;
        wgpuCommandEncoderCopyBufferToBuffer(encoder, b->source->handle, 0, b->handle, 0, b->sending);
    }
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuCommandEncoderRelease(encoder);
    return commands;
}

void web_buffer_unmap(struct backend_device *d, struct backend_buffer *b) {
    if (!is_mappable(b)) return;
    const bool never_mapped = !b->last_use && !b->mapped_at_creation;
    b->last_use = d->submitted + 1;
    if (b->is_unmapped) return;
    if (!never_mapped) wgpuBufferUnmap(b->handle);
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
        wgpuBufferMapAsync(b->handle, b->memory == MEMORY_UPLOAD ? WGPUMapMode_Write : WGPUMapMode_Read, 0,
                           (size_t)b->size, mailbox_on_map(d->mailbox));
    }
}
