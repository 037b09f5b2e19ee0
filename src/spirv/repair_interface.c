/* WebGPU's inputs and outputs are scalars and vectors, each alone at its location, with no point size and with the same
 * type and interpolation in both stages. The shader's own become private variables. */
#include "spirv/repairs.h"

struct crossing {
    struct module *m;
    const struct portability *how;
    SpvStorageClass storage; /* Input or Output */
    uint32_t variables[SPIRV_MAX_LOCATIONS];
    uint32_t location; /* the next one */
    bool has_position;
};

/* What the decorations so far say of a part. */
struct manner {
    uint32_t builtin, component;
    bool flat, linear, centroid, sample, invariant;
};

static const SpvDecoration interface_notes[] = {
    SpvDecorationBuiltIn,   SpvDecorationLocation,      SpvDecorationComponent, SpvDecorationIndex,
    SpvDecorationFlat,      SpvDecorationNoPerspective, SpvDecorationCentroid,  SpvDecorationSample,
    SpvDecorationInvariant, SpvDecorationBlock};

static struct manner refine(struct crossing *c, struct manner manner, uint32_t id, uint32_t member) {
    const struct module *m = c->m;
    c->location = module_decoration_value(m, id, member, SpvDecorationLocation, c->location);
    manner.builtin = module_decoration_value(m, id, member, SpvDecorationBuiltIn, manner.builtin);
    manner.component = module_decoration_value(m, id, member, SpvDecorationComponent, manner.component);
    manner.flat |= module_decoration(m, id, member, SpvDecorationFlat) != NULL;
    manner.linear |= module_decoration(m, id, member, SpvDecorationNoPerspective) != NULL;
    manner.centroid |= module_decoration(m, id, member, SpvDecorationCentroid) != NULL;
    manner.sample |= module_decoration(m, id, member, SpvDecorationSample) != NULL;
    manner.invariant |= module_decoration(m, id, member, SpvDecorationInvariant) != NULL;
    return manner;
}

static void carry(const struct crossing *c, uint32_t outer, uint32_t own) {
    struct module *m = c->m;
    const uint32_t to = c->storage == SpvStorageClassInput ? own : outer, type = module_pointee(m, to)->id;
    emit(m, SpvOpStore, 0, WORDS(to, emit_cast(m, type, emit_load(m, to == own ? outer : own))));
}

static uint32_t part_of(struct module *m, uint32_t pointer, uint32_t index) {
    return emit_access(m, module_part(m, module_pointee(m, pointer), index)->id, WORDS(pointer, edit_uint(m, index)));
}

static void cross_builtin(struct crossing *c, uint32_t own, struct manner manner) {
    struct module *m = c->m;
    const uint32_t builtin = manner.builtin;
    if (builtin == SpvBuiltInPointSize || builtin == SpvBuiltInClipDistance || builtin == SpvBuiltInCullDistance)
        return;
    if (builtin == SpvBuiltInFragDepth && !c->how->interface->writes_depth) return;
    if (builtin == SpvBuiltInSampleMask) own = part_of(m, own, 0);
    const struct inst *type = module_pointee(m, own);
    const uint32_t outer = edit_variable(m, c->storage, type->op == SpvOpTypeInt ? edit_uint_type(m) : type->id);
    edit_decorate(m, outer, SpvDecorationBuiltIn, builtin);
    if (manner.invariant && builtin == SpvBuiltInPosition) edit_decorate(m, outer, SpvDecorationInvariant);
    c->has_position |= builtin == SpvBuiltInPosition;
    carry(c, outer, own);
}

/* False for an output that the fragment shader does not read. */
static bool agree(const struct crossing *c, uint32_t location, struct manner *manner) {
    struct varyings *v = c->how->varyings;
    const uint32_t mask = 1u << location;
    if (v && c->storage == SpvStorageClassInput) {
        *v = (struct varyings){v->read | mask, v->flat | mask * manner->flat, v->linear | mask * manner->linear,
                               v->centroid | mask * manner->centroid, v->sample | mask * manner->sample};
    } else if (v) {
        *manner = (struct manner){.flat = v->flat & mask,
                                  .linear = v->linear & mask,
                                  .centroid = v->centroid & mask,
                                  .sample = v->sample & mask};
    }
    return !v || v->read & mask;
}

static uint32_t add_location(const struct crossing *c, uint32_t location, const struct inst *scalar,
                             struct manner manner) {
    struct module *m = c->m;
    const bool varying = (c->storage == SpvStorageClassInput) == (c->how->interface->stage == SPIRV_FRAGMENT);
    if (varying && !agree(c, location, &manner)) return 0;
    if (c->storage == SpvStorageClassOutput && c->how->dropped_outputs & bit(location)) return 0;
    const uint32_t variable = edit_variable(m, c->storage, edit_vector_type(m, scalar->id, 4));
    edit_decorate(m, variable, SpvDecorationLocation, location);
    if (!varying) return variable;
    if (manner.flat || scalar->op == SpvOpTypeInt) {
        edit_decorate(m, variable, SpvDecorationFlat);
        return variable;
    }
    if (manner.linear) edit_decorate(m, variable, SpvDecorationNoPerspective);
    if (manner.sample || manner.centroid)
        edit_decorate(m, variable, manner.sample ? SpvDecorationSample : SpvDecorationCentroid);
    if (manner.sample) edit_capability(m, SpvCapabilitySampleRateShading);
    return variable;
}

static void cross_location(struct crossing *c, uint32_t own, struct manner manner) {
    struct module *m = c->m;
    struct inst *type = module_pointee(m, own);
    const uint32_t location = c->location++ % SPIRV_MAX_LOCATIONS, length = (uint32_t)module_length(m, type);
    const bool swapped = c->storage == SpvStorageClassInput && c->how->interface->stage == SPIRV_VERTEX &&
                         c->how->swapped_inputs & bit(location);
    uint32_t *outer = &c->variables[location];
    if (!*outer) *outer = add_location(c, location, module_scalar(m, type), manner);
    for (uint32_t i = 0; *outer && i < MAX(length, 1); i++) {
        const uint32_t index = manner.component + i;
        const uint32_t component = part_of(m, *outer, swapped && index % 2 == 0 ? index ^ 2 : index);
        carry(c, component, length ? part_of(m, own, i) : own);
    }
}

static void cross(struct crossing *c, uint32_t own, struct manner manner) {
    const struct inst *type = module_pointee(c->m, own);
    const bool is_struct = type->op == SpvOpTypeStruct;
    if (manner.builtin != SpvBuiltInMax) cross_builtin(c, own, manner);
    else if (!is_aggregate(type)) cross_location(c, own, manner);
    else
        for (uint32_t i = 0; i < module_length(c->m, type) && !c->m->failed; i++)
            cross(c, part_of(c->m, own, i), is_struct ? refine(c, manner, type->id, i) : manner);
}

/* An output that the code never writes still gives its zeros, unless it is a built-in. */
static void cross_all(struct module *m, const struct portability *how, SpvStorageClass storage, size_t first_new) {
    struct crossing c = {.m = m, .how = how, .storage = storage};
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (variable->id >= first_new || storage_of(variable) != storage) continue;
        const struct manner manner = refine(&c, (struct manner){.builtin = SpvBuiltInMax}, variable->id, NO_MEMBER);
        edit_storage(m, variable, SpvStorageClassPrivate);
        edit_remove_notes(m, variable->id);
        if (module_id(m, variable->id)->used || (storage == SpvStorageClassOutput && manner.builtin == SpvBuiltInMax))
            cross(&c, variable->id, manner);
    }
    if (storage == SpvStorageClassOutput && how->interface->stage == SPIRV_VERTEX && !c.has_position)
        edit_decorate(m, edit_variable(m, storage, edit_vector_type(m, edit_float_type(m), 4)), SpvDecorationBuiltIn,
                      SpvBuiltInPosition);
}

void repair_interface(struct module *m, struct entry *entry, const struct portability *how) {
    const struct inst *inner = entry->functions[0];
    const size_t first_new = m->ids.count;
    const uint32_t outer = emit_procedure(m, entry);
    cross_all(m, how, SpvStorageClassInput, first_new);
    emit(m, SpvOpFunctionCall, inner->type, WORDS(inner->id));
    cross_all(m, how, SpvStorageClassOutput, first_new);
    emit_procedure_end(m);

    entry->declaration->args[1] = outer;
    EACH_INST(mode, m, SECTION_MODES) mode->args[0] = outer;
    edit_follow_bases(m, entry);
    EACH_INST(type, m, SECTION_TYPES) {
        const bool is_buffer = type->op == SpvOpTypeStruct && module_decoration(m, type->id, 0, SpvDecorationOffset);
        for (size_t i = 0; type->op == SpvOpTypeStruct && i < COUNT(interface_notes); i++)
            if (!is_buffer || interface_notes[i] != SpvDecorationBlock) repair_undecorate(m, type, interface_notes[i]);
    }
}
