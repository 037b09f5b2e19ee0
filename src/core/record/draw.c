#include "core/record/draw.h"

#include "core/pipeline/instrumented.h"
#include "core/pipeline/layout.h"
#include "core/record/bind.h"
#include "core/record/commands.h"
#include "core/record/conflicts.h"
#include "core/record/pass.h"
#include "core/record/short_uniforms.h"
#include "core/record/staged_vertices.h"
#include "core/record/uses.h"

#include <pawl/table.h>

/* ---- Settling ---- */

static pawl_status check_uniforms(const char *call, struct frame *f, const struct element *e, uint64_t size) {
    const struct spirv_binding *is = &e->binding->is;
    CHECK(call, f, e->resource == SPIRV_UNIFORM_BUFFER, DRAW_MISSING_BINDING,
          "%s of pipeline \"%s\" is a storage buffer, which uniforms cannot stand in for.",
          binding_text(is, e->slot).text, label_of(f->pipeline));
    if (size == is->size || size == align_up(is->size, 16) || are_short(is, size)) return PAWL_OK;
    char array[80] = "";
    if (is->tail_stride)
        text_append(array, sizeof array, ", with elements of %" PRIu32 " from byte %" PRIu32, is->tail_stride,
                    is->tail_offset);
    return FAIL(call, f, DRAW_BLOCK_SIZE,
                "the uniform block %s of pipeline \"%s\" has %" PRIu32 " bytes%s, but %" PRIu64 " were set.",
                binding_text(is, e->slot).text, label_of(f->pipeline), is->size, array, size);
}

static pawl_status settle_uniforms(const char *call, struct frame *f, const struct element *e, struct slot *slot,
                                   struct buffer_range *range) {
    const struct spirv_binding *is = &e->binding->is;
    TRY(check_uniforms(call, f, e, uniforms_size(slot)));
    if (UNLIKELY(slot->kept || range->size < is->size)) return pad_uniforms(call, f, slot, is, range);
    slot->element = e->index;
    range->size = align_up(range->size, 16);
    return PAWL_OK;
}

/* Trims `range` to what the shader may see. */
static pawl_status check_block(const char *call, struct frame *f, const struct element *e, const struct buffer *b,
                               struct buffer_range *range) {
    const struct device *d = device_of(f);
    const struct spirv_binding *is = &e->binding->is;
    const bool uniform = e->resource == SPIRV_UNIFORM_BUFFER;
    CHECK(call, f, b->usage & (uniform ? PAWL_BUFFER_UNIFORM : PAWL_BUFFER_STORAGE), BUFFER_USAGE,
          "%s of pipeline \"%s\" needs the usage %s, which buffer \"%s\" was made without.",
          binding_text(is, e->slot).text, label_of(f->pipeline), uniform ? "UNIFORM" : "STORAGE", label_of(b));
    if (UNLIKELY(!range->size && !uniform)) {
        range->offset = 0;
        return check_features(call, f, d, PAWL_FEATURE_EMPTY_RANGES, "the empty range of buffer", b->object.label);
    }
    CHECK_OFFSET(call, f, b, range->offset,
                 uniform ? d->uniform_alignment : MAX(limit_of(d, PAWL_LIMIT_MIN_STORAGE_ALIGNMENT), 4));
    /* An unsized array needs one element. */
    const uint32_t unit = is->narrow ? 1 : 4;
    const uint64_t least = MAX((uint64_t)is->array_offset + is->stride, MAX(is->size, unit));
    CHECK(call, f, range->size >= least, DRAW_BLOCK_SIZE,
          "%s of pipeline \"%s\" needs at least %" PRIu64 " bytes, but %" PRIu64 " of buffer \"%s\" are bound.",
          binding_text(is, e->slot).text, label_of(f->pipeline), least, range->size, label_of(b));
    range->size = uniform ? MIN(align_up(is->size, 16), b->size - range->offset) : range->size & ~(uint64_t)(unit - 1);
    if (!uniform)
        CHECK_LIMIT(call, f, d, PAWL_LIMIT_MAX_STORAGE_SIZE, range->size, "the bound bytes of buffer \"%s\" number",
                    label_of(b));
    return PAWL_OK;
}

static COLD pawl_status bind_shader_log(const char *call, struct frame *f, uint32_t index) {
    struct buffer *log = device_of(f)->shader_log;
    TRY(use_buffer(call, f, log, ACCESS_STORAGE_WRITE, 0, log->size));
    TRY(emit_range(call, f, CMD_BIND_BUFFER, index, log->native, 0, log->size));
    f->bound[index] = (struct bound){.object = &log->object, .size = log->size};
    f->sent |= bit(index);
    return PAWL_OK;
}

static pawl_status settle_element(const char *call, struct frame *f, uint32_t index) {
    const struct element *e = &f->pipeline->elements[index];
    struct slot *slot = is_buffer(e->resource) ? find_slot(f, e->slot) : NULL;
    if (UNLIKELY(!slot) && e->slot == LOG_SLOT) return bind_shader_log(call, f, index);
    CHECK(call, f, slot, DRAW_MISSING_BINDING, "pipeline \"%s\" uses the %s %s, but nothing is bound there.",
          label_of(f->pipeline), resource_names[e->resource], binding_text(&e->binding->is, e->slot).text);
    struct buffer *b = slot->buffer;
    struct buffer_range range = {slot->range.buffer, slot->range.offset, slot->range.size};
    struct bound *bound = &f->bound[index];
    if (b) {
        TRY(check_block(call, f, e, b, &range));
        if (f->sent & bit(index) && bound->object == &b->object && bound->offset == range.offset &&
            bound->size == range.size)
            return PAWL_OK;
        TRY(use_buffer(call, f, b, e->access, range.offset, range.size));
    } else {
        TRY(settle_uniforms(call, f, e, slot, &range));
    }
    TRY(emit_range(call, f, CMD_BIND_BUFFER, index, range.buffer, range.offset, range.size));
    *bound = (struct bound){.object = (struct object *)b, .offset = range.offset, .size = range.size};
    f->sent |= bit(index);
    f->pending |= f->pipeline->after_bind;
    return PAWL_OK;
}

static pawl_status check_separate_samplers(const char *call, struct frame *f, const struct element *e,
                                           const struct texture *t) {
    for (uint64_t rest = t->traits & TRAIT_FILTERS ? 0 : e->binding->is.samplers; rest; rest &= rest - 1) {
        const struct binding *samplers = f->pipeline->elements[lowest_bit(rest)].binding;
        for (uint32_t i = 0; i < samplers->is.count; i++) {
            const struct sampler *s = f->bound[samplers->first + i].sampler;
            if (!(s->traits & SAMPLER_NEEDS_NO_FILTERING)) return failed(report_filtering(call, f, t, s));
        }
    }
    return PAWL_OK;
}

/* What no one bind can tell. `arguments`, if not NULL, are those of an indirect dispatch. */
static pawl_status check_combination(const char *call, struct frame *f, const struct claim *arguments) {
    const struct pipeline *p = f->pipeline;
    struct claim claims[MAX_ELEMENTS + 1];
    size_t count = 0;
    const bool in_place = p->is_compute && !p->shaders[SPIRV_COMPUTE]->interface.restricts;
    if (arguments) claims[count++] = *arguments;
    for (uint32_t i = 0; i < p->info.element_count; i++) {
        const struct element *e = &p->elements[i];
        const struct bound *bound = &f->bound[i];
        if (!bound->object || (in_place && e->resource == SPIRV_STORAGE_BUFFER && !e->binding->is.writes)) continue;
        if (is_buffer(e->resource)) {
            claims[count++] = (struct claim){bound->object, bound->offset, bound->offset + bound->size, 1, e->access};
            continue;
        }
        struct texture *t = (struct texture *)bound->object;
        TRY(check_separate_samplers(call, f, e, t));
        const struct use use = texture_use(t, e->access);
        claims[count++] = texture_claim(&use);
    }
    return p->writes_storage ? check_claims(call, f, claims, count, false) : PAWL_OK;
}

pawl_status note_depth_tests(const char *call, struct frame *f, uint32_t compares, bool then_written, const char *user,
                             const void *object) {
    if (f->depth_written) return PAWL_OK;
    const pawl_depth_target *depth = &f->targets->depth;
    /* Only a depth of exactly 0 passes the last two, so a clear of 0 has more likely been forgotten. */
    enum { NEED_MORE = 1 << PAWL_COMPARE_LESS | 1 << PAWL_COMPARE_LESS_EQUAL | 1 << PAWL_COMPARE_EQUAL };
    static const char *const names[] = {[PAWL_COMPARE_LESS] = "LESS", "LESS_EQUAL", "EQUAL", NULL, "GREATER"};
    const uint32_t failing = compares & (depth->clear == 0 && !f->zero_is_meant ? NEED_MORE
                                         : depth->clear == 1                    ? 1 << PAWL_COMPARE_GREATER
                                                                                : 0);
    CHECK(call, f, f->takes == IN_BUNDLE || depth->load != PAWL_LOAD_CLEAR || !failing, DRAW_DEPTH_CLEAR,
          "%s \"%s\" tests depth with %s, but pass \"%s\" clears it to %g, which hides all that lies between 0 and 1.",
          user, label_of(object), names[lowest_bit(failing)], pass_name(f), (double)depth->clear);
    f->compares_on_clear |= compares;
    f->depth_written = then_written;
    return PAWL_OK;
}

static NOINLINE pawl_status settle(const char *call, struct frame *f, bool indexed) {
    CHECK_PIPELINE(call, f);
    const struct pipeline *p = f->pipeline;
    CHECK(call, f, !(f->pending & PENDING_VERTICES), DRAW_MISSING_VERTICES,
          "pipeline \"%s\" reads vertex buffer %" PRIu32 ", but none is bound there.", label_of(p),
          lowest_bit(f->pending));
    if (indexed && f->pending & PENDING_STRIP)
        TRY(check_features(call, f, device_of(f), PAWL_FEATURE_INDEXED_STRIPS, "pipeline", p->object.label));
    if (indexed && f->pending & PENDING_INDICES) {
        CHECK(call, f, f->indices.buffer, DRAW_MISSING_INDICES, "pass \"%s\" has no indices.", pass_name(f));
        /* A bundle has unbound them. */
        TRY(emit_range(call, f, CMD_BIND_INDICES, f->index_type, f->indices.buffer, f->indices.offset,
                       f->indices.size));
        f->pending &= ~(uint32_t)PENDING_INDICES;
    }
    for (; f->missing; f->missing &= f->missing - 1) TRY(settle_element(call, f, lowest_bit(f->missing)));
    if (f->pending & PENDING_COMBINATION) TRY(check_combination(call, f, NULL));
    if (f->pending & PENDING_FIRST_DRAW) {
        const pawl_depth_state *depth = &p->info.desc.depth;
        const bool failing_counts = depth->front.depth_fail || depth->back.depth_fail; /* as for a shadow volume */
        TRY(note_depth_tests(call, f, failing_counts ? 0 : 1u << depth->compare, depth->write, "pipeline", p));
    }
    f->pending &= PENDING_IF_INDEXED;
    return PAWL_OK;
}

static ALWAYS_INLINE bool is_settled(const struct frame *f, bool indexed) {
    return LIKELY(!(f->missing | (f->pending & (indexed ? UINT32_MAX : ~(uint32_t)PENDING_IF_INDEXED))));
}

static ALWAYS_INLINE pawl_status prepare(const char *call, struct frame *f, bool indexed) {
    return is_settled(f, indexed) ? PAWL_OK : settle(call, f, indexed);
}

/* ---- Draws ---- */

static ALWAYS_INLINE uint64_t bytes_to_fetch(const struct vertex_stream *stream, uint64_t vertex_end,
                                             uint64_t instance_end) {
    const uint64_t end = stream->per_instance ? instance_end : vertex_end;
    return end ? (end - 1) * stream->stride + stream->extent : 0;
}

/* The first vertex buffer that is too short, or NULL. */
static ALWAYS_INLINE const struct vertex_stream *short_stream(const struct frame *f, uint64_t vertex_end,
                                                              uint64_t instance_end) {
    const struct pipeline *p = f->pipeline;
    for (const struct vertex_stream *stream = p->streams; stream < p->streams + p->stream_count; stream++)
        if (UNLIKELY(bytes_to_fetch(stream, vertex_end, instance_end) > f->vertices[stream->index].size)) return stream;
    return NULL;
}

/* The bound is the least that Vulkan's maxMultiviewInstanceIndex may allow. */
static ALWAYS_INLINE bool views_fit(const struct frame *f, uint64_t instance_end) {
    return instance_end <= PAWL_MAX_VIEW_INSTANCES || !f->pipeline->layout.views;
}

static ALWAYS_INLINE bool fetches_fit(const struct frame *f, uint64_t vertex_end, uint64_t instance_end) {
    return LIKELY((vertex_end | instance_end) <= UINT32_MAX && views_fit(f, instance_end) &&
                  !short_stream(f, vertex_end, instance_end));
}

static pawl_status check_fetches(const char *call, struct frame *f, uint64_t vertex_end, uint64_t instance_end) {
    CHECK(call, f, (vertex_end | instance_end) <= UINT32_MAX, DRAW_RANGE,
          "a first %s plus its count comes to %" PRIu64 ", which does not fit in 32 bits.",
          vertex_end > instance_end ? "vertex" : "instance", MAX(vertex_end, instance_end));
    CHECK(call, f, views_fit(f, instance_end), LIMIT_PASSED,
          "a first instance plus its count comes to %" PRIu64
          " in multiview pass \"%s\", and PAWL_MAX_VIEW_INSTANCES is %d.",
          instance_end, pass_name(f), PAWL_MAX_VIEW_INSTANCES);
    const struct vertex_stream *stream = short_stream(f, vertex_end, instance_end);
    CHECK(call, f, !stream, DRAW_RANGE,
          "%s up to %" PRIu64 " need %" PRIu64 " bytes of vertex buffer %" PRIu32 " of pipeline \"%s\", but %" PRIu64
          " are bound.",
          stream->per_instance ? "instances" : "vertices", stream->per_instance ? instance_end : vertex_end,
          bytes_to_fetch(stream, vertex_end, instance_end), stream->index, label_of(f->pipeline),
          f->vertices[stream->index].size);
    return PAWL_OK;
}

static NOINLINE pawl_status check_and_draw(pawl_pass pass, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
                                           uint32_t first_instance) {
    static const char call[] = "pawl_draw";
    struct frame *f = recording(pass, IN_DRAWS);
    if (!f) return explain_pass(call, pass, IN_DRAWS);
    TRY(prepare(call, f, false));
    const uint64_t vertex_end = (uint64_t)first_vertex + vertices, instance_end = (uint64_t)first_instance + instances;
    if (!fetches_fit(f, vertex_end, instance_end)) return check_fetches(call, f, vertex_end, instance_end);
    if (!vertices || !instances) return PAWL_OK;
    /* Each buffer steps by vertex or by instance, so what fitted before still does beside this. */
    f->instances_fit = MAX(f->instances_fit, instance_end);
    f->vertices_fit = MAX(f->vertices_fit, vertex_end);
    TRY(reserve_cmd(call, f));
    next_cmd(f, CMD_DRAW, 0)->draw = (pawl_draw_args){vertices, instances, first_vertex, first_instance};
    return PAWL_OK;
}

/* Nothing fits in a pass that takes no draws, so that needs no check of its own. */
pawl_status pawl_draw(pawl_pass pass, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
                      uint32_t first_instance) {
    struct frame *f = last_recording(pass);
    if (UNLIKELY(!f || !is_settled(f, false) || !has_cmd_room(f) || !vertices || !instances ||
                 (uint64_t)first_vertex + vertices > f->vertices_fit ||
                 (uint64_t)first_instance + instances > f->instances_fit))
        return check_and_draw(pass, vertices, instances, first_vertex, first_instance);
    next_cmd(f, CMD_DRAW, 0)->draw = (pawl_draw_args){vertices, instances, first_vertex, first_instance};
    return PAWL_OK;
}

static NOINLINE pawl_status check_and_draw_indexed(pawl_pass pass, uint32_t indices, uint32_t instances,
                                                   uint32_t first_index, int32_t base_vertex, uint32_t first_instance) {
    static const char call[] = "pawl_draw_indexed";
    struct frame *f = recording(pass, IN_DRAWS);
    if (!f) return explain_pass(call, pass, IN_DRAWS);
    TRY(prepare(call, f, true));
    CHECK(call, f, (uint64_t)first_index + indices <= f->index_count, DRAW_RANGE,
          "the draw takes %" PRIu32 " indices from index %" PRIu32 ", but %" PRIu64 " are bound in pass \"%s\".",
          indices, first_index, f->index_count, pass_name(f));
    const uint64_t instance_end = (uint64_t)first_instance + instances;
    if (!fetches_fit(f, 0, instance_end)) return check_fetches(call, f, 0, instance_end);
    if (!indices || !instances) return PAWL_OK;
    f->instances_fit = MAX(f->instances_fit, instance_end);
    if (!is_confined(f, base_vertex)) TRY(confine_vertices(call, f, &(int32_t){base_vertex}));
    TRY(reserve_cmd(call, f));
    next_cmd(f, CMD_DRAW_INDEXED, 0)->draw_indexed =
        (pawl_draw_indexed_args){indices, instances, first_index, base_vertex, first_instance};
    return PAWL_OK;
}

pawl_status pawl_draw_indexed(pawl_pass pass, uint32_t indices, uint32_t instances, uint32_t first_index,
                              int32_t base_vertex, uint32_t first_instance) {
    struct frame *f = last_recording(pass);
    if (UNLIKELY(!f || !is_settled(f, true) || !has_cmd_room(f) || !indices || !instances ||
                 (uint64_t)first_index + indices > f->index_count ||
                 (uint64_t)first_instance + instances > f->instances_fit || !is_confined(f, base_vertex)))
        return check_and_draw_indexed(pass, indices, instances, first_index, base_vertex, first_instance);
    next_cmd(f, CMD_DRAW_INDEXED, 0)->draw_indexed =
        (pawl_draw_indexed_args){indices, instances, first_index, base_vertex, first_instance};
    return PAWL_OK;
}

static ALWAYS_INLINE pawl_status find_arguments(const char *call, struct frame *f, pawl_buffer buffer, uint64_t offset,
                                                uint64_t size, struct buffer **b) {
    *b = find_buffer(device_of(f), buffer);
    if (!*b || !((*b)->usage & PAWL_BUFFER_INDIRECT))
        return failed(explain_buffer(call, f, device_of(f), buffer, PAWL_BUFFER_INDIRECT));
    TRY(check_range(call, f, *b, offset, &size));
    CHECK_OFFSET(call, f, *b, offset, 4);
    return use_buffer(call, f, *b, ACCESS_INDIRECT, offset, size);
}

/* `count` is NULL, or the command for a count in a buffer. */
static ALWAYS_INLINE pawl_status draw_indirect(const char *call, struct frame *f, bool indexed, pawl_buffer buffer,
                                               uint64_t offset, uint32_t draws, const struct cmd *count) {
    TRY(prepare(call, f, indexed));
    struct buffer *b = NULL;
    TRY(find_arguments(call, f, buffer, offset,
                       (uint64_t)draws * (indexed ? sizeof(pawl_draw_indexed_args) : sizeof(pawl_draw_args)), &b));
    CHECK_LIMIT(call, f, device_of(f), PAWL_LIMIT_MAX_INDIRECT_DRAWS, draws, "the draws from buffer \"%s\" number",
                label_of(b));
    if (!draws) return PAWL_OK;
    if (f->sharing) TRY(confine_vertices(call, f, NULL));
    if (count) TRY(emit(call, f, *count));
    TRY(reserve_cmd(call, f));
    struct cmd *cmd = next_cmd(f, indexed ? CMD_DRAW_INDEXED_INDIRECT : CMD_DRAW_INDIRECT, count != NULL);
    cmd->indirect.buffer = b->native;
    cmd->indirect.offset = offset;
    cmd->indirect.draws = draws;
    return PAWL_OK;
}

pawl_status pawl_draw_indirect(pawl_pass pass, pawl_buffer buffer, uint64_t offset, uint32_t draws) {
    RECORDING(f, pass, IN_DRAWS);
    return draw_indirect(__func__, f, false, buffer, offset, draws, NULL);
}

pawl_status pawl_draw_indexed_indirect(pawl_pass pass, pawl_buffer buffer, uint64_t offset, uint32_t draws) {
    RECORDING(f, pass, IN_DRAWS);
    return draw_indirect(__func__, f, true, buffer, offset, draws, NULL);
}

static pawl_status draw_counted(const char *call, struct frame *f, bool indexed, pawl_buffer buffer, uint64_t offset,
                                uint32_t max_draws, pawl_buffer count, uint64_t count_offset) {
    TRY(check_features(call, f, device_of(f), PAWL_FEATURE_INDIRECT_COUNT, "pass", f->pass_label));
    struct buffer *b = NULL;
    TRY(find_arguments(call, f, count, count_offset, sizeof(uint32_t), &b));
    return draw_indirect(call, f, indexed, buffer, offset, max_draws,
                         &(struct cmd){.kind = CMD_DRAW_COUNT, .indirect = {b->native, count_offset, 1}});
}

pawl_status pawl_draw_indirect_count(pawl_pass pass, pawl_buffer buffer, uint64_t offset, uint32_t max_draws,
                                     pawl_buffer count, uint64_t count_offset) {
    RECORDING(f, pass, IN_DRAWS);
    return draw_counted(__func__, f, false, buffer, offset, max_draws, count, count_offset);
}

pawl_status pawl_draw_indexed_indirect_count(pawl_pass pass, pawl_buffer buffer, uint64_t offset, uint32_t max_draws,
                                             pawl_buffer count, uint64_t count_offset) {
    RECORDING(f, pass, IN_DRAWS);
    return draw_counted(__func__, f, true, buffer, offset, max_draws, count, count_offset);
}

/* ---- Dispatches ---- */

pawl_status pawl_dispatch(pawl_pass pass, uint32_t x, uint32_t y, uint32_t z) {
    RECORDING(f, pass, IN_COMPUTE);
    TRY(prepare(__func__, f, false));
    CHECK_LIMIT(__func__, f, device_of(f), PAWL_LIMIT_MAX_WORKGROUPS, MAX(MAX(x, y), z),
                "the workgroups of pipeline \"%s\" along one side number", label_of(f->pipeline));
    return x && y && z ? emit(__func__, f, (struct cmd){.kind = CMD_DISPATCH, .dispatch = {x, y, z}}) : PAWL_OK;
}

pawl_status pawl_dispatch_indirect(pawl_pass pass, pawl_buffer buffer, uint64_t offset) {
    enum { SIZE = 3 * sizeof(uint32_t) };
    RECORDING(f, pass, IN_COMPUTE);
    TRY(prepare(__func__, f, false));
    struct buffer *b = NULL;
    TRY(find_arguments(__func__, f, buffer, offset, SIZE, &b));
    TRY(check_combination(__func__, f, &(struct claim){&b->object, offset, offset + SIZE, 1, ACCESS_INDIRECT}));
    return emit(__func__, f, (struct cmd){.kind = CMD_DISPATCH_INDIRECT, .indirect = {b->native, offset, 1}});
}
