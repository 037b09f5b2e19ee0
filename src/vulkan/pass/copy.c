#include "vulkan/pass/copy.h"

#include "vulkan/fast/scatter.h"
#include "vulkan/pass/transfer.h"

/* Neighbouring spans between the same two VkBuffers, which go in one call. */
struct region_list {
    VkBuffer to, from;
    uint32_t count;
    VkBufferCopy regions[256];
};

static void flush_regions(struct replay *r, struct region_list *list) {
    if (list->count) r->vk->CmdCopyBuffer(r->commands, list->from, list->to, list->count, list->regions);
    list->count = 0;
}

static void copy_span(struct replay *r, struct region_list *list, const struct span *span) {
    if (list->count == COUNT(list->regions) || list->to != span->to->handle || list->from != span->from->handle)
        flush_regions(r, list);
    list->to = span->to->handle;
    list->from = span->from->handle;
    list->regions[list->count++] =
        (VkBufferCopy){span->from->offset + span->from_offset, span->to->offset + span->to_offset, span->size};
}

/* Vulkan fills only whole words, which an imported buffer's may not be. */
static void fill_span(struct replay *r, const struct span *span) {
    const uint64_t offset = span->to->offset + span->to_offset;
    if (offset % 4 == 0) {
        r->vk->CmdFillBuffer(r->commands, span->to->handle, offset, span->size, span->word);
        return;
    }
    struct buffer_range words;
    struct history history = {0};
    if (!vk_scratch_on_device(r, MIN(span->size, 4 * MIB), &words)) return;
    vk_access(r, &history, ACCESS_COPY_WRITE);
    vk_barrier(r);
    r->vk->CmdFillBuffer(r->commands, words.buffer->handle, vk_offset(&words), words.size, span->word);
    vk_access(r, &history, ACCESS_COPY_READ);
    vk_barrier(r);
    for (uint64_t done = 0; done < span->size; done += words.size) {
        const VkBufferCopy region = {vk_offset(&words), offset + done, MIN(words.size, span->size - done)};
        r->vk->CmdCopyBuffer(r->commands, words.buffer->handle, span->to->handle, 1, &region);
    }
}

/* Returns whether any fill is unaligned, and so emits barriers of its own. */
static bool access_spans(struct replay *r, const struct span *spans, size_t count, bool scattered) {
    bool steps = false;
    for (const struct span *span = spans; count--; span++) {
        if (scattered && vk_is_scattered(span)) continue;
        vk_access_buffer(r, span->to, ACCESS_COPY_WRITE);
        if (span->from) vk_access_buffer(r, span->from, ACCESS_COPY_READ);
        else steps |= span->to->offset % 4 != 0;
    }
    return steps;
}

static void copy_spans(struct replay *r, const struct span *spans, size_t count) {
    const size_t scattered = vk_scatter_spans(r, spans, count);
    if (scattered == count) return;
    const bool steps = access_spans(r, spans, count, scattered);
    vk_barrier(r);
    struct region_list list;
    list.to = list.from = VK_NULL_HANDLE;
    list.count = 0;
    for (const struct span *span = spans; span != spans + count; span++) {
        if (scattered && vk_is_scattered(span)) continue;
        if (span->from) copy_span(r, &list, span);
        else fill_span(r, span);
        r->device->copy_calls++;
    }
    flush_regions(r, &list);
    if (!steps) return;
    /* Spans after such a fill are not covered by its barriers, so declare them all again. */
    access_spans(r, spans, count, scattered);
    vk_barrier(r);
}

static void resolve_queries(struct replay *r, enum query_kind kind, const struct buffer_range *to) {
    vk_access_buffer(r, to->buffer, ACCESS_COPY_WRITE);
    vk_barrier(r);
    r->vk->CmdCopyQueryPoolResults(r->commands, r->context->queries[kind], 0, (uint32_t)(to->size / sizeof(uint64_t)),
                                   to->buffer->handle, vk_offset(to), sizeof(uint64_t),
                                   VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
}

/* NVIDIA's driver keeps a coarse copy of each depth target, and a copy into one level and layer leaves that stale if
 * the command buffer last drew into another. Later draws would be culled by the old depths. */
static bool ready_to_overwrite(struct replay *r, const struct backend_texture *t) {
    const bool misleads = r->may_have_drawn_depth && !is_color(t->format) && t->levels * t->layers > 1;
    return LIKELY(!misleads) || vk_succeeds(r, vk_next_commands(r));
}

void vk_replay_copy(struct replay *r, const struct pass *pass) {
    for (size_t i = 0; i < pass->cmd_count && r->result >= 0; i++) {
        const struct cmd *cmd = &pass->cmds[i];
        switch (cmd->kind) {
        case CMD_COPY_SPANS: copy_spans(r, cmd->spans.items, cmd->spans.count); break;
        case CMD_COPY_TO_TEXTURE:
            if (ready_to_overwrite(r, cmd->transfer->texture) && !vk_scatter_texels(r, cmd->transfer))
                vk_copy_texels(r, cmd->transfer, true);
            break;
        case CMD_COPY_TO_BUFFER: vk_copy_texels(r, cmd->transfer, false); break;
        case CMD_COPY_TEXTURE:
            if (ready_to_overwrite(r, cmd->pair->to)) vk_copy_texture(r, cmd->pair);
            break;
        case CMD_BLIT: vk_blit(r, cmd->pair); break;
        case CMD_RESOLVE_QUERIES: resolve_queries(r, cmd->index, &cmd->range); break;
        default: vk_replay_marker(r, cmd);
        }
    }
}
