#include "vulkan/replay/barrier.h"

#include "vulkan/replay/replay.h"

#define STAGE(name) VK_PIPELINE_STAGE_2_##name##_BIT
#define ACCESS(name) VK_ACCESS_2_##name##_BIT

struct scope {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 reads, writes;
};

/* The shaders of a merged draw read vertices, indices and uniforms through their addresses, as storage. */
static struct scope scope_of_kind(uint32_t kind) {
    const VkPipelineStageFlags2 draw = STAGE(VERTEX_SHADER) | STAGE(FRAGMENT_SHADER), compute = STAGE(COMPUTE_SHADER);
    const VkPipelineStageFlags2 tests = STAGE(EARLY_FRAGMENT_TESTS) | STAGE(LATE_FRAGMENT_TESTS);
    const VkAccessFlags2 storage = ACCESS(SHADER_STORAGE_READ), depth = ACCESS(DEPTH_STENCIL_ATTACHMENT_READ);
    switch (kind) {
    case ACCESS_VERTEX:
        return (struct scope){STAGE(VERTEX_ATTRIBUTE_INPUT) | STAGE(VERTEX_SHADER),
                              ACCESS(VERTEX_ATTRIBUTE_READ) | storage, 0};
    case ACCESS_INDEX:
        return (struct scope){STAGE(INDEX_INPUT) | STAGE(VERTEX_SHADER), ACCESS(INDEX_READ) | storage, 0};
    case ACCESS_INDIRECT: return (struct scope){STAGE(DRAW_INDIRECT), ACCESS(INDIRECT_COMMAND_READ), 0};
    case ACCESS_UNIFORM: return (struct scope){draw, ACCESS(UNIFORM_READ) | storage, 0};
    case ACCESS_SAMPLED: return (struct scope){draw, ACCESS(SHADER_SAMPLED_READ), 0};
    case ACCESS_STORAGE_READ: return (struct scope){draw, storage, 0};
    case ACCESS_STORAGE_WRITE: return (struct scope){draw, storage, ACCESS(SHADER_STORAGE_WRITE)};
    case ACCESS_COLOR_TARGET:
        return (struct scope){STAGE(COLOR_ATTACHMENT_OUTPUT), ACCESS(COLOR_ATTACHMENT_READ),
                              ACCESS(COLOR_ATTACHMENT_WRITE)};
    case ACCESS_DEPTH_READ: return (struct scope){tests, depth, 0};
    case ACCESS_DEPTH_WRITE: return (struct scope){tests, depth, ACCESS(DEPTH_STENCIL_ATTACHMENT_WRITE)};
    case ACCESS_COPY_READ: return (struct scope){STAGE(ALL_TRANSFER), ACCESS(TRANSFER_READ), 0};
    case ACCESS_COPY_WRITE: return (struct scope){STAGE(ALL_TRANSFER), 0, ACCESS(TRANSFER_WRITE)};
    case COMPUTE_UNIFORM: return (struct scope){compute, ACCESS(UNIFORM_READ), 0};
    case COMPUTE_SAMPLED: return (struct scope){compute, ACCESS(SHADER_SAMPLED_READ), 0};
    case COMPUTE_READ: return (struct scope){compute, storage, 0};
    default: return (struct scope){compute, storage, ACCESS(SHADER_STORAGE_WRITE)};
    }
}

static struct scope scope_of(uint32_t kinds) {
    struct scope all = {0};
    for (; kinds; kinds &= kinds - 1) {
        const struct scope one = scope_of_kind(kinds & -kinds);
        all = (struct scope){all.stages | one.stages, all.reads | one.reads, all.writes | one.writes};
    }
    return all;
}

/* With the pending transitions, which may be all that it has. */
static void emit_barrier(struct replay *r, struct scope earlier, struct scope later) {
    const VkMemoryBarrier2 barrier = {TYPE(MEMORY_BARRIER_2), .srcStageMask = earlier.stages,
                                      .srcAccessMask = earlier.writes, .dstStageMask = later.stages,
                                      .dstAccessMask = later.reads | later.writes};
    const VkDependencyInfo info = {TYPE(DEPENDENCY_INFO), .memoryBarrierCount = earlier.stages != 0,
                                   .pMemoryBarriers = &barrier, .imageMemoryBarrierCount = r->pending.transitions,
                                   .pImageMemoryBarriers = r->barrier_state->transitions};
    r->pending.transitions = 0;
    r->vk->CmdPipelineBarrier2(r->commands, &info);
    r->device->barriers++;
}

void vk_attachment_barrier(struct replay *r) {
    const struct scope attachments = scope_of(ACCESS_COLOR_TARGET | ACCESS_DEPTH_WRITE);
    emit_barrier(r, attachments, attachments);
}

/* A write was ordered after all earlier accesses, so later ones need only be ordered after the write. */
static void close_latest_step(struct history *h) {
    if (h->latest & WRITING_KINDS) {
        h->writes = h->latest & WRITING_KINDS;
        h->write_step = h->latest_step;
        h->reads = 0;
    }
    if (h->latest & ~(uint32_t)WRITING_KINDS) {
        h->reads |= h->latest & ~(uint32_t)WRITING_KINDS;
        h->read_step = h->latest_step;
    }
    h->latest = 0;
    h->ranges = 0;
}

/* Adds to the pending barrier, unless one already stands between those `kinds` at `step` and this `kind`. */
static void require_after(struct replay *r, uint32_t kinds, uint64_t step, uint32_t kind) {
    const struct barrier_state *o = r->barrier_state;
    if (step <= o->settled) return;
    const uint64_t *ordered = o->ordered[lowest_bit(kind)];
    for (; kinds; kinds &= kinds - 1) {
        if (step < ordered[lowest_bit(kinds)]) continue;
        r->pending.earlier |= kinds & -kinds;
        r->pending.later |= kind;
    }
}

static ALWAYS_INLINE void declare_access(struct replay *r, struct history *h, uint32_t kind) {
    const uint64_t step = r->barrier_state->step;
    if (h->latest_step != step) {
        close_latest_step(h);
        h->latest_step = step;
    }
    if (h->latest & kind) return;
    h->latest |= kind;
    require_after(r, h->writes, h->write_step, kind);
    if (kind & WRITING_KINDS) require_after(r, h->reads, h->read_step, kind);
}

void vk_access(struct replay *r, struct history *h, uint32_t kind) { declare_access(r, h, kind); }

void vk_access_uses(struct replay *r, const struct use *uses, size_t count) {
    for (const struct use *use = uses; count--; use++)
        if (use->access)
            declare_access(r, use->is_texture ? &use->texture->history : &use->buffer->history, use->access);
}

void vk_access_buffer(struct replay *r, struct backend_buffer *buffer, uint32_t kind) {
    if (buffer->bytes) r->pending.for_host |= kind & WRITING_KINDS;
    vk_access(r, &buffer->history, kind);
}

/* Whether the access can count as part of the resource's latest step. A read gains nothing by that if a barrier
 * already follows that step's writes. */
static bool joins_latest(const struct barrier_state *o, const struct partial_access *a) {
    const struct history *h = a->history;
    if (!h->ranges || h->latest_step < o->forest_step || h->latest_step <= o->settled) return false;
    if (h->latest & COMPUTE_WRITE && !a->range.is_written &&
        h->latest_step < o->ordered[lowest_bit(a->kind)][lowest_bit(COMPUTE_WRITE)])
        return false;
    return !range_tree_conflicts(&o->forest, h->ranges, &a->range);
}

void vk_access_ranges(struct replay *r, const struct partial_access *accesses, uint32_t count) {
    struct barrier_state *o = r->barrier_state;
    bool has_room = forest_has_room(&o->forest, count);
    if (!has_room) {
        has_room = forest_renew(r->device->heap, &o->forest);
        o->forest_step = o->step;
    }
    for (const struct partial_access *a = accesses; a != accesses + count; a++)
        if (!joins_latest(o, a)) a->history->ranges = 0;
    for (const struct partial_access *a = accesses; a != accesses + count; a++) {
        if (a->history->ranges) a->history->latest_step = o->step;
        vk_access(r, a->history, a->kind);
        if (has_room) range_tree_add(&o->forest, &a->history->ranges, &a->range);
    }
}

void vk_barrier(struct replay *r) {
    struct barrier_state *o = r->barrier_state;
    struct pending_barrier *p = &r->pending;
    if (p->earlier || p->transitions) {
        emit_barrier(r, scope_of(p->earlier), scope_of(p->later));
        for (uint32_t later = p->later; later; later &= later - 1)
            for (uint32_t earlier = p->earlier; earlier; earlier &= earlier - 1)
                o->ordered[lowest_bit(later)][lowest_bit(earlier)] = o->step;
        p->earlier = p->later = 0;
    }
    o->step++;
}

void vk_full_barrier(struct replay *r) {
    emit_barrier(r, (struct scope){STAGE(ALL_COMMANDS), 0, ACCESS(MEMORY_WRITE)},
                 (struct scope){STAGE(ALL_COMMANDS) | STAGE(HOST), ACCESS(MEMORY_READ), ACCESS(MEMORY_WRITE)});
    r->barrier_state->settled = r->barrier_state->step++;
}

void vk_host_barrier(struct replay *r) {
    if (r->pending.for_host)
        emit_barrier(r, scope_of(r->pending.for_host), (struct scope){STAGE(HOST), ACCESS(HOST_READ), 0});
}

/* All that pawl does with an image in that layout. */
static struct scope scope_of_layout(VkImageLayout layout) {
    switch (layout) {
    case VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL: return scope_of(ACCESS_COLOR_TARGET);
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL: return scope_of(ACCESS_DEPTH_WRITE);
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL:
        return scope_of(ACCESS_DEPTH_READ | ACCESS_SAMPLED | COMPUTE_SAMPLED);
    case VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL: return scope_of(ACCESS_SAMPLED | COMPUTE_SAMPLED);
    case VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL: return scope_of(ACCESS_COPY_READ);
    case VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL: return scope_of(ACCESS_COPY_WRITE);
    default: return (struct scope){STAGE(ALL_COMMANDS), ACCESS(MEMORY_READ), ACCESS(MEMORY_WRITE)};
    }
}

VkImageMemoryBarrier2 vk_transition(const struct backend_texture *texture, VkImageLayout from, VkImageLayout to) {
    const struct scope earlier = scope_of_layout(from), later = scope_of_layout(to);
    return (VkImageMemoryBarrier2){
        TYPE(IMAGE_MEMORY_BARRIER_2),
        .srcStageMask = earlier.stages,
        .srcAccessMask = earlier.writes,
        .dstStageMask = later.stages,
        .dstAccessMask = later.reads | later.writes,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = texture->handle,
        .subresourceRange = {formats[texture->format].aspects, 0, VK_REMAINING_MIP_LEVELS, 0,
                             VK_REMAINING_ARRAY_LAYERS},
    };
}

VkImageMemoryBarrier2 vk_first_layout(const struct backend_texture *texture, VkImageLayout layout) {
    VkImageMemoryBarrier2 barrier = vk_transition(texture, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    barrier.srcStageMask = texture->in_swapchain ? ACQUIRE_STAGE : VK_PIPELINE_STAGE_2_NONE;
    barrier.srcAccessMask = VK_ACCESS_2_NONE;
    return barrier;
}

VkImageMemoryBarrier2 vk_uploaded_image(const struct backend_device *d, const struct backend_texture *texture,
                                        enum handover_half half) {
    const VkImageLayout layout = texture->layout_in[ROLE_COPY_WRITE];
    VkImageMemoryBarrier2 barrier = vk_transition(texture, layout, layout);
    barrier.srcQueueFamilyIndex = d->physical->upload_family;
    barrier.dstQueueFamilyIndex = d->physical->family;
    if (half == RELEASE) barrier.dstStageMask = barrier.dstAccessMask = 0;
    else barrier.srcStageMask = barrier.srcAccessMask = 0;
    return barrier;
}

void vk_hand_over_buffer(const struct backend_device *d, VkCommandBuffer commands, const struct backend_buffer *buffer,
                         enum handover_half half) {
    const VkBufferMemoryBarrier2 barrier = {TYPE(BUFFER_MEMORY_BARRIER_2),
                                            .srcStageMask = half == RELEASE ? STAGE(ALL_COMMANDS) : 0,
                                            .srcAccessMask = half == RELEASE ? ACCESS(MEMORY_WRITE) : 0,
                                            .dstStageMask = half == ACQUIRE ? STAGE(ALL_COMMANDS) : 0,
                                            .dstAccessMask =
                                                half == ACQUIRE ? ACCESS(MEMORY_READ) | ACCESS(MEMORY_WRITE) : 0,
                                            .srcQueueFamilyIndex = d->physical->upload_family,
                                            .dstQueueFamilyIndex = d->physical->family,
                                            .buffer = buffer->handle,
                                            .size = VK_WHOLE_SIZE};
    const VkDependencyInfo info = {TYPE(DEPENDENCY_INFO), .bufferMemoryBarrierCount = 1,
                                   .pBufferMemoryBarriers = &barrier};
    d->vk.CmdPipelineBarrier2(commands, &info);
}

void vk_add_transition(struct replay *r, VkImageMemoryBarrier2 transition) {
    if (r->pending.transitions == COUNT(r->barrier_state->transitions))
        emit_barrier(r, (struct scope){0}, (struct scope){0});
    r->barrier_state->transitions[r->pending.transitions++] = transition;
}

void vk_zero_padding(const struct backend_device *d, VkCommandBuffer commands, struct backend_buffer *buffer) {
    const uint64_t start = buffer->size & ~UINT64_C(3);
    d->vk.CmdFillBuffer(commands, buffer->handle, buffer->offset + start, buffer->size + buffer->padding - start, 0);
    buffer->padding = 0;
}

static void initialize_buffer(struct replay *r, struct backend_buffer *buffer) {
    if (buffer->upload) {
        vk_hand_over_buffer(r->device, r->commands, buffer, ACQUIRE);
        r->device->barriers++;
        r->upload = MAX(r->upload, buffer->upload);
        buffer->upload = 0;
    } else {
        vk_access_buffer(r, buffer, ACCESS_COPY_WRITE);
        vk_zero_padding(r->device, r->commands, buffer);
    }
}

static void initialize_image(struct replay *r, const struct use *use) {
    struct backend_texture *t = use->texture;
    const VkImageMemoryBarrier2 barrier =
        t->upload ? vk_uploaded_image(r->device, t, ACQUIRE) : vk_first_layout(t, vk_layout_for(t, use->access));
    vk_add_transition(r, barrier);
    t->layout = (uint8_t)barrier.newLayout;
    r->upload = MAX(r->upload, t->upload);
    t->upload = 0;
}

void vk_initialize_resources(struct replay *r, const struct use *uses, size_t count) {
    for (const struct use *use = uses; count--; use++) {
        if (!use->access) continue;
        if (!use->is_texture) {
            if (UNLIKELY(use->buffer->padding || use->buffer->upload)) initialize_buffer(r, use->buffer);
        } else if (UNLIKELY(use->texture->layout == VK_IMAGE_LAYOUT_UNDEFINED)) {
            initialize_image(r, use);
        }
    }
    vk_barrier(r);
}
