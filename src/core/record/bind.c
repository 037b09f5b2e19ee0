#include "core/record/bind.h"

#include "core/base/lookup.h"
#include "core/pipeline/compile.h"
#include "core/pipeline/layout.h"
#include "core/record/commands.h"
#include "core/record/pass.h"
#include "core/record/staged_bytes.h"
#include "core/record/staged_vertices.h"
#include "core/record/targets.h"
#include "core/record/uses.h"

/* ---- Pipelines ---- */

static void unsettle_slots(struct frame *f) {
    VEC_EACH(slot, f->memory.slots) slot->element = UNSETTLED;
}

void unbind_pipeline(struct frame *f) {
    f->pipeline = NULL;
    f->pending = PENDING_PIPELINE | PENDING_INDICES;
    f->missing = f->vertices_fit = f->instances_fit = 0;
    unsettle_slots(f);
}

static pawl_status switch_pipeline(const char *call, struct frame *f, struct pipeline *p) {
    CHECK(call, f, p->is_compute == (f->takes == IN_COMPUTE), PASS_KIND,
          "\"%s\" is a %s pipeline, which pass \"%s\" cannot run.", label_of(p), p->is_compute ? "compute" : "render",
          pass_name(f));
    if (!p->is_compute) TRY(check_fits_pass(call, f, &p->layout, p->written_aspects, "pipeline", p));
    if (UNLIKELY(!p->ready)) TRY(await_pipeline(call, f, p, PAWL_FOREVER));
    TRY(use_object(call, f, &p->object));
    TRY(reserve_cmd(call, f));
    next_cmd(f, CMD_BIND_PIPELINE, 0)->pipeline = p->native;
    f->pipeline = p;
    f->vertices_fit = f->instances_fit = 0;
    f->sent = f->sent_vertices = 0;
    f->missing = p->needs;
    f->textures = 0;
    f->pending = (f->pending & PENDING_INDICES) | p->after_bind | (p->is_compute ? 0 : PENDING_FIRST_DRAW);
    unsettle_slots(f);
    f->writes_storage |= p->writes_storage;
    f->has_run_shaders = true;
    return PAWL_OK;
}

pawl_status pawl_bind_pipeline(pawl_pass pass, pawl_pipeline pipeline) {
    RECORDING(f, pass, IN_SHADERS);
    struct pipeline *p = find_pipeline(device_of(f), pipeline);
    if (UNLIKELY(!p)) return BAD_HANDLE(__func__, f, device_of(f), PIPELINE, pipeline);
    if (p != f->pipeline) TRY(switch_pipeline(__func__, f, p));
    /* The same pipeline too needs its textures and vertices again, so that a program cannot come to rely on its order.
     */
    f->missing |= f->textures;
    f->pending |= p->info.vertex_buffers;
    return PAWL_OK;
}

/* ---- Vertices and indices ---- */

static COLD pawl_status explain_vertex_index(const char *call, struct frame *f, uint32_t index) {
    CHECK_PIPELINE(call, f);
    return FAIL(call, f, ARGUMENT_RANGE, "the vertex buffer's index is %" PRIu32 ", and may be 0 to %d.", index,
                PAWL_MAX_VERTEX_BUFFERS - 1);
}

static ALWAYS_INLINE pawl_status send_vertices(const char *call, struct frame *f, uint32_t index,
                                               struct buffer_range range) {
    const uint32_t mask = 1u << index;
    struct buffer_range *sent = &f->vertices[index];
    if (!(same_range(*sent, range) && f->sent_vertices & mask) && f->pipeline->info.vertex_buffers & mask) {
        TRY(emit_range(call, f, CMD_BIND_VERTICES, index, range.buffer, range.offset, range.size));
        if (range.size < sent->size)
            *(f->pipeline->info.desc.buffers[index].per_instance ? &f->instances_fit : &f->vertices_fit) = 0;
        *sent = (struct buffer_range){range.buffer, range.offset, range.size};
        f->sent_vertices |= mask;
    }
    f->pending &= ~mask;
    return PAWL_OK;
}

pawl_status pawl_bind_vertices(pawl_pass pass, uint32_t index, pawl_buffer buffer, uint64_t offset) {
    RECORDING(f, pass, IN_DRAWS);
    if (UNLIKELY(!f->pipeline || index >= PAWL_MAX_VERTEX_BUFFERS)) return explain_vertex_index(__func__, f, index);
    struct buffer *b = find_buffer(device_of(f), buffer);
    if (UNLIKELY(!b || !(b->usage & PAWL_BUFFER_VERTEX)))
        return explain_buffer(__func__, f, device_of(f), buffer, PAWL_BUFFER_VERTEX);
    uint64_t size = PAWL_WHOLE;
    TRY(check_range(__func__, f, b, offset, &size));
    CHECK_OFFSET(__func__, f, b, offset, 4);
    TRY(use_buffer(__func__, f, b, ACCESS_VERTEX, offset, size));
    return send_vertices(__func__, f, index, (struct buffer_range){b->native, offset, size});
}

pawl_status pawl_set_vertices(pawl_pass pass, uint32_t index, const void *data, size_t size) {
    RECORDING(f, pass, IN_DRAWS);
    if (UNLIKELY(!f->pipeline || index >= PAWL_MAX_VERTEX_BUFFERS)) return explain_vertex_index(__func__, f, index);
    struct buffer_range range;
    const bool bounded = device_of(f)->caps.bounds_vertices;
    if (bounded || size < 64 * KIB) {
        TRY(stage_for_draws(__func__, f, data, size, align_up(size, 4), 16, &range));
        if (!bounded) TRY(note_shared_vertices(__func__, f, index, data, range));
    } else { /* a chunk of their own costs less than a copy */
        TRY(check_bytes(__func__, f, data, size));
        TRY(stage_alone(__func__, f, &f->stream, data, size, &range));
    }
    return send_vertices(__func__, f, index, range);
}

static ALWAYS_INLINE pawl_status send_indices(const char *call, struct frame *f, struct buffer_range range,
                                              pawl_index_type type) {
    if (same_range(f->indices, range) && f->index_type == type) return PAWL_OK;
    TRY(emit_range(call, f, CMD_BIND_INDICES, type, range.buffer, range.offset, range.size));
    f->indices = (struct buffer_range){range.buffer, range.offset, range.size};
    f->index_type = type;
    f->index_count = MIN(range.size >> index_shift(type), UINT32_MAX);
    f->pending &= ~(uint32_t)PENDING_INDICES;
    return PAWL_OK;
}

pawl_status pawl_bind_indices(pawl_pass pass, pawl_buffer buffer, uint64_t offset, pawl_index_type type) {
    RECORDING(f, pass, IN_DRAWS);
    CHECK_ENUM(__func__, f, type, PAWL_INDEX_32);
    struct buffer *b = find_buffer(device_of(f), buffer);
    if (UNLIKELY(!b || !(b->usage & PAWL_BUFFER_INDEX)))
        return explain_buffer(__func__, f, device_of(f), buffer, PAWL_BUFFER_INDEX);
    uint64_t size = PAWL_WHOLE;
    TRY(check_range(__func__, f, b, offset, &size));
    CHECK_OFFSET(__func__, f, b, offset, bit(index_shift(type)));
    TRY(use_buffer(__func__, f, b, ACCESS_INDEX, offset, size));
    return send_indices(__func__, f,
                        (struct buffer_range){b->native, offset, size >> index_shift(type) << index_shift(type)}, type);
}

pawl_status pawl_set_indices(pawl_pass pass, const void *data, size_t size, pawl_index_type type) {
    RECORDING(f, pass, IN_DRAWS);
    CHECK_ENUM(__func__, f, type, PAWL_INDEX_32);
    CHECK(__func__, f, size % bit(index_shift(type)) == 0, BUFFER_ALIGNMENT,
          "%zu bytes are not a whole number of %d-bit indices.", size, 8 << index_shift(type));
    struct buffer_range range;
    TRY(stage_for_draws(__func__, f, data, size, align_up(size, 4), 4, &range));
    if (!device_of(f)->caps.bounds_vertices) note_staged_indices(f, data, range, type);
    return send_indices(__func__, f, range, type);
}

/* ---- Textures and samplers ---- */

pawl_status explain_slot(const char *call, struct frame *f, uint32_t slot, const char *given) {
    CHECK_PIPELINE(call, f);
    const struct element *e = find_element(f->pipeline, slot);
    CHECK(call, f, !e, BIND_UNKNOWN_SLOT, "pipeline \"%s\" takes no %s for %s, which is a %s.", label_of(f->pipeline),
          given, binding_text(&e->binding->is, slot).text, resource_names[e->resource]);
    CHECK(call, f, declares_unused(f->pipeline, slot), BIND_UNKNOWN_SLOT, "pipeline \"%s\" has no %s at %s.",
          label_of(f->pipeline), given, slot_text(slot).text);
    return PAWL_OK;
}

static const char *first_lacking_trait(const struct element *e, const struct texture *t) {
    const uint32_t first = lowest_bit((t->traits & e->traits_mask) ^ e->traits);
    return first < TRAIT_FORMAT_SHIFT ? trait_names[first] : formats[e->binding->format].name;
}

/* PAWL_OK for a slot that the shader declares and never uses. */
static COLD pawl_status explain_texture(const char *call, struct frame *f, uint32_t slot, pawl_texture texture,
                                        pawl_sampler sampler) {
    const struct device *d = device_of(f);
    const struct texture *t = find_texture(d, texture);
    if (!t) return BAD_HANDLE(call, f, d, TEXTURE, texture);
    if (sampler.id && !find_sampler(d, sampler)) return BAD_HANDLE(call, f, d, SAMPLER, sampler);
    const struct element *e = element_at(f, slot);
    if (!e || !e->traits_mask) return explain_slot(call, f, slot, "texture");
    return FAIL(call, f, BIND_TEXTURE_FIT,
                "%s of pipeline \"%s\" needs %s, but texture \"%s\" (%s, %s) does not have that.",
                binding_text(&e->binding->is, slot).text, label_of(f->pipeline), first_lacking_trait(e, t), label_of(t),
                texture_kind_names[t->desc.kind], formats[t->desc.format].name);
}

static pawl_status check_compare(const char *call, struct frame *f, const struct element *e, const struct sampler *s) {
    CHECK(call, f, has_all(s->traits, e->sampler_traits), BIND_SAMPLER_FIT,
          "%s needs a sampler %s `compare`, unlike \"%s\".", binding_text(&e->binding->is, e->slot).text,
          e->sampler_traits & SAMPLER_COMPARES ? "with" : "without", label_of(s));
    return PAWL_OK;
}

static COLD pawl_status explain_sampler(const char *call, struct frame *f, const struct element *e,
                                        const struct texture *t, pawl_sampler sampler) {
    const struct sampler *s = find_sampler(device_of(f), sampler);
    if (!s) return BAD_HANDLE(call, f, device_of(f), SAMPLER, sampler);
    CHECK(call, f, e->resource == SPIRV_TEXTURE_SAMPLER, BIND_SAMPLER_FIT, "%s is a %s, so it takes no sampler.",
          binding_text(&e->binding->is, e->slot).text, resource_names[e->resource]);
    TRY(check_compare(call, f, e, s));
    return report_filtering(call, f, t, s);
}

pawl_status report_filtering(const char *call, struct frame *f, const struct texture *t, const struct sampler *s) {
    CHECK(call, f, !has_border(&s->desc), BIND_SAMPLER_FIT,
          "texture \"%s\" is %s, which cannot be filtered, so it cannot take the border of sampler \"%s\".",
          label_of(t), formats[t->desc.format].name, label_of(s));
    return FAIL(
        call, f, BIND_SAMPLER_FIT,
        "texture \"%s\" is %s, which cannot be filtered, but `min`, `mag` or `mip` of sampler \"%s\" is linear.",
        label_of(t), formats[t->desc.format].name, label_of(s));
}

static ALWAYS_INLINE pawl_status send_texture(const char *call, struct frame *f, const struct element *e,
                                              struct texture *t, struct sampler *s) {
    const uint32_t index = e->index;
    struct bound *bound = &f->bound[index];
    if (!(f->sent & bit(index)) || bound->object != (struct object *)t || bound->sampler != s) {
        if (t) TRY(use_texture(call, f, t, e->access));
        if (s) TRY(use_object(call, f, &s->object));
        TRY(reserve_cmd(call, f));
        struct cmd *cmd = next_cmd(f, CMD_BIND_TEXTURE, index);
        cmd->texture.view = t ? t->view : NULL;
        cmd->texture.sampler = s ? s->native : NULL;
        bound->object = (struct object *)t;
        bound->sampler = s;
        f->sent |= bit(index);
        f->textures |= bit(index);
        f->pending |= f->pipeline->after_bind;
    }
    f->missing &= ~bit(index);
    return PAWL_OK;
}

pawl_status pawl_bind_texture(pawl_pass pass, uint32_t slot, pawl_texture texture, pawl_sampler sampler) {
    RECORDING(f, pass, IN_SHADERS);
    const struct device *d = device_of(f);
    const struct element *e = element_at(f, slot);
    struct texture *t = find_texture(d, texture);
    if (UNLIKELY(!e || !t || (t->traits & e->traits_mask) != e->traits))
        return explain_texture(__func__, f, slot, texture, sampler);

    const bool combined = e->resource == SPIRV_TEXTURE_SAMPLER, filters = t->traits & TRAIT_FILTERS;
    struct sampler *s = NULL;
    if (sampler.id) {
        const uint32_t needs = e->sampler_traits | (filters || !e->sampler_traits ? 0 : SAMPLER_NEEDS_NO_FILTERING);
        s = find_sampler(d, sampler);
        if (UNLIKELY(!s || !combined || !has_all(s->traits, needs))) return explain_sampler(__func__, f, e, t, sampler);
    } else if (combined) {
        if (UNLIKELY(d->failed.types & 1u << TYPE_SAMPLER))
            TRY(check_none_is_meant(__func__, f, device_of(f), TYPE_SAMPLER, "sampler"));
        const enum default_sampler which = default_sampler_for(e->sampler_traits & SAMPLER_COMPARES, filters);
        if (UNLIKELY(!d->default_samplers[which])) TRY(make_default_sampler(__func__, f, which));
        s = d->default_samplers[which];
    }
    return send_texture(__func__, f, e, t, s);
}

pawl_status pawl_bind_sampler(pawl_pass pass, uint32_t slot, pawl_sampler sampler) {
    RECORDING(f, pass, IN_SHADERS);
    struct sampler *s = find_sampler(device_of(f), sampler);
    if (UNLIKELY(!s)) return BAD_HANDLE(__func__, f, device_of(f), SAMPLER, sampler);
    const struct element *e = element_at(f, slot);
    if (UNLIKELY(!e || e->resource != SPIRV_SAMPLER)) return explain_slot(__func__, f, slot, "separate sampler");
    TRY(check_compare(__func__, f, e, s));
    return send_texture(__func__, f, e, NULL, s);
}
