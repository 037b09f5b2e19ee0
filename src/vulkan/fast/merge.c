/* A lookahead of a few draws learns what differs between them, which picks the variant. Then each draw becomes
 * a record, for as long as nothing else changes. */
#include "vulkan/fast/merge.h"

#include "spirv/merge/merge.h"
#include "vulkan/device/convert.h"
#include "vulkan/pipeline/variant.h"
#include "vulkan/replay/bind.h"
#include "vulkan/resource/bindless.h"

enum {
    MIN_DRAWS = 8, /* fewer save less than the call and the change of pipeline cost */
    LOOKAHEAD_DRAWS = 12,
    SKIPPED_COMMANDS = 256, /* at a time, so that they are still in the cache when they are replayed */
    MAX_VERTICES = 16384,   /* a heavier draw keeps the GPU busy for longer than the CPU takes to issue it */
    PREFETCH_COMMANDS = 24,
    MAX_FIRST_INDEX_BYTES = INT32_MAX,
};

struct lookahead {
    uint32_t draws;
    uint64_t elements; /* that differ between them */
    bool fetches;
    const struct cmd *end;
};

/* Both kinds of draw start with these two counts. */
static bool is_light(const struct cmd *draw, uint64_t most) {
    return (uint64_t)draw->draw.vertices * draw->draw.instances <= most;
}

static uint64_t most_vertices(const struct replay *r) { return r->device->paths.forced ? UINT64_MAX : MAX_VERTICES; }

/* Merged draws reach their indices from the start of one VkBuffer. */
static bool shares_indices(const struct cmd *first, const struct cmd *other) {
    return other->range.buffer->handle == first->range.buffer->handle && other->index == first->index &&
           vk_offset(&other->range) + other->range.size <= MAX_FIRST_INDEX_BYTES;
}

/* Whether a run can go on past a command that is not a draw. `indices` are those bound, or NULL where it uses none. */
static ALWAYS_INLINE bool keeps_run(const struct backend_pipeline *p, const struct cmd *indices,
                                    const struct cmd *cmd) {
    if (cmd->kind == CMD_BIND_BUFFER || cmd->kind == CMD_BIND_TEXTURE) return p->mergeable & bit(cmd->index);
    if (cmd->kind == CMD_BIND_VERTICES) return p->can_fetch;
    return cmd->kind == CMD_BIND_INDICES && (!indices || shares_indices(indices, cmd));
}

static struct lookahead look_ahead(const struct replay *r, const struct cmd *cmd, const struct cmd *end) {
    const struct backend_pipeline *p = r->pipeline;
    const enum cmd_kind kind = cmd->kind;
    const uint64_t most = most_vertices(r);
    struct lookahead s = {0};
    uint64_t elements = 0;
    bool fetches = false;
    for (; cmd != end && s.draws < LOOKAHEAD_DRAWS; cmd++) {
        if (cmd->kind == kind) {
            if (!is_light(cmd, most)) break;
            s = (struct lookahead){s.draws + 1, elements, fetches, NULL};
        } else if (!keeps_run(p, kind == CMD_DRAW_INDEXED ? r->indices : NULL, cmd)) {
            break;
        } else if (cmd->kind == CMD_BIND_VERTICES) {
            fetches = true;
        } else if (cmd->kind != CMD_BIND_INDICES) {
            elements |= bit(cmd->index);
        }
    }
    s.end = cmd;
    return s;
}

/* The record of the next draw, as the binds so far leave it. Each put is false for a bind that it cannot stand for. */
struct record {
    uint32_t first_index;
    uint32_t words[MAX_RECORD_WORDS];
};

static ALWAYS_INLINE bool put_address(struct record *record, uint32_t at, const struct buffer_range *range) {
    const VkDeviceAddress address = range->buffer->address + range->offset;
    memcpy(&record->words[at], &address, sizeof address);
    return at && range->buffer->address;
}

static ALWAYS_INLINE bool put_vertices(struct record *record, uint32_t at, const struct buffer_range *range) {
    record->words[at + 2] = (uint32_t)range->size;
    return put_address(record, at, range) && range->size <= UINT32_MAX;
}

static ALWAYS_INLINE bool put_texture(struct backend_device *d, struct record *record, uint32_t at,
                                      const struct cmd *cmd) {
    struct backend_view *view = cmd->texture.view;
    struct backend_sampler *sampler = cmd->texture.sampler;
    if (UNLIKELY(!at)) return false;
    if (UNLIKELY(!view->slot || (sampler && !sampler->slot)) && !vk_bindless_add(d, view, sampler)) return false;
    record->words[at] = view->slot | (sampler ? sampler->slot << SPIRV_SAMPLER_SHIFT : 0);
    return true;
}

static ALWAYS_INLINE bool put_indices(struct record *record, const struct cmd *first, const struct cmd *cmd) {
    record->first_index = (uint32_t)(vk_offset(&cmd->range) >> index_shift(cmd->index));
    return shares_indices(first, cmd);
}

static bool start_record(struct replay *r, const struct variant *v, bool indexed, struct record *record) {
    bool fits = !indexed || put_indices(record, r->indices, r->indices);
    for (uint64_t left = v->elements; left; left &= left - 1) {
        const struct cmd *cmd = r->bound[lowest_bit(left)];
        const uint32_t at = v->element_at[cmd->index];
        fits &= cmd->kind == CMD_BIND_BUFFER ? put_address(record, at, &cmd->range)
                                             : put_texture(r->device, record, at, cmd);
    }
    for (uint32_t left = v->fetches ? r->pipeline->vertex_buffers : 0; left; left &= left - 1)
        fits &= put_vertices(record, v->vertices_at[lowest_bit(left)], &r->vertices[lowest_bit(left)]->range);
    return fits;
}

/* The memory is write-combined, so every word is written, once and in order. Single words also let the CPU forward
 * what the binds have just stored, which a wider load would have to wait for. */
static ALWAYS_INLINE void write_record(uint32_t *out, const struct cmd *draw, bool indexed, const struct record *record,
                                       uint32_t words) {
    volatile uint32_t *to = out;
    const pawl_draw_indexed_args *arguments = &draw->draw_indexed;
    if (indexed) {
        to[0] = arguments->indices;
        to[1] = arguments->instances;
        to[2] = arguments->first_index + record->first_index;
        to[3] = (uint32_t)arguments->base_vertex;
        to[4] = arguments->first_instance;
    } else {
        memcpy(out, &draw->draw, sizeof draw->draw);
        to[4] = 0;
    }
    for (uint32_t i = ARGUMENT_WORDS; i < words; i++) to[i] = record->words[i];
}

/* Draws tend to repeat a pattern of one to four commands, so a bind that far ahead is likely of the same kind. */
static ALWAYS_INLINE void prefetch_binding(const struct cmd *cmd, const struct cmd *end) {
    if (end - cmd <= PREFETCH_COMMANDS || cmd[PREFETCH_COMMANDS].kind != cmd->kind) return;
    if (cmd->kind == CMD_BIND_TEXTURE) PREFETCH(cmd[PREFETCH_COMMANDS].texture.view);
    else PREFETCH(&cmd[PREFETCH_COMMANDS].range.buffer->address);
}

/* Writes records from `*cursor` until they would pass `limit`, and returns the first command that it did not take. */
static ALWAYS_INLINE const struct cmd *write_run(struct replay *r, const struct variant *v, bool indexed,
                                                 struct record *record, const struct cmd *cmd, const struct cmd *end,
                                                 uint32_t **cursor, const uint32_t *limit) {
    const uint64_t most = most_vertices(r);
    const uint32_t words = v->words;
    uint32_t *out = *cursor;
    for (; cmd != end; cmd++) {
        if (cmd->kind == (indexed ? CMD_DRAW_INDEXED : CMD_DRAW)) {
            if (UNLIKELY(out == limit || !is_light(cmd, most))) break;
            PREFETCH((const char *)((uintptr_t)cmd + 2 * KIB));
            PREFETCH((const char *)((uintptr_t)cmd + 2 * KIB + 64));
            write_record(out, cmd, indexed, record, words);
            out += words;
        } else if (cmd->kind == CMD_BIND_BUFFER) {
            if (UNLIKELY(!put_address(record, v->element_at[cmd->index], &cmd->range))) break;
            r->bound[cmd->index] = cmd;
        } else if (cmd->kind == CMD_BIND_VERTICES) {
            prefetch_binding(cmd, end);
            if (UNLIKELY(!put_vertices(record, v->vertices_at[cmd->index], &cmd->range))) break;
            r->vertices[cmd->index] = cmd;
        } else if (cmd->kind == CMD_BIND_TEXTURE) {
            prefetch_binding(cmd, end);
            if (UNLIKELY(!put_texture(r->device, record, v->element_at[cmd->index], cmd))) break;
            r->bound[cmd->index] = cmd;
        } else if (cmd->kind == CMD_BIND_INDICES) {
            prefetch_binding(cmd, end);
            if (UNLIKELY(indexed && !put_indices(record, r->indices, cmd))) break;
            if (!indexed) r->stale |= STALE_INDICES;
            r->indices = cmd;
        } else {
            break;
        }
    }
    *cursor = out;
    return cmd;
}

/* The bindless set stays bound from one variant to the next, as long as the sets before it are laid out alike. */
static void bind_bindless(struct replay *r, const struct variant *v) {
    const struct backend_pipeline *p = r->pipeline;
    for (uint32_t set = 0; set < SET_COUNT; set++)
        if (r->bindless_user && r->bindless_user->sets[set].layout != p->sets[set].layout) r->bindless_user = NULL;
    if (!v->uses_bindless || r->bindless_user) return;
    r->vk->CmdBindDescriptorSets(r->commands, p->point, v->layout, SET_BINDLESS, 1, &r->device->bindless->set, 0, NULL);
    r->bindless_user = p;
}

/* Leaves the variant bound, and so all that a plain draw needs stale. */
static void draw_records(struct replay *r, const struct variant *v, bool indexed, const struct buffer_range *records,
                         uint32_t count) {
    const struct backend_pipeline *p = r->pipeline;
    const VkDeviceAddress address = records->buffer->address + records->offset - SPIRV_ZERO_BYTES;
    r->vk->CmdBindPipeline(r->commands, p->point, v->handle);
    r->uniforms = VK_NULL_HANDLE; /* the run has passed over binds */
    if (v->used_sets && !vk_bind_sets(r, p, v->layout, r->bound, v->used_sets)) return;
    bind_bindless(r, v);
    r->vk->CmdPushConstants(r->commands, v->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof address, &address);
    if (!v->fetches) vk_bind_vertices(r, p->vertex_buffers);
    if (indexed)
        r->vk->CmdBindIndexBuffer(r->commands, r->indices->range.buffer->handle, 0, vk_index_types[r->indices->index]);
    (indexed ? r->vk->CmdDrawIndexedIndirect : r->vk->CmdDrawIndirect)(r->commands, records->buffer->handle,
                                                                       vk_offset(records), count, 4 * v->words);
    r->draw_calls++;
    r->stale |=
        STALE_PIPELINE | p->used_sets | p->vertex_buffers << STALE_VERTICES_SHIFT | (indexed ? STALE_INDICES : 0);
}

static const struct cmd *merge_run(struct replay *r, const struct variant *v, const struct cmd *draw,
                                   const struct cmd *end) {
    const bool indexed = draw->kind == CMD_DRAW_INDEXED;
    const uint64_t record_bytes = 4 * (uint64_t)v->words;
    struct record record;
    memset(record.words, 0, record_bytes);
    struct buffer_range room;
    if (!start_record(r, v, indexed, &record) ||
        vk_scratch_find(r, &r->context->host_scratch, SPIRV_ZERO_BYTES + LOOKAHEAD_DRAWS * record_bytes, &room) < 0)
        return NULL;
    memset(room.buffer->bytes + room.offset, 0, SPIRV_ZERO_BYTES);
    room.offset += SPIRV_ZERO_BYTES;
    room.size -= SPIRV_ZERO_BYTES;
    const uint64_t most = MIN(room.size / record_bytes, r->device->limits[PAWL_LIMIT_MAX_INDIRECT_DRAWS]);
    uint32_t *const first = (uint32_t *)(room.buffer->bytes + room.offset), *const limit = first + most * v->words;
    uint32_t *cursor = first;
    const struct cmd *after = indexed ? write_run(r, v, true, &record, draw, end, &cursor, limit)
                                      : write_run(r, v, false, &record, draw, end, &cursor, limit);
    const uint64_t words = (uint64_t)(cursor - first);
    vk_scratch_take(&r->context->host_scratch, SPIRV_ZERO_BYTES + 4 * words);
    draw_records(r, v, indexed, &room, (uint32_t)(words / v->words));
    return after;
}

/* Passes over draws that come too few at a time between commands that end a run, such as a scissor for each. */
static NOINLINE const struct cmd *skip_short_runs(const struct backend_pipeline *p, const struct cmd *cmd,
                                                  const struct cmd *end, uint32_t least) {
    const struct cmd *const last = cmd + MIN(end - cmd, SKIPPED_COMMANDS), *start = cmd, *indices = NULL;
    for (uint32_t draws = 0; cmd != last; cmd++) {
        if (cmd->kind == CMD_DRAW || cmd->kind == CMD_DRAW_INDEXED) {
            if (++draws == least) break;
            continue;
        }
        if (!draws || !keeps_run(p, indices, cmd)) {
            start = cmd;
            draws = 0;
        }
        if (cmd->kind == CMD_BIND_PIPELINE) p = cmd->pipeline;
        if (cmd->kind == CMD_BIND_INDICES) indices = cmd;
    }
    return start;
}

const struct cmd *vk_merge_draws(struct replay *r, const struct cmd *draw, const struct cmd *end,
                                 const struct cmd **retry) {
    const struct lookahead s = look_ahead(r, draw, end);
    const struct variant *v = NULL;
    const uint32_t least = r->device->paths.forced ? 1 : MIN_DRAWS;
    if (s.draws >= least) v = vk_variant_find(r->device, r->pipeline, s.elements, s.fetches);
    const struct cmd *after = v ? merge_run(r, v, draw, end) : NULL;
    if (!after) *retry = skip_short_runs(r->pipeline, s.end, end, least);
    return after;
}
