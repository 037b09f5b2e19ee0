/* A lookahead of a few draws learns what differs between them, which picks the variant. Then each draw becomes
 * a record, for as long as nothing else changes. Searches that fail come further and further apart.
 *
 * A scissor ends a run, since no way to give each draw its own keeps the pixels at no cost. On lavapipe, a shader that
 * picks among viewports gets other depths; clip distances cut triangles, which moves what they interpolate; and a
 * discard shades all that the scissor would have spared. */
#include "vulkan/fast/merge.h"

#include "spirv/merge/merge.h"
#include "vulkan/device/convert.h"
#include "vulkan/pipeline/variant.h"
#include "vulkan/replay/bind.h"
#include "vulkan/resource/bindless.h"

enum {
    /* A run pays for its call and its change of pipeline with this many draws, or with half as many and their binds. */
    MIN_DRAWS = 8,
    MIN_COMMANDS = 20,
    LOOKAHEAD_DRAWS = 12,
    MAX_BACKOFF = 127,
    MAX_VERTICES = 16384,      /* a heavier draw keeps the GPU busy for longer than the CPU takes to issue it */
    MAX_COSTLY_VERTICES = 512, /* and so does this one, with a costly variant */
    MAX_COMMAND_PIXELS = 1024, /* in a pass with more, the fragment shaders are likely the limit */
    PREFETCH_COMMANDS = 24,
    MAX_INDEX_BYTES = INT32_MAX,
    BUFFER_ADDRESS_ALIGNMENT = 16,
};

void vk_merge_begin_pass(struct replay *r, size_t weight) {
    const uint64_t pixels = (uint64_t)r->targets->width * r->targets->height;
    r->merger.skipped = r->merger.backoff = 0;
    r->merger.is_dense = r->device->paths.forced || pixels <= (uint64_t)weight * MAX_COMMAND_PIXELS;
}

/* ---- Looking ahead ---- */

/* Both kinds of draw start with these two counts. */
static uint64_t vertices_of(const struct cmd *draw) { return (uint64_t)draw->draw.vertices * draw->draw.instances; }

static uint64_t most_vertices(const struct replay *r, bool is_costly) {
    return r->device->paths.forced ? UINT64_MAX : is_costly ? MAX_COSTLY_VERTICES : MAX_VERTICES;
}

/* The hardware reaches a run's indices from the start of one VkBuffer. */
static bool shares_indices(const struct cmd *first, const struct cmd *other) {
    return other->range.buffer->handle == first->range.buffer->handle && other->index == first->index &&
           vk_offset(&other->range) + other->range.size <= MAX_INDEX_BYTES;
}

/* Why a run that began with `draw` does not take the command. */
static pawl_run_break cause_of(const struct cmd *draw, const struct cmd *cmd, const struct cmd *end) {
    if (cmd == end) return PAWL_BREAK_END;
    if (cmd->kind == draw->kind) return PAWL_BREAK_LARGE_DRAW;
    switch (cmd->kind) {
    case CMD_DRAW_BUNDLE: return PAWL_BREAK_END;
    case CMD_BIND_PIPELINE: return PAWL_BREAK_PIPELINE;
    case CMD_BIND_BUFFER: return PAWL_BREAK_BUFFER;
    case CMD_BIND_TEXTURE: return PAWL_BREAK_TEXTURE;
    case CMD_BIND_VERTICES:
    case CMD_BIND_INDICES: return PAWL_BREAK_MESH;
    case CMD_DRAW:
    case CMD_DRAW_INDEXED:
    case CMD_DRAW_INDIRECT:
    case CMD_DRAW_INDEXED_INDIRECT: return PAWL_BREAK_DRAW_KIND;
    default: return PAWL_BREAK_STATE;
    }
}

struct lookahead {
    uint32_t draws;
    struct differences differences;
    const struct cmd *end;
};

static struct lookahead look_ahead(const struct replay *r, const struct cmd *draw, const struct cmd *end) {
    const struct backend_pipeline *p = r->pipeline;
    const uint64_t mergeable = p->mergeable & ~(r->merger.is_dense ? 0 : p->costly);
    struct lookahead s = {0};
    struct differences seen = {0};
    uint64_t largest = 0;
    for (s.end = draw; s.end != end && s.draws < LOOKAHEAD_DRAWS; s.end++) {
        const struct cmd *cmd = s.end;
        if (cmd->kind == draw->kind) {
            largest = MAX(largest, vertices_of(cmd));
            if (largest > most_vertices(r, vk_variant_costs(p, seen))) break;
            s.draws++;
            s.differences = seen;
        } else if (cmd->kind == CMD_BIND_BUFFER || cmd->kind == CMD_BIND_TEXTURE) {
            seen.elements |= bit(cmd->index);
        } else if (cmd->kind == CMD_BIND_VERTICES) {
            seen.others |= DIFFER_VERTICES;
        } else if (cmd->kind == CMD_BIND_INDICES) {
            if (draw->kind == CMD_DRAW_INDEXED && !shares_indices(r->indices, cmd))
                seen.others |= DIFFER_VERTICES | DIFFER_INDICES;
        } else {
            break;
        }
        if (!has_all(mergeable, seen.elements) || !has_all(p->may_differ, seen.others)) break;
    }
    return s;
}

/* ---- Writing records ---- */

enum indexing { NO_INDICES, BOUND_INDICES, FETCHED_INDICES };

struct run {
    const struct variant *v;
    enum indexing indexing;
    struct buffer_range room; /* for the zeros, and then the records */
    uint32_t *cursor;

    /* The record of the next draw, as the binds so far leave it. */
    uint32_t first_index;
    uint32_t words[MAX_RECORD_WORDS];
};

/* Each put is false for a bind that the record cannot stand for. */

static ALWAYS_INLINE bool put_address(struct run *run, uint32_t at, const struct backend_buffer *buffer,
                                      uint64_t offset) {
    const VkDeviceAddress address = buffer->address + offset;
    memcpy(&run->words[at], &address, sizeof address);
    return at && buffer->address;
}

/* Drivers differ in what they read of an element that the range cuts through, so such a range stays with them. */
static ALWAYS_INLINE bool put_length(struct run *run, uint32_t at, const struct spirv_binding *storage,
                                     const struct buffer_range *range) {
    if (run->words[at] % BUFFER_ADDRESS_ALIGNMENT || range->size < storage->size) return false;
    if (!storage->stride) return true;
    if (range->size < storage->array_offset || range->size > UINT32_MAX) return false;
    const uint32_t bytes = (uint32_t)range->size - storage->array_offset;
    run->words[at + 2] = bytes / storage->stride;
    return bytes % storage->stride == 0;
}

static ALWAYS_INLINE bool put_buffer(struct run *run, const struct variant *v, const struct cmd *cmd) {
    const uint32_t at = v->element_at[cmd->index];
    const struct spirv_binding *storage = v->storage[cmd->index];
    return put_address(run, at, cmd->range.buffer, cmd->range.offset) &&
           (LIKELY(!storage) || put_length(run, at, storage, &cmd->range));
}

static ALWAYS_INLINE bool put_vertices(struct run *run, const struct variant *v, const struct cmd *cmd) {
    const uint32_t at = v->vertices_at[cmd->index];
    run->words[at + 2] = (uint32_t)cmd->range.size;
    return put_address(run, at, cmd->range.buffer, cmd->range.offset) && cmd->range.size <= UINT32_MAX;
}

static ALWAYS_INLINE bool put_texture(struct run *run, const struct variant *v, const struct cmd *cmd) {
    const uint32_t at = v->element_at[cmd->index];
    struct backend_view *view = cmd->texture.view;
    struct backend_sampler *sampler = cmd->texture.sampler;
    if (UNLIKELY(!at)) return false;
    if (UNLIKELY((view && !view->slot) || (sampler && !sampler->slot)) && !vk_bindless_add(v->device, view, sampler))
        return false;
    run->words[at] = (view ? view->slot : 0) | (sampler ? sampler->slot << SPIRV_SAMPLER_SHIFT : 0);
    return true;
}

static ALWAYS_INLINE bool put_indices(struct run *run, enum indexing indexing, const struct cmd *first,
                                      const struct cmd *cmd) {
    if (indexing == NO_INDICES) return true;
    const uint32_t shift = index_shift(cmd->index), at = run->v->indices_at;
    if (indexing == BOUND_INDICES) {
        run->first_index = (uint32_t)(vk_offset(&cmd->range) >> shift);
        return shares_indices(first, cmd);
    }
    run->first_index = (uint32_t)(cmd->range.offset >> shift);
    run->words[at + SPIRV_INDICES_SHIFT] = shift;
    return put_address(run, at + SPIRV_INDICES_ADDRESS, cmd->range.buffer, 0) &&
           cmd->range.offset + cmd->range.size <= MAX_INDEX_BYTES;
}

/* Returns a bind in force that the record cannot stand for, or NULL. */
static const struct cmd *start_record(const struct replay *r, struct run *run) {
    const struct variant *v = run->v;
    memset(run->words, 0, v->words * sizeof *run->words);
    if (!put_indices(run, run->indexing, r->indices, r->indices)) return r->indices;
    for (uint64_t left = v->differences.elements; left; left &= left - 1) {
        const struct cmd *cmd = r->bound[lowest_bit(left)];
        if (!(cmd->kind == CMD_BIND_BUFFER ? put_buffer(run, v, cmd) : put_texture(run, v, cmd))) return cmd;
    }
    const uint32_t fetched = v->differences.others & DIFFER_VERTICES ? r->pipeline->vertex_buffers : 0;
    for (uint32_t left = fetched; left; left &= left - 1)
        if (!put_vertices(run, v, r->vertices[lowest_bit(left)])) return r->vertices[lowest_bit(left)];
    return NULL;
}

/* The memory is write-combined, so every word is written, once and in order. Single words also let the CPU forward
 * what the binds have just stored, which a wider load would have to wait for. */
static ALWAYS_INLINE void write_record(uint32_t *out, const struct cmd *draw, enum indexing indexing,
                                       const struct run *run, uint32_t words) {
    _Static_assert(SPIRV_BASE_VERTEX_AT == 4, "it follows the arguments of a draw without indices");
    volatile uint32_t *to = out;
    const pawl_draw_indexed_args *arguments = &draw->draw_indexed;
    if (indexing == NO_INDICES) {
        memcpy(out, &draw->draw, sizeof draw->draw);
        to[4] = 0;
    } else {
        to[0] = arguments->indices;
        to[1] = arguments->instances;
        to[2] = arguments->first_index + run->first_index;
        to[3] = indexing == BOUND_INDICES ? (uint32_t)arguments->base_vertex : arguments->first_instance;
        to[4] = indexing == BOUND_INDICES ? arguments->first_instance : (uint32_t)arguments->base_vertex;
    }
    for (uint32_t i = ARGUMENT_WORDS; i < words; i++) to[i] = run->words[i];
}

/* Draws tend to repeat a pattern of one to four commands, so a bind that far ahead is likely of the same kind. */
static ALWAYS_INLINE void prefetch_binding(const struct cmd *cmd, const struct cmd *end) {
    if (end - cmd <= PREFETCH_COMMANDS || cmd[PREFETCH_COMMANDS].kind != cmd->kind) return;
    if (cmd->kind == CMD_BIND_TEXTURE) PREFETCH(cmd[PREFETCH_COMMANDS].texture.view);
    else PREFETCH(&cmd[PREFETCH_COMMANDS].range.buffer->address);
}

/* Writes records until they would pass `limit`, and returns the first command that it did not take. */
static ALWAYS_INLINE const struct cmd *write_run(struct replay *r, struct run *run, enum indexing indexing,
                                                 const struct cmd *cmd, const struct cmd *end, const uint32_t *limit) {
    const struct variant *v = run->v;
    const uint64_t most = most_vertices(r, v->is_costly);
    const uint32_t words = v->words;
    uint32_t *out = run->cursor;
    for (; cmd != end; cmd++) {
        if (cmd->kind == (indexing == NO_INDICES ? CMD_DRAW : CMD_DRAW_INDEXED)) {
            if (UNLIKELY(out == limit || vertices_of(cmd) > most)) break;
            PREFETCH((const char *)((uintptr_t)cmd + 2 * KIB));
            PREFETCH((const char *)((uintptr_t)cmd + 2 * KIB + 64));
            write_record(out, cmd, indexing, run, words);
            out += words;
        } else if (cmd->kind == CMD_BIND_BUFFER) {
            if (UNLIKELY(!put_buffer(run, v, cmd))) break;
            r->bound[cmd->index] = cmd;
        } else if (cmd->kind == CMD_BIND_VERTICES) {
            prefetch_binding(cmd, end);
            if (UNLIKELY(!put_vertices(run, v, cmd))) break;
            r->vertices[cmd->index] = cmd;
        } else if (cmd->kind == CMD_BIND_TEXTURE) {
            prefetch_binding(cmd, end);
            if (UNLIKELY(!put_texture(run, v, cmd))) break;
            r->bound[cmd->index] = cmd;
        } else if (cmd->kind == CMD_BIND_INDICES) {
            prefetch_binding(cmd, end);
            if (UNLIKELY(!put_indices(run, indexing, r->indices, cmd))) break;
            if (indexing != BOUND_INDICES) r->stale |= STALE_INDICES;
            r->indices = cmd;
        } else {
            break;
        }
    }
    run->cursor = out;
    return cmd;
}

/* ---- The state around a run ---- */

/* The bindless set stays bound from one variant to the next, as long as the sets before it are laid out alike. */
static void bind_bindless(struct replay *r, const struct variant *v) {
    const struct backend_pipeline *p = r->pipeline;
    for (uint32_t set = 0; set < SET_COUNT; set++)
        if (r->bindless_user && r->bindless_user->sets[set].layout != p->sets[set].layout) r->bindless_user = NULL;
    if (!v->uses_bindless || r->bindless_user) return;
    r->vk->CmdBindDescriptorSets(r->commands, p->point, v->layout, SET_BINDLESS, 1, &r->device->bindless->set, 0, NULL);
    r->bindless_user = p;
}

/* Leaves all that a plain draw needs stale. */
static bool bind_variant(struct replay *r, const struct run *run) {
    const struct backend_pipeline *p = r->pipeline;
    const struct variant *v = run->v;
    r->vk->CmdBindPipeline(r->commands, p->point, v->handle);
    r->stale |= STALE_PIPELINE | p->used_sets | p->vertex_buffers << STALE_VERTICES_SHIFT;
    if (v->used_sets && !vk_bind_sets(r, p, v->layout, r->bound, v->used_sets)) return false;
    r->uniforms = VK_NULL_HANDLE; /* the run passes over binds */
    bind_bindless(r, v);
    if (!(v->differences.others & DIFFER_VERTICES)) vk_bind_vertices(r, p->vertex_buffers);
    if (run->indexing != BOUND_INDICES) return true;
    r->vk->CmdBindIndexBuffer(r->commands, r->indices->range.buffer->handle, 0, vk_index_types[r->indices->index]);
    r->stale |= STALE_INDICES;
    return true;
}

static void draw_records(struct replay *r, const struct run *run, uint32_t count) {
    const struct variant *v = run->v;
    const VkDeviceAddress zeros = run->room.buffer->address + run->room.offset;
    r->vk->CmdPushConstants(r->commands, v->layout, MERGED_PUSH_STAGES, 0, sizeof zeros, &zeros);
    (run->indexing == BOUND_INDICES ? r->vk->CmdDrawIndexedIndirect : r->vk->CmdDrawIndirect)(
        r->commands, run->room.buffer->handle, vk_offset(&run->room) + v->zero_bytes, count, 4 * v->words);
    r->draw_calls++;
    r->merger.merged += count;
}

/* NULL, with the merger's cause set, if the run cannot start. */
static const struct cmd *merge_run(struct replay *r, const struct variant *v, const struct cmd *draw,
                                   const struct cmd *end) {
    struct run run;
    run.v = v;
    run.indexing = draw->kind == CMD_DRAW ? NO_INDICES : v->indices_at ? FETCHED_INDICES : BOUND_INDICES;
    const struct cmd *misfit = start_record(r, &run);
    r->merger.cause = misfit ? cause_of(draw, misfit, end) : PAWL_BREAK_END;
    struct scratch *scratch = &r->context->host_scratch;
    const uint64_t record_bytes = 4 * (uint64_t)v->words;
    if (misfit || vk_scratch_find(r, scratch, v->zero_bytes + LOOKAHEAD_DRAWS * record_bytes, &run.room) < 0 ||
        !bind_variant(r, &run))
        return NULL;
    char *const zeros = memset(run.room.buffer->bytes + run.room.offset, 0, v->zero_bytes);
    const uint32_t *const first = run.cursor = (uint32_t *)(zeros + v->zero_bytes);
    const uint64_t most =
        MIN((run.room.size - v->zero_bytes) / record_bytes, r->device->limits[PAWL_LIMIT_MAX_INDIRECT_DRAWS]);
    const uint32_t *const limit = first + most * v->words;
    const struct cmd *after = run.indexing == NO_INDICES      ? write_run(r, &run, NO_INDICES, draw, end, limit)
                              : run.indexing == BOUND_INDICES ? write_run(r, &run, BOUND_INDICES, draw, end, limit)
                                                              : write_run(r, &run, FETCHED_INDICES, draw, end, limit);
    vk_scratch_take(scratch, (uint64_t)((char *)run.cursor - zeros));
    draw_records(r, &run, (uint32_t)(run.cursor - first) / v->words);
    r->merger.breaks[run.cursor == limit ? PAWL_BREAK_END : cause_of(draw, after, end)]++;
    return after;
}

/* ---- Searching ---- */

/* The draws that it looked at stay apart, and more of them after each failure in a row. They count for this cause. */
static const struct cmd *back_off(struct replay *r, uint32_t draws, pawl_run_break cause) {
    struct merger *m = &r->merger;
    m->cause = cause;
    m->breaks[cause]++;
    m->skipped = MAX(draws, 1) - 1 + m->backoff;
    if (!r->device->paths.forced) m->backoff = MIN(2 * m->backoff + 1, MAX_BACKOFF);
    return NULL;
}

static bool pays(const struct replay *r, const struct cmd *draw, const struct lookahead *s) {
    return r->device->paths.forced || s->draws >= (s->end - draw >= MIN_COMMANDS ? MIN_DRAWS / 2 : MIN_DRAWS);
}

const struct cmd *vk_merge_search(struct replay *r, const struct cmd *draw, const struct cmd *end) {
    if (!r->device->paths.merges) return back_off(r, INT32_MAX, PAWL_BREAK_OFF);
    if (r->pipeline->table_count || r->pipeline->uses_addresses) return back_off(r, 1, PAWL_BREAK_SHADER);
    const struct lookahead s = look_ahead(r, draw, end);
    if (!pays(r, draw, &s)) return back_off(r, s.draws, cause_of(draw, s.end, end));
    const struct variant *v = vk_variant_find(r->device, r->pipeline, s.differences);
    if (!v || !v->handle) return back_off(r, s.draws, v ? PAWL_BREAK_SHADER : PAWL_BREAK_COMPILING);
    const struct cmd *after = merge_run(r, v, draw, end);
    if (!after) return back_off(r, 1, r->merger.cause);
    r->merger.backoff = 0;
    return after;
}

static void move_count(_Atomic uint64_t *to, uint64_t *from) {
    if (*from) atomic_fetch_add_explicit(to, *from, memory_order_relaxed);
    *from = 0;
}

void vk_merge_report(struct replay *r) {
    move_count(&r->device->merged_draws, &r->merger.merged);
    for (size_t i = 0; i < PAWL_BREAK_COUNT; i++) move_count(&r->device->run_breaks[i], &r->merger.breaks[i]);
}
