/* WebGPU's inputs and outputs are scalars and vectors, each alone at its location, with no point size and with the same
 * type and interpolation in both stages. The shader's own become private variables. */
#include "spirv/webgpu/repairs.h"
#include "spirv/webgpu/resample.h"

struct io_copy {
    struct module *m;
    const struct spirv_lowering *how;
    SpvStorageClass storage; /* Input or Output */
    uint32_t variables[SPIRV_MAX_LOCATIONS];
    uint32_t parameters[DRAW_PARAMETERS];
    uint32_t location; /* the next one */
    uint32_t position; /* its variable, once there is one */
};

/* What the decorations so far say of a part. */
struct qualifiers {
    uint32_t builtin, component;
    bool flat, linear, centroid, sample, invariant;
};

static const SpvDecoration interface_notes[] = {
    SpvDecorationBuiltIn,   SpvDecorationLocation,      SpvDecorationComponent, SpvDecorationIndex,
    SpvDecorationFlat,      SpvDecorationNoPerspective, SpvDecorationCentroid,  SpvDecorationSample,
    SpvDecorationInvariant, SpvDecorationBlock};

static struct qualifiers add_qualifiers(struct io_copy *c, struct qualifiers qualifiers, uint32_t id, uint32_t member) {
    const struct module *m = c->m;
    c->location = module_decoration_value(m, id, member, SpvDecorationLocation, c->location);
    qualifiers.builtin = module_decoration_value(m, id, member, SpvDecorationBuiltIn, qualifiers.builtin);
    qualifiers.component = module_decoration_value(m, id, member, SpvDecorationComponent, qualifiers.component);
    qualifiers.flat |= module_decoration(m, id, member, SpvDecorationFlat) != NULL;
    qualifiers.linear |= module_decoration(m, id, member, SpvDecorationNoPerspective) != NULL;
    qualifiers.centroid |= module_decoration(m, id, member, SpvDecorationCentroid) != NULL;
    qualifiers.sample |= module_decoration(m, id, member, SpvDecorationSample) != NULL;
    qualifiers.invariant |= module_decoration(m, id, member, SpvDecorationInvariant) != NULL;
    return qualifiers;
}

static void copy_value(const struct io_copy *c, uint32_t outer, uint32_t own) {
    struct module *m = c->m;
    const uint32_t to = c->storage == SpvStorageClassInput ? own : outer, type = module_pointee(m, to)->id;
    emit_store(m, to, emit_cast(m, type, emit_load(m, to == own ? outer : own)));
}

static void copy_parameter(struct io_copy *c, uint32_t own, uint32_t builtin) {
    struct module *m = c->m;
    const enum draw_parameter which = builtin == SpvBuiltInDrawIndex ? PARAMETER_DRAW_ID : PARAMETER_BASES;
    uint32_t *outer = &c->parameters[which];
    if (!*outer) {
        *outer = edit_variable(m, c->storage, edit_vector_type(m, edit_uint_type(m), 2));
        edit_decorate(m, *outer, SpvDecorationLocation, webgpu_parameter_location(c->how->interface, which));
    }
    copy_value(c, emit_part_pointer(m, *outer, builtin == SpvBuiltInBaseInstance), own);
}

static void copy_builtin(struct io_copy *c, uint32_t own, struct qualifiers qualifiers) {
    struct module *m = c->m;
    const uint32_t builtin = qualifiers.builtin;
    if (builtin == SpvBuiltInPointSize || builtin == SpvBuiltInClipDistance || builtin == SpvBuiltInCullDistance)
        return;
    if (builtin == SpvBuiltInFragDepth && !c->how->interface->writes_depth) return;
    if (builtin == SpvBuiltInSampleMask) own = emit_part_pointer(m, own, 0);
    const struct inst *type = module_pointee(m, own);
    const uint32_t outer = edit_variable(m, c->storage, type->op == SpvOpTypeInt ? edit_uint_type(m) : type->id);
    edit_decorate(m, outer, SpvDecorationBuiltIn, builtin);
    if (qualifiers.invariant && builtin == SpvBuiltInPosition) edit_decorate(m, outer, SpvDecorationInvariant);
    if (builtin == SpvBuiltInPosition) c->position = outer;
    module_id(m, outer)->used = true; /* for emit_builtin */
    copy_value(c, outer, own);
}

/* False for an output that the fragment shader does not read. */
static bool match_stages(const struct io_copy *c, uint32_t location, struct qualifiers *qualifiers) {
    struct varyings *v = c->how->varyings;
    const uint32_t mask = 1u << location;
    if (v && c->storage == SpvStorageClassInput) {
        *v = (struct varyings){v->read | mask, v->flat | mask * qualifiers->flat, v->linear | mask * qualifiers->linear,
                               v->centroid | mask * qualifiers->centroid, v->sample | mask * qualifiers->sample};
    } else if (v) {
        *qualifiers = (struct qualifiers){.flat = v->flat & mask,
                                          .linear = v->linear & mask,
                                          .centroid = v->centroid & mask,
                                          .sample = v->sample & mask};
    }
    return !v || v->read & mask;
}

static uint32_t add_varying(const struct io_copy *c, uint32_t location, uint32_t type, struct qualifiers qualifiers) {
    struct module *m = c->m;
    const uint32_t variable = edit_variable(m, c->storage, type);
    edit_decorate(m, variable, SpvDecorationLocation, location);
    if (qualifiers.flat) {
        edit_decorate(m, variable, SpvDecorationFlat);
        return variable;
    }
    if (qualifiers.linear) edit_decorate(m, variable, SpvDecorationNoPerspective);
    if (qualifiers.sample || qualifiers.centroid)
        edit_decorate(m, variable, qualifiers.sample ? SpvDecorationSample : SpvDecorationCentroid);
    if (qualifiers.sample) edit_capability(m, SpvCapabilitySampleRateShading);
    return variable;
}

/* The locations that resample.h is for. WGSL can say how they are sampled. */
static uint32_t resampled(const struct spirv_lowering *how) {
    return how->multisampled && !how->becomes_wgsl ? varyings_off_centre(how->varyings) : 0;
}

static uint32_t add_location(const struct io_copy *c, uint32_t location, const struct inst *scalar,
                             struct qualifiers qualifiers) {
    struct module *m = c->m;
    const bool varying = (c->storage == SpvStorageClassInput) == (c->how->interface->stage == SPIRV_FRAGMENT);
    qualifiers.flat |= scalar->op == SpvOpTypeInt;
    if (varying && !match_stages(c, location, &qualifiers)) return 0;
    if (c->storage == SpvStorageClassOutput && c->how->dropped_outputs & bit(location)) return 0;
    const uint32_t type = edit_vector_type(m, scalar->id, 4);
    if (!varying) return add_varying(c, location, type, (struct qualifiers){0});
    if (!(resampled(c->how) & bit(location))) return add_varying(c, location, type, qualifiers);
    return c->storage == SpvStorageClassInput ? edit_variable(m, SpvStorageClassPrivate, type)
                                              : add_varying(c, location, type, (struct qualifiers){0});
}

static void copy_location(struct io_copy *c, uint32_t own, struct qualifiers qualifiers) {
    struct module *m = c->m;
    struct inst *type = module_pointee(m, own);
    const uint32_t location = c->location++ % SPIRV_MAX_LOCATIONS, length = (uint32_t)module_length(m, type);
    const bool swapped = c->storage == SpvStorageClassInput && c->how->interface->stage == SPIRV_VERTEX &&
                         c->how->swapped_inputs & bit(location);
    uint32_t *outer = &c->variables[location];
    if (!*outer) *outer = add_location(c, location, module_scalar(m, type), qualifiers);
    for (uint32_t i = 0; *outer && i < MAX(length, 1); i++) {
        const uint32_t index = qualifiers.component + i;
        const uint32_t component = emit_part_pointer(m, *outer, swapped && index % 2 == 0 ? index ^ 2 : index);
        copy_value(c, component, length ? emit_part_pointer(m, own, i) : own);
    }
}

static void copy_variable(struct io_copy *c, uint32_t own, struct qualifiers qualifiers) {
    const struct inst *type = module_pointee(c->m, own);
    const bool is_struct = type->op == SpvOpTypeStruct;
    if (qualifiers.builtin == SpvBuiltInBaseVertex || qualifiers.builtin == SpvBuiltInBaseInstance ||
        qualifiers.builtin == SpvBuiltInDrawIndex)
        copy_parameter(c, own, qualifiers.builtin);
    else if (qualifiers.builtin != SpvBuiltInMax) copy_builtin(c, own, qualifiers);
    else if (!is_aggregate(type)) copy_location(c, own, qualifiers);
    else
        for (uint32_t i = 0; i < module_length(c->m, type) && !c->m->failed; i++)
            copy_variable(c, emit_part_pointer(c->m, own, i),
                          is_struct ? add_qualifiers(c, qualifiers, type->id, i) : qualifiers);
}

/* ---- Centroid and sample ---- */

enum { AT_CENTRE, AT_CENTROID, AT_SAMPLE, PROBES };

/* Adds the probes that are needed, at locations that the fragment shader does not read. */
static void add_probes(const struct io_copy *c, uint32_t probes[PROBES]) {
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
                        (struct qualifiers){.linear = true, .centroid = i == AT_CENTROID, .sample = i == AT_SAMPLE});
    }
}

static void write_probes(const struct io_copy *c) {
    uint32_t probes[PROBES] = {0};
    add_probes(c, probes);
    const uint32_t value = emit_probe(c->m, emit_load(c->m, c->position));
    for (int i = 0; i < PROBES; i++)
        if (probes[i]) emit_store(c->m, probes[i], value);
}

/* Fills the private variables that add_location gave in place of inputs. */
static void resample_inputs(const struct io_copy *c) {
    struct module *m = c->m;
    uint32_t probes[PROBES] = {0}, offsets[PROBES] = {0};
    add_probes(c, probes);
    const uint32_t centre = emit_load(m, probes[AT_CENTRE]);
    for (int i = AT_CENTROID; i < PROBES; i++)
        if (probes[i]) offsets[i] = emit_probe_offset(m, centre, emit_load(m, probes[i]));
    for (uint32_t rest = resampled(c->how); rest; rest &= rest - 1) {
        const uint32_t location = lowest_bit(rest), variable = c->variables[location];
        const uint32_t input = add_varying(c, location, module_pointee(m, variable)->id, (struct qualifiers){0});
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
static void copy_all(struct io_copy *c, size_t first_new) {
    struct module *m = c->m;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (variable->id >= first_new || storage_of(variable) != c->storage) continue;
        const struct qualifiers qualifiers =
            add_qualifiers(c, (struct qualifiers){.builtin = SpvBuiltInMax}, variable->id, NO_MEMBER);
        edit_storage(m, variable, SpvStorageClassPrivate);
        edit_remove_notes(m, variable->id);
        if (module_id(m, variable->id)->used ||
            (c->storage == SpvStorageClassOutput && qualifiers.builtin == SpvBuiltInMax))
            copy_variable(c, variable->id, qualifiers);
    }
}

static void copy_inputs(struct module *m, const struct spirv_lowering *how, size_t first_new) {
    struct io_copy c = {.m = m, .how = how, .storage = SpvStorageClassInput};
    struct inst *end = m->cursor;
    const struct inst *label = end->previous;
    copy_all(&c, first_new);
    if (how->interface->stage != SPIRV_FRAGMENT || !how->varyings) return;
    if (how->varyings->flat & how->varyings->sample) shade_samples(m);
    m->cursor = label->next; /* before the copies */
    if (resampled(how)) resample_inputs(&c);
    m->cursor = end;
}

static void copy_outputs(struct module *m, const struct spirv_lowering *how, size_t first_new) {
    struct io_copy c = {.m = m, .how = how, .storage = SpvStorageClassOutput};
    copy_all(&c, first_new);
    if (how->interface->stage != SPIRV_VERTEX) return;
    if (!c.position) {
        c.position = edit_variable(m, c.storage, edit_vector_type(m, edit_float_type(m), 4));
        edit_decorate(m, c.position, SpvDecorationBuiltIn, SpvBuiltInPosition);
    }
    if (resampled(how)) write_probes(&c);
}

void repair_interface(struct module *m, struct entry *entry, const struct spirv_lowering *how) {
    const struct inst *inner = entry->functions[0];
    const size_t first_new = m->ids.count;
    const uint32_t outer = emit_procedure(m, entry);
    copy_inputs(m, how, first_new);
    emit(m, SpvOpFunctionCall, inner->type, WORDS(inner->id));
    copy_outputs(m, how, first_new);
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
