#include "vulkan/fast/scatter.h"

#include "vulkan/replay/image_layout.h"
#include "vulkan/replay/kernel.h"

/* Below this many regions, the dispatch costs as much as it saves. */
enum { MIN_REGIONS = 8 };

static bool is_worth_it(const struct backend_device *d, size_t regions) {
    return regions >= (d->paths.forced ? 1 : MIN_REGIONS);
}

/* Room for a list of jobs, or NULL. The memory is write-combined: each job is written once, in order. */
static void *begin_jobs(struct replay *r, enum kernel_id kernel, uint64_t count, size_t size,
                        struct scatter_push *push) {
    struct buffer_range room;
    if (count * size > INT32_MAX || !vk_kernel_ready(r, kernel) ||
        vk_scratch_find(r, &r->context->host_scratch, count * size, &room) < 0)
        return NULL;
    vk_scratch_take(&r->context->host_scratch, count * size);
    const VkDeviceAddress address = room.buffer->address + room.offset;
    *push = (struct scatter_push){.jobs = {(uint32_t)address, (uint32_t)(address >> 32)}, .count = (uint32_t)count};
    r->device->copy_calls++;
    return room.buffer->bytes + room.offset;
}

/* ---- Spans ---- */

enum { MAX_SPAN_BYTES = 32 * KIB, JOB_BYTES = KIB, GROUP_JOBS = 8 };

struct span_job {
    uint64_t to, from;
    uint32_t bytes, fills;
};

bool vk_is_scattered(const struct span *span) {
    if (UNLIKELY(!span->to->address || (span->from && !span->from->address))) return false;
    const uint64_t from = span->from ? span->from->offset + span->from_offset : 0;
    return span->size <= MAX_SPAN_BYTES && ((span->to->offset + span->to_offset) | from | span->size) % 4 == 0;
}

static struct span_job *add_span_jobs(struct span_job *job, const struct span *span) {
    const uint64_t to = span->to->address + span->to_offset;
    for (uint64_t done = 0; done < span->size; done += JOB_BYTES)
        *job++ = (struct span_job){to + done, span->from ? span->from->address + span->from_offset + done : span->word,
                                   (uint32_t)MIN(span->size - done, JOB_BYTES), !span->from};
    return job;
}

size_t vk_scatter_spans(struct replay *r, const struct span *spans, size_t count) {
    if (!r->device->paths.scatters_spans || !is_worth_it(r->device, count)) return 0;
    size_t scattered = 0;
    uint64_t job_count = 0;
    for (const struct span *span = spans; span != spans + count; span++) {
        if (!vk_is_scattered(span)) continue;
        scattered++;
        job_count += align_up(span->size, JOB_BYTES) / JOB_BYTES;
    }
    if (!is_worth_it(r->device, scattered)) return 0;
    struct scatter_push push;
    struct span_job *job = begin_jobs(r, KERNEL_SPANS, job_count, sizeof *job, &push);
    if (!job) return 0;

    const struct backend_buffer *to = NULL, *from = NULL;
    for (const struct span *span = spans; span != spans + count; span++) {
        if (scattered != count && !vk_is_scattered(span)) continue;
        if (span->to != to) vk_access_buffer(r, span->to, COMPUTE_WRITE);
        if (span->from != from && span->from) vk_access_buffer(r, span->from, COMPUTE_READ);
        to = span->to;
        from = span->from;
        job = add_span_jobs(job, span);
    }
    vk_barrier(r);
    vk_kernel_run(r, KERNEL_SPANS, NULL, &push, divide_up(push.count, GROUP_JOBS));
    return scattered;
}

/* ---- Rectangles ---- */

/* On average, larger rectangles take a GPU so long that their regions cost nothing beside it. */
enum { MAX_RECTANGLE_BYTES = MIB, GROUP_TEXELS = 256 };

struct texel_job {
    uint64_t from;
    uint32_t first_group, row_pitch;
    uint32_t x, y, layer, width, texels;
    uint32_t unused;
};

/* How many slices the transfer has, or 0 if the shader cannot or should not do it. */
static uint64_t count_slices(const struct backend_device *d, const struct transfer *t, uint32_t texel_bytes) {
    if (!t->buffer->address) return 0;
    /* The shader reads whole words, and beside the caller's memory it may read nothing. */
    if (t->buffer->imported && (texel_bytes < 4 || t->buffer->offset % 4)) return 0;
    uint64_t slices = 0, texels = 0;
    for (const struct placement *p = t->placements; p != t->placements + t->count; p++) {
        if (p->box.level || p->row_pitch * p->box.height > UINT32_MAX) return 0;
        slices += p->box.depth;
        texels += (uint64_t)p->box.width * p->box.height * p->box.depth;
    }
    const bool small = d->paths.forced || texels * texel_bytes <= (uint64_t)t->count * MAX_RECTANGLE_BYTES;
    return small && texels <= INT32_MAX ? slices : 0;
}

bool vk_scatter_texels(struct replay *r, const struct transfer *t) {
    if (!t->texture->alias_format || !is_worth_it(r->device, t->count)) return false;
    const uint32_t texel_bytes = formats[t->texture->format].block_size;
    const uint64_t slices = count_slices(r->device, t, texel_bytes);
    const struct cmd target = {.texture.view = slices ? vk_texture_alias(r->device, t->texture) : NULL};
    struct scatter_push push;
    struct texel_job *job = target.texture.view ? begin_jobs(r, KERNEL_TEXELS, slices, sizeof *job, &push) : NULL;
    if (!job) return false;

    push.texel_bytes = texel_bytes;
    for (const struct placement *p = t->placements; p != t->placements + t->count; p++) {
        const struct box *box = &p->box;
        for (uint32_t i = 0; i < box->depth; i++) {
            *job++ = (struct texel_job){.from = t->buffer->address + p->offset + i * p->slice_pitch,
                                        .first_group = push.groups,
                                        .row_pitch = (uint32_t)p->row_pitch,
                                        .x = box->x,
                                        .y = box->y,
                                        .layer = box->z + i,
                                        .width = box->width,
                                        .texels = box->width * box->height};
            push.groups += divide_up(box->width * box->height, GROUP_TEXELS);
        }
    }
    vk_access_buffer(r, t->buffer, COMPUTE_READ);
    /* The alias is a view of every layer. */
    vk_need_layout(r, t->texture, (struct subresources){0, 1, 0, t->texture->layers}, VK_IMAGE_LAYOUT_GENERAL);
    vk_access(r, &t->texture->history, COMPUTE_WRITE);
    vk_barrier(r);
    vk_kernel_run(r, KERNEL_TEXELS, (const struct cmd *[]){&target}, &push, push.groups);
    return true;
}
