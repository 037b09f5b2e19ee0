/* WebGPU's inputs and outputs are scalars and vectors, each alone at its location, with no point size and with the same
 * type and interpolation in both stages. The shader's own become private variables. */
#include "spirv/repairs.h"
#include "spirv/resample.h"

struct crossing {
    struct module *m;
    const struct portability *how;
    SpvStorageClass storage; /* Input or Output */
    uint32_t variables[SPIRV_MAX_LOCATIONS];
    uint32_t parameters[DRAW_PARAMETERS];
    uint32_t location; /* the next one */
    uint32_t position; /* its variable, once there is one */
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
    emit_store(m, to, emit_cast(m, type, emit_load(m, to == own ? outer : own)));
}

static void cross_parameter(struct crossing *c, uint32_t own, uint32_t builtin) {
    struct module *m = c->m;
    const enum draw_parameter which = builtin == SpvBuiltInDrawIndex ? PARAMETER_DRAW_ID : PARAMETER_BASES;
    uint32_t *outer = &c->parameters[which];
    if (!*outer) {
        *outer = edit_variable(m, c->storage, edit_vector_type(m, edit_uint_type(m), 2));
        edit_decorate(m, *outer, SpvDecorationLocation, portable_parameter_location(c->how->interface, which));
    }
    carry(c, emit_part_pointer(m, *outer, builtin == SpvBuiltInBaseInstance), own);
}

static void cross_builtin(struct crossing *c, uint32_t own, struct manner manner) {
    struct module *m = c->m;
    const uint32_t builtin = manner.builtin;
    if (builtin == SpvBuiltInPointSize || builtin == SpvBuiltInClipDistance || builtin == SpvBuiltInCullDistance)
        return;
    if (builtin == SpvBuiltInFragDepth && !c->how->interface->writes_depth) return;
    if (builtin == SpvBuiltInSampleMask) own = emit_part_pointer(m, own, 0);
    const struct inst *type = module_pointee(m, own);
    const uint32_t outer = edit_variable(m, c->storage, type->op == SpvOpTypeInt ? edit_uint_type(m) : type->id);
    edit_decorate(m, outer, SpvDecorationBuiltIn, builtin);
    if (manner.invariant && builtin == SpvBuiltInPosition) edit_decorate(m, outer, SpvDecorationInvariant);
    if (builtin == SpvBuiltInPosition) c->position = outer;
    module_id(m, outer)->used = true; /* for emit_builtin */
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

static uint32_t add_varying(const struct crossing *c, uint32_t location, uint32_t type, struct manner manner) {
    struct module *m = c->m;
    const uint32_t variable = edit_variable(m, c->storage, type);
    edit_decorate(m, variable, SpvDecorationLocation, location);
    if (manner.flat) {
        edit_decorate(m, variable, SpvDecorationFlat);
        return variable;
    }
    if (manner.linear) edit_decorate(m, variable, SpvDecorationNoPerspective);
    if (manner.sample || manner.centroid)
        edit_decorate(m, variable, manner.sample ? SpvDecorationSample : SpvDecorationCentroid);
    if (manner.sample) edit_capability(m, SpvCapabilitySampleRateShading);
    return variable;
}

/* The locations that resample.h is for. WGSL can say how they are sampled. */
static uint32_t resampled(const struct portability *how) {
    return how->multisampled && !how->becomes_wgsl ? varyings_off_centre(how->varyings) : 0;
}

static uint32_t add_location(const struct crossing *c, uint32_t location, const struct inst *scalar,
                             struct manner manner) {
    struct module *m = c->m;
    const bool varying = (c->storage == SpvStorageClassInput) == (c->how->interface->stage == SPIRV_FRAGMENT);
    manner.flat |= scalar->op == SpvOpTypeInt;
    if (varying && !agree(c, location, &manner)) return 0;
    if (c->storage == SpvStorageClassOutput && c->how->dropped_outputs & bit(location)) return 0;
    const uint32_t type = edit_vector_type(m, scalar->id, 4);
    if (!varying) return add_varying(c, location, type, (struct manner){0});
    if (!(resampled(c->how) & bit(location))) return add_varying(c, location, type, manner);
    return c->storage == SpvStorageClassInput ? edit_variable(m, SpvStorageClassPrivate, type)
                                              : add_varying(c, location, type, (struct manner){0});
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
        const uint32_t component = emit_part_pointer(m, *outer, swapped && index % 2 == 0 ? index ^ 2 : index);
        carry(c, component, length ? emit_part_pointer(m, own, i) : own);
    }
}

static void cross(struct crossing *c, uint32_t own, struct manner manner) {
    const struct inst *type = module_pointee(c->m, own);
    const bool is_struct = type->op == SpvOpTypeStruct;
    if (manner.builtin == SpvBuiltInBaseVertex || manner.builtin == SpvBuiltInBaseInstance ||
        manner.builtin == SpvBuiltInDrawIndex)
        cross_parameter(c, own, manner.builtin);
    else if (manner.builtin != SpvBuiltInMax) cross_builtin(c, own, manner);
    else if (!is_aggregate(type)) cross_location(c, own, manner);
    else
        for (uint32_t i = 0; i < module_length(c->m, type) && !c->m->failed; i++)
            cross(c, emit_part_pointer(c->m, own, i), is_struct ? refine(c, manner, type->id, i) : manner);
}

/* ---- Centroid and sample ---- */

enum { AT_CENTRE, AT_CENTROID, AT_SAMPLE, PROBES };

/* Adds the probes that are needed, at locations that the fragment shader does not read. */
static void add_probes(const struct crossing *c, uint32_t probes[PROBES]) {
    struct module *m = c->m;
    const uint32_t moved = resampled(c->how), at_sample = c->how->varyings->sample;
    const uint32_t users[PROBES] = {moved, moved & ~at_sample, moved & at_sample};
    uint64_t taken = c->how->varyings->read;
    for (int i = 0; i < PROBES; i++) {
        if (!users[i]) continue;
        const uint32_t location = lowest_bit(~taken);
        taken |= bit(location);
        probes[i] =
            add_varying(c, location, edit_vector_type(m, edit_float_type(m), 2),
                        (struct manner){.linear = true, .centroid = i == AT_CENTROID, .sample = i == AT_SAMPLE});
    }
}

static void write_probes(const struct crossing *c) {
    uint32_t probes[PROBES] = {0};
    add_probes(c, probes);
    const uint32_t value = emit_probe(c->m, emit_load(c->m, c->position));
    for (int i = 0; i < PROBES; i++)
        if (probes[i]) emit_store(c->m, probes[i], value);
}

/* Fills the private variables that add_location gave in place of inputs. */
static void resample_inputs(const struct crossing *c) {
    struct module *m = c->m;
    uint32_t probes[PROBES] = {0}, offsets[PROBES] = {0};
    add_probes(c, probes);
    const uint32_t centre = emit_load(m, probes[AT_CENTRE]);
    for (int i = AT_CENTROID; i < PROBES; i++)
        if (probes[i]) offsets[i] = emit_probe_offset(m, centre, emit_load(m, probes[i]));
    for (uint32_t rest = resampled(c->how); rest; rest &= rest - 1) {
        const uint32_t location = lowest_bit(rest), variable = c->variables[location];
        const uint32_t input = add_varying(c, location, module_pointee(m, variable)->id, (struct manner){0});
        const uint32_t offset = offsets[c->how->varyings->sample & bit(location) ? AT_SAMPLE : AT_CENTROID];
        emit_store(m, variable, emit_resampled(m, emit_load(m, input), offset));
    }
}

/* A flat input cannot say `sample`, but still makes the shader run for each one, as reading its number does. */
static void shade_samples(struct module *m) {
    edit_capability(m, SpvCapabilitySampleRateShading);
    const uint32_t sink = edit_variable(m, SpvStorageClassPrivate, edit_uint_type(m));
    emit_store(m, sink, emit_builtin(m, SpvBuiltInSampleId));
}

/* ---- The whole ---- */

/* An output that the code never writes still gives its zeros, unless it is a built-in. */
static void cross_all(struct crossing *c, size_t first_new) {
    struct module *m = c->m;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (variable->id >= first_new || storage_of(variable) != c->storage) continue;
        const struct manner manner = refine(c, (struct manner){.builtin = SpvBuiltInMax}, variable->id, NO_MEMBER);
        edit_storage(m, variable, SpvStorageClassPrivate);
        edit_remove_notes(m, variable->id);
        if (module_id(m, variable->id)->used ||
            (c->storage == SpvStorageClassOutput && manner.builtin == SpvBuiltInMax))
            cross(c, variable->id, manner);
    }
}

static void cross_inputs(struct module *m, const struct portability *how, size_t first_new) {
    struct crossing c = {.m = m, .how = how, .storage = SpvStorageClassInput};
    struct inst *end = m->cursor;
    const struct inst *label = end->previous;
    cross_all(&c, first_new);
    if (how->interface->stage != SPIRV_FRAGMENT || !how->varyings) return;
    if (how->varyings->flat & how->varyings->sample) shade_samples(m);
    m->cursor = label->next; /* before the copies */
    if (resampled(how)) resample_inputs(&c);
    m->cursor = end;
}

static void cross_outputs(struct module *m, const struct portability *how, size_t first_new) {
    struct crossing c = {.m = m, .how = how, .storage = SpvStorageClassOutput};
    cross_all(&c, first_new);
    if (how->interface->stage != SPIRV_VERTEX) return;
    if (!c.position) {
        c.position = edit_variable(m, c.storage, edit_vector_type(m, edit_float_type(m), 4));
        edit_decorate(m, c.position, SpvDecorationBuiltIn, SpvBuiltInPosition);
    }
    if (resampled(how)) write_probes(&c);
}

void repair_interface(struct module *m, struct entry *entry, const struct portability *how) {
    const struct inst *inner = entry->functions[0];
    const size_t first_new = m->ids.count;
    const uint32_t outer = emit_procedure(m, entry);
    cross_inputs(m, how, first_new);
    emit(m, SpvOpFunctionCall, inner->type, WORDS(inner->id));
    cross_outputs(m, how, first_new);
    emit_function_end(m, 0);

    entry->declaration->args[1] = outer;
    EACH_INST(mode, m, SECTION_MODES) mode->args[0] = outer;
    EACH_INST(inst, m, SECTION_CAPABILITIES) {
        if (inst_arg(inst, 0) == SpvCapabilityDrawParameters) edit_remove(m, inst);
    }
    edit_follow_bases(m, entry);
    EACH_INST(type, m, SECTION_TYPES) {
        const bool is_laid_out = type->op == SpvOpTypeStruct && module_decoration(m, type->id, 0, SpvDecorationOffset);
        for (size_t i = 0; type->op == SpvOpTypeStruct && i < COUNT(interface_notes); i++)
            if (!is_laid_out || interface_notes[i] != SpvDecorationBlock)
                repair_undecorate(m, type, interface_notes[i]);
    }
}
