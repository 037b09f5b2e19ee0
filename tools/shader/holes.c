#include "holes.h"

#include "spirv/harden/passes.h"

enum { FIRST_VALUE_TOKEN = 0x70000000, FIRST_LENGTH_TOKEN = 1009 };

struct request {
    struct spirv_code code;
    const struct spirv_interface *interface;
    struct holes *holes;
};

struct opening {
    struct module *m;
    struct request of;
    size_t count; /* of the ids that were there before */
    bool *pinned;
    uint32_t next_token[HOLE_PIN];
};

static bool is_special(const struct opening *o, uint32_t id) {
    return id < o->count && is_specialisable(module_def(o->m, id)->op);
}

/* ---- Holes ---- */

static bool stands_elsewhere(const struct opening *o, uint32_t number) {
    for (size_t i = 0; i < o->of.code.count; i++)
        if (o->of.code.words[i] == number) return true;
    /* A block may become an array of vectors. */
    for (uint32_t i = 0; i < o->of.interface->binding_count; i++)
        if (divide_up(o->of.interface->bindings[i].size, 16) == number) return true;
    return false;
}

static uint32_t add_stand_in(struct module *m, enum hole_kind kind, uint32_t token) {
    const uint32_t constant = edit_uint(m, token);
    if (kind == HOLE_LENGTH) return constant;
    const uint32_t pointer = edit_pointer_type(m, SpvStorageClassPrivate, edit_uint_type(m));
    return edit_append(m, SECTION_VARIABLES, SpvOpVariable, pointer, WORDS(SpvStorageClassPrivate, constant));
}

/* Finds or makes the hole, and returns its stand-in. */
static uint32_t hole_for(struct opening *o, enum hole_kind kind, uint32_t id, uint32_t component) {
    VEC_EACH(hole, o->of.holes->list) {
        if (hole->kind == kind && hole->id == id && hole->component == component) return hole->stand_in;
    }
    struct hole hole = {kind, id, component, (uint32_t)module_id(o->m, id)->value[component], 0, 0};
    if (kind != HOLE_PIN) {
        do hole.token = o->next_token[kind]++;
        while (stands_elsewhere(o, hole.token));
        hole.stand_in = add_stand_in(o->m, kind, hole.token);
    }
    if (vec_reserve(o->m->heap, &o->of.holes->list, 1)) o->of.holes->list.items[o->of.holes->list.count++] = hole;
    else module_out_of_memory(o->m);
    return hole.stand_in;
}

/* A literal operand may be taken for an id here, which only pins more than it must. */
static void pin(struct opening *o, uint32_t id) {
    if (!is_special(o, id) || o->pinned[id]) return;
    o->pinned[id] = true;
    const struct inst *constant = module_def(o->m, id);
    if (constant->op < SpvOpSpecConstantComposite) hole_for(o, HOLE_PIN, id, 0);
    else
        for (uint32_t i = constant->op == SpvOpSpecConstantOp; i < constant->count; i++) pin(o, constant->args[i]);
}

/* ---- Values in code ---- */

static uint32_t load_scalar(struct opening *o, uint32_t id, uint32_t component, const struct inst *type) {
    struct module *m = o->m;
    const uint32_t bits = emit_load(m, hole_for(o, HOLE_VALUE, id, component));
    if (type->op == SpvOpTypeBool) return emit(m, SpvOpINotEqual, type->id, WORDS(bits, edit_uint(m, 0)));
    return type->id == edit_uint_type(m) ? bits : emit(m, SpvOpBitcast, type->id, WORDS(bits));
}

static uint32_t load(struct opening *o, uint32_t id) {
    struct module *m = o->m;
    if (!is_special(o, id)) return id;
    const struct inst *constant = module_def(m, id), *type = module_def(m, constant->type);
    const bool listed = constant->op == SpvOpSpecConstantComposite;
    if (!listed && !module_id(m, id)->value) {
        pin(o, id);
        return id;
    }
    const uint32_t count = (uint32_t)module_length(m, type);
    if (!count) return load_scalar(o, id, 0, type);
    uint32_t *parts = module_alloc(m, count, sizeof *parts);
    if (!parts) return id;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = listed ? load(o, inst_arg(constant, i)) : load_scalar(o, id, i, module_part(m, type, i));
    return emit(m, SpvOpCompositeConstruct, type->id, (struct words){parts, count});
}

enum operand { LITERAL, VALUE, UNKNOWN };

static enum operand image_operand(const struct inst *inst, uint32_t i) {
    enum { LEVELS = SpvImageOperandsBiasMask | SpvImageOperandsLodMask | SpvImageOperandsSampleMask };
    if (i == 2) return LITERAL;
    return i < 2 || !(inst_arg(inst, 2) & ~(uint32_t)LEVELS) ? VALUE : UNKNOWN;
}

static enum operand operand_of(const struct inst *inst, uint32_t i) {
    if (inst->op >= SpvOpConvertFToU && inst->op <= SpvOpFwidthCoarse) return VALUE;
    if (is_atomic(inst->op)) return i >= (inst->op == SpvOpAtomicCompareExchange ? 4 : 3) ? VALUE : UNKNOWN;
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCompositeConstruct:
    case SpvOpCopyObject:
    case SpvOpFunctionCall:
    case SpvOpImageQuerySizeLod:
    case SpvOpPhi:
    case SpvOpReturnValue:
    case SpvOpTranspose:
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic: return VALUE;
    case SpvOpBranchConditional:
    case SpvOpCompositeExtract:
    case SpvOpSwitch: return i < 1 ? VALUE : LITERAL;
    case SpvOpCompositeInsert:
    case SpvOpStore:
    case SpvOpVectorShuffle: return i < 2 ? VALUE : LITERAL;
    case SpvOpExtInst: return i < 2 ? LITERAL : VALUE;
    case SpvOpImageWrite: return i < 3 ? VALUE : UNKNOWN;
    case SpvOpImageFetch:
    case SpvOpImageRead:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSampleImplicitLod: return image_operand(inst, i);
    case SpvOpVariable: return i < 1 ? LITERAL : UNKNOWN;
    case SpvOpArrayLength:
    case SpvOpFunction:
    case SpvOpLine:
    case SpvOpLoad:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge: return LITERAL;
    default: return UNKNOWN;
    }
}

/* The loads go at the start of the function, which comes before every use, even an OpPhi's. */
static void open_function(struct opening *o, struct inst *function) {
    o->m->cursor = function_start(function);
    for (struct inst *inst = function; inst->op != SpvOpFunctionEnd; inst = inst->next) {
        for (uint32_t i = 0; i < inst->count && !module_is_non_semantic(o->m, inst); i++) {
            const enum operand kind = operand_of(inst, i);
            if (kind == VALUE) inst->args[i] = load(o, inst->args[i]);
            if (kind == UNKNOWN) pin(o, inst->args[i]);
        }
    }
}

/* ---- Lengths of arrays ---- */

static void pin_lengths(struct opening *o, const struct inst *type) {
    if (type->op == SpvOpTypeArray) pin(o, inst_arg(type, 1));
    const bool is_array = type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;
    for (uint32_t i = 0; i < (type->op == SpvOpTypeStruct ? type->count : is_array); i++)
        pin_lengths(o, module_part(o->m, type, i));
}

/* Only in the shader's own memory does nothing else depend on a length. */
static void open_lengths(struct opening *o) {
    struct module *m = o->m;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (variable->op == SpvOpNop) continue;
        pin(o, inst_arg(variable, 1));
        if (storage_of(variable) != SpvStorageClassPrivate && storage_of(variable) != SpvStorageClassWorkgroup)
            pin_lengths(o, module_pointee(m, variable->id));
    }
    EACH_INST(type, m, SECTION_TYPES) {
        const uint32_t length = inst_arg(type, 1);
        if (type->op != SpvOpTypeArray || !is_special(o, length) || o->pinned[length]) continue;
        if (!module_id(m, length)->value) {
            pin(o, length);
            continue;
        }
        /* A constant is added last, and must come before the type. */
        struct inst copy = *module_def(m, hole_for(o, HOLE_LENGTH, length, 0));
        copy.type = module_def(m, length)->type;
        type->args[1] = copy.id = edit_new_id(m);
        module_insert(m, type, copy);
    }
}

static void open_all(struct module *m, struct entry *entry, const void *request) {
    struct opening o = {.m = m,
                        .of = *(const struct request *)request,
                        .count = m->ids.count,
                        .pinned = module_alloc(m, m->ids.count, sizeof *o.pinned),
                        .next_token = {[HOLE_VALUE] = FIRST_VALUE_TOKEN, [HOLE_LENGTH] = FIRST_LENGTH_TOKEN}};
    isolate_entry(m, entry);
    for (uint32_t i = 0; i < entry->function_count && !m->failed; i++) open_function(&o, entry->functions[i]);
    if (!m->failed) open_lengths(&o);
}

bool holes_open(const pawl_allocator *heap, struct spirv_code code, const struct spirv_interface *interface,
                struct holes *holes, struct spirv_code *out, struct spirv_error *error) {
    return edit_module(heap, code, interface->entry, open_all, &(struct request){code, interface, holes}, out, error);
}
