#include "core/pipeline/layout.h"

#include "core/resource/sampler.h"
#include "core/resource/texture.h"
#include "spirv/reflect/demands.h"
#include "spirv/reflect/layout.h"

#include <pawl/table.h>
#include <string.h>

const char *const resource_names[] = {
    [SPIRV_UNIFORM_BUFFER] = "uniform block",
    [SPIRV_STORAGE_BUFFER] = "storage buffer",
    [SPIRV_TEXTURE_SAMPLER] = "texture",
    [SPIRV_TEXTURE] = "separate texture",
    [SPIRV_SAMPLER] = "separate sampler",
    [SPIRV_STORAGE_TEXTURE] = "storage texture",
    [RESOURCE_TABLE] = "table",
};

struct slot_text slot_text(uint32_t slot) {
    struct slot_text out = {""};
    const uint32_t element = slot >> 16, set = slot >> 8 & UINT8_MAX, binding = slot & UINT8_MAX;
    if (slot == PAWL_SLOT_NONE) text_append(out.text, sizeof out.text, "PAWL_SLOT_NONE");
    else if (slot == PAWL_SLOT_PUSH) text_append(out.text, sizeof out.text, "PAWL_SLOT_PUSH");
    else if (set) text_append(out.text, sizeof out.text, "PAWL_SLOT(%" PRIu32 ", %" PRIu32 ")", set, binding);
    else text_append(out.text, sizeof out.text, "slot %" PRIu32, binding);
    if (element && slot != PAWL_SLOT_NONE) text_append(out.text, sizeof out.text, ", element %" PRIu32, element);
    return out;
}

struct slot_text binding_text(const struct spirv_binding *binding, uint32_t slot) {
    struct slot_text out = {""};
    const bool has_both = *binding->block_name && strcmp(binding->name, binding->block_name) != 0;
    if (*binding->name)
        text_append(out.text, sizeof out.text, "\"%.*s\" ", (int)text_cut(binding->name, 64), binding->name);
    if (has_both)
        text_append(out.text, sizeof out.text, "of type \"%.*s\" ", (int)text_cut(binding->block_name, 64),
                    binding->block_name);
    text_append(out.text, sizeof out.text, "(%s)", slot_text(slot).text);
    return out;
}

bool declares_unused(const struct pipeline *p, uint32_t slot) {
    for (size_t stage = 0; stage < COUNT(p->shaders); stage++) {
        for (uint32_t i = 0; p->shaders[stage] && i < p->shaders[stage]->interface.binding_count; i++) {
            const struct spirv_binding *binding = &p->shaders[stage]->interface.bindings[i];
            if (binding->slot == (slot & UINT16_MAX) && slot >> 16 < binding->count) return !find_element(p, slot);
        }
    }
    return false;
}

/* ---- Joining ---- */

static bool same_type(const struct spirv_binding *a, const struct spirv_binding *b) {
    if (a->resource != b->resource || a->count != b->count || a->is_table != b->is_table) return false;
    if (is_buffer(a->resource)) return true; /* check_blocks compares the members */
    if (a->resource == SPIRV_SAMPLER) return a->compares == b->compares;
    return a->shape == b->shape && a->scalar == b->scalar && a->multisampled == b->multisampled &&
           a->format == b->format &&
           (a->resource != SPIRV_TEXTURE_SAMPLER || !a->sampled || !b->sampled || a->compares == b->compares);
}

/* As in `multisampled unsigned 2D texture`. */
static struct slot_text type_text(const struct spirv_binding *is) {
    struct slot_text out = {""};
    if (is->compares) text_append(out.text, sizeof out.text, "comparing ");
    if (is->multisampled) text_append(out.text, sizeof out.text, "multisampled ");
    if (storage_format(is->format))
        text_append(out.text, sizeof out.text, "%s ", formats[storage_format(is->format)].name);
    if (!is_buffer(is->resource) && is->resource != SPIRV_SAMPLER)
        text_append(out.text, sizeof out.text, "%s %s ", scalar_names[is->scalar], texture_kind_names[is->shape]);
    text_append(out.text, sizeof out.text, "%s", resource_names[is->resource]);
    if (is->is_table) text_append(out.text, sizeof out.text, "[]");
    if (is->count > 1) text_append(out.text, sizeof out.text, "[%" PRIu32 "]", is->count);
    return out;
}

static struct binding *binding_at(const struct pipeline *p, uint32_t slot) {
    struct binding *b = (struct binding *)p->info.bindings;
    while (b < p->info.bindings + p->info.binding_count && b->is.slot < slot) b++;
    return b;
}

static pawl_status join_binding(const char *call, struct pipeline *p, enum spirv_stage stage,
                                const struct spirv_binding *is) {
    struct binding *b = binding_at(p, is->slot);
    const size_t following = p->info.binding_count - (size_t)(b - p->info.bindings);
    if (!following || b->is.slot != is->slot) {
        memmove(b + 1, b, following * sizeof *b);
        *b = (struct binding){.is = *is};
        b->is.samplers = 0;
        p->info.binding_count++;
    }
    CHECK(call, NULL, same_type(&b->is, is), PIPELINE_SLOT,
          "in pipeline \"%s\", the vertex shader's %s %s differs from the fragment shader's %s %s.", label_of(p),
          type_text(&b->is).text, binding_text(&b->is, is->slot).text, type_text(is).text,
          binding_text(is, is->slot).text);
    b->stages |= 1u << stage;
    spirv_join_sizes(&b->is, is);
    b->is.stride = MAX(b->is.stride, is->stride);
    b->is.array_offset = MAX(b->is.array_offset, is->array_offset);
    b->is.narrow |= is->narrow;
    b->is.writes |= is->writes;
    b->is.reads |= is->reads;
    b->is.sampled |= is->sampled;
    b->is.compares |= is->compares;
    b->is.counts_layers |= is->counts_layers;
    b->is.atomics |= is->atomics;
    return PAWL_OK;
}

static pawl_status join_stage(const char *call, struct pipeline *p, const struct shader *s) {
    const struct device *d = p->object.device;
    uint64_t counts[PAWL_LIMIT_COUNT] = {0};
    for (uint32_t i = 0; i < s->interface.binding_count; i++) {
        const struct spirv_binding *is = &s->interface.bindings[i];
        if (!is->used) continue;
        TRY(check_features(call, NULL, d, binding_features(is, s->interface.stage), "shader", s->object.label));
        TRY(join_binding(call, p, s->interface.stage, is));
        if (is->is_table) {
            counts[PAWL_LIMIT_MAX_UNIFORM_BUFFERS]++; /* for its length */
            continue;
        }
        if (is->resource == SPIRV_UNIFORM_BUFFER)
            CHECK_LIMIT(call, NULL, d, PAWL_LIMIT_MAX_UNIFORM_SIZE, is->size, "the size of the uniform block %s is",
                        binding_text(is, is->slot).text);
        count_binding(is, counts);
    }
    for (pawl_limit limit = 0; limit < PAWL_LIMIT_COUNT; limit++)
        CHECK_LIMIT(call, NULL, d, limit, counts[limit], "the bindings of one kind in shader \"%s\" number",
                    label_of(s));
    return PAWL_OK;
}

static bool is_shared_block(const struct binding *b) {
    return is_buffer(b->is.resource) && b->stages == (1u << SPIRV_VERTEX | 1u << SPIRV_FRAGMENT);
}

/* `layouts` start zeroed, by stage, and are read at the first block that needs them. */
static pawl_status compare_blocks(const char *call, const struct pipeline *p, struct spirv_layout layouts[2],
                                  struct text members[2]) {
    for (const struct binding *b = p->info.bindings; b != p->info.bindings + p->info.binding_count; b++) {
        if (!is_shared_block(b)) continue;
        uint32_t indices[2] = {0};
        for (int stage = SPIRV_VERTEX; stage <= SPIRV_FRAGMENT; stage++) {
            const struct shader *s = p->shaders[stage];
            struct spirv_error error;
            if (!layouts[stage].blocks)
                CHECK_MEMORY(call, NULL,
                             spirv_layout(&p->object.device->heap, s->code, &s->interface, &layouts[stage], &error));
            while (s->interface.bindings[indices[stage]].slot != b->is.slot) indices[stage]++;
        }
        CHECK(call, NULL, spirv_blocks_agree(layouts, indices, members), PIPELINE_SLOT,
              "in pipeline \"%s\", the %s %s has %s in the vertex shader, but %s in the fragment shader.", label_of(p),
              resource_names[b->is.resource], binding_text(&b->is, b->is.slot).text,
              text_string(&members[SPIRV_VERTEX]), text_string(&members[SPIRV_FRAGMENT]));
    }
    return PAWL_OK;
}

static pawl_status check_blocks(const char *call, const struct pipeline *p) {
    const pawl_allocator *heap = &p->object.device->heap;
    struct spirv_layout layouts[2] = {0};
    struct text members[2] = {{.heap = heap}, {.heap = heap}};
    const pawl_status status = compare_blocks(call, p, layouts, members);
    for (size_t i = 0; i < COUNT(layouts); i++) {
        spirv_layout_free(heap, &layouts[i]);
        text_free(&members[i]);
    }
    return status;
}

/* Renumbers a stage's pairs of separate textures and samplers by the pipeline's elements. */
static void join_pairs(struct pipeline *p, const struct spirv_interface *interface) {
    for (uint32_t i = 0; i < interface->binding_count; i++) {
        const struct spirv_binding *texture = &interface->bindings[i];
        for (uint64_t rest = texture->used ? texture->samplers : 0; rest; rest &= rest - 1) {
            binding_at(p, texture->slot)->is.samplers |=
                bit(binding_at(p, interface->bindings[lowest_bit(rest)].slot)->first);
            p->after_bind |= PENDING_COMBINATION;
        }
    }
}

/* ---- Elements ---- */

static enum access access_of(const struct spirv_binding *is) {
    if (is->is_table) return 0;
    switch (is->resource) {
    case SPIRV_UNIFORM_BUFFER: return ACCESS_UNIFORM;
    case SPIRV_STORAGE_BUFFER:
    case SPIRV_STORAGE_TEXTURE: return is->writes ? ACCESS_STORAGE_WRITE : ACCESS_STORAGE_READ;
    case SPIRV_TEXTURE_SAMPLER:
    case SPIRV_TEXTURE: return ACCESS_SAMPLED;
    case SPIRV_SAMPLER: break;
    }
    return 0;
}

static struct element first_element(const struct binding *b) {
    const struct spirv_binding *is = &b->is;
    struct element e = {
        .slot = is->slot, .access = (uint16_t)b->access, .resource = (uint8_t)is->resource, .binding = b};
    if (is->resource == SPIRV_SAMPLER || (is->resource == SPIRV_TEXTURE_SAMPLER && is->sampled))
        e.sampler_traits = is->compares ? SAMPLER_COMPARES : SAMPLER_PLAIN;
    if (is->is_table) e.resource = RESOURCE_TABLE;
    if (is_buffer(is->resource) || is->resource == SPIRV_SAMPLER || is->is_table) {
        e.traits = 1; /* which no texture has under an empty mask */
        return e;
    }
    e.traits = (uint32_t)TRAIT_KIND << is->shape | (uint32_t)TRAIT_SCALAR << is->scalar;
    e.traits |= is->multisampled ? TRAIT_MULTISAMPLED : TRAIT_ONE_SAMPLE;
    e.traits |= is->resource == SPIRV_STORAGE_TEXTURE ? TRAIT_STORAGE | TRAIT_ONE_LEVEL : TRAIT_SAMPLED;
    e.traits |= (is->compares ? TRAIT_DEPTH : 0) | (is->atomics ? TRAIT_ATOMIC : 0);
    e.traits_mask = e.traits | (b->format ? UINT32_MAX << TRAIT_FORMAT_SHIFT : 0);
    e.traits |= (uint32_t)b->format << TRAIT_FORMAT_SHIFT;
    return e;
}

static pawl_status add_elements(const char *call, struct pipeline *p, struct binding *b) {
    b->first = p->info.element_count;
    b->access = access_of(&b->is);
    if (b->is.resource == SPIRV_STORAGE_TEXTURE) b->format = storage_format(b->is.format);
    if (b->format)
        TRY(check_format(call, NULL, p->object.device, b->format, PAWL_TEXTURE_STORAGE, 1, "pipeline",
                         p->object.label));
    if (b->is.writes) {
        p->writes_storage = true;
        p->after_bind |= PENDING_COMBINATION;
    }
    for (uint32_t i = 0; i < b->is.count; i++) {
        p->needs |= bit(p->info.element_count);
        struct element *e = &p->elements[p->info.element_count];
        *e = first_element(b);
        e->index = (uint8_t)p->info.element_count++;
        e->slot = PAWL_ELEMENT(e->slot, i);
    }
    return PAWL_OK;
}

static pawl_status join_hidden(const char *call, struct pipeline *p, uint32_t slot) {
    for (enum spirv_stage stage = 0; stage < COUNT(p->shaders); stage++) {
        const struct spirv_interface *interface = p->info.stages[stage].interface;
        for (uint32_t i = 0; interface && i < interface->binding_count; i++) {
            const struct spirv_binding *is = &interface->bindings[i];
            if (is->used && is->slot == slot) TRY(join_binding(call, p, stage, is));
        }
    }
    return PAWL_OK;
}

/* `hidden` may be PAWL_SLOT_NONE. */
static pawl_status build_with(const char *call, struct pipeline *p, uint32_t hidden) {
    const struct device *d = p->object.device;
    size_t declared = hidden != PAWL_SLOT_NONE;
    for (size_t i = 0; i < COUNT(p->shaders); i++)
        declared += p->shaders[i] ? p->shaders[i]->interface.binding_count : 0;
    struct binding *bindings = mem_alloc(&d->heap, declared, sizeof *bindings);
    CHECK_MEMORY(call, NULL, p->info.bindings = bindings);
    for (size_t i = 0; i < COUNT(p->shaders); i++)
        if (p->shaders[i]) TRY(join_stage(call, p, p->shaders[i]));
    TRY(check_blocks(call, p));
    if (hidden != PAWL_SLOT_NONE) TRY(join_hidden(call, p, hidden));

    uint32_t tables = 0;
    for (uint32_t i = 0; i < p->info.binding_count; i++) tables += bindings[i].is.is_table;
    CHECK(call, NULL, tables <= PAWL_MAX_TABLES, LIMIT_PASSED,
          "pipeline \"%s\" has %" PRIu32 " tables, and may have at most %d.", label_of(p), tables, PAWL_MAX_TABLES);
    uint64_t elements = 0;
    for (uint32_t i = 0; i < p->info.binding_count; i++) elements += bindings[i].is.count;
    CHECK_LIMIT(call, NULL, d, PAWL_LIMIT_MAX_BINDINGS, elements, "the bindings of pipeline \"%s\" number",
                label_of(p));
    CHECK_MEMORY(call, NULL, p->elements = mem_alloc(&d->heap, (size_t)elements, sizeof *p->elements));
    for (uint32_t i = 0; i < p->info.binding_count; i++) TRY(add_elements(call, p, &bindings[i]));
    for (size_t i = 0; i < COUNT(p->shaders); i++)
        if (p->shaders[i]) join_pairs(p, &p->shaders[i]->interface);
    return PAWL_OK;
}

pawl_status build_bindings(const char *call, struct pipeline *p) { return build_with(call, p, PAWL_SLOT_NONE); }

pawl_status add_hidden_binding(const char *call, struct pipeline *p, uint32_t slot, uint32_t hidden_slot) {
    const pawl_allocator *heap = &p->object.device->heap;
    mem_free(heap, p->elements);
    mem_free(heap, (void *)p->info.bindings);
    p->elements = NULL;
    p->info.binding_count = p->info.element_count = 0;
    TRY(build_with(call, p, slot));
    const struct element *e = find_element(p, slot);
    if (e) p->elements[e->index].slot = hidden_slot;
    return PAWL_OK;
}
