#include "spirv/place.h"
#include "spirv/repairs.h"

enum { MAX_TYPE_SIZE = 1 << 30 }; /* past which naga ends the process */

/* ---- Which blocks have WGSL's layout ---- */

struct natural {
    uint64_t size; /* with one element of a run-time array */
    uint32_t alignment;
    bool in_storage, in_uniforms; /* it is laid out as WGSL would there */
};

static uint32_t member_value(const struct module *m, const struct inst *type, uint32_t member, SpvDecoration kind) {
    return module_decoration_value(m, type->id, member, kind, UINT32_MAX);
}

static struct natural natural_array(const struct module *m, const struct inst *type, struct natural element,
                                    uint64_t length) {
    const uint64_t stride = align_up(element.size, element.alignment);
    const bool same = element.in_storage && stride == member_value(m, type, NO_MEMBER, SpvDecorationArrayStride);
    return (struct natural){MIN(multiply_saturating(stride, MAX(length, 1)), UINT32_MAX), element.alignment, same,
                            same && element.in_uniforms && stride % 16 == 0};
}

static struct natural natural_struct(struct module *m, const struct inst *type, const struct natural *table) {
    struct natural out = {0, WORD_BYTES, type->count > 0, type->count > 0};
    uint64_t uniform_end = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        struct inst *part = module_part(m, type, i);
        const struct inst *matrix = module_element(m, part);
        const struct natural member = table[part->id];
        const bool aggregate = part->op == SpvOpTypeStruct || part != matrix;
        const uint64_t offset = align_up(out.size, MAX(member.alignment, 1));
        bool same = member.in_storage && offset == member_value(m, type, i, SpvDecorationOffset);
        if (matrix->op == SpvOpTypeMatrix)
            same &= table[matrix->id].alignment == member_value(m, type, i, SpvDecorationMatrixStride) &&
                    !module_decoration(m, type->id, i, SpvDecorationRowMajor);
        out.in_storage &= same;
        out.in_uniforms &= same && member.in_uniforms && offset >= uniform_end && (!aggregate || offset % 16 == 0);
        out.size = offset + member.size;
        out.alignment = MAX(out.alignment, member.alignment);
        uniform_end = aggregate ? align_up(out.size, 16) : out.size;
    }
    out.size = align_up(out.size, out.alignment);
    return out;
}

static struct natural natural_of(struct module *m, const struct inst *type, const struct natural *table) {
    const uint64_t length = module_length(m, type);
    switch (type->op) {
    case SpvOpTypeVector:
        return (struct natural){length * WORD_BYTES, length == 2 ? 2 * WORD_BYTES : 4 * WORD_BYTES, true, true};
    case SpvOpTypeMatrix: {
        const uint32_t column = table[inst_arg(type, 0)].alignment;
        return (struct natural){length * column, column, true, column == 16};
    }
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return natural_array(m, type, table[inst_arg(type, 0)], length);
    case SpvOpTypeStruct: return natural_struct(m, type, table);
    default: return (struct natural){WORD_BYTES, WORD_BYTES, true, true};
    }
}

/* ---- The others, word by word ---- */

/* What a pointer into such a block stands for. */
struct spot {
    uint32_t variable; /* 0: the pointer is of another kind */
    struct place place;
    bool by_instance;
};

static struct spot enter(struct module *m, struct spot at, uint32_t index) {
    return (struct spot){at.variable, place_part(m, &at.place, index), at.by_instance};
}

static uint32_t word_type(struct module *m, const struct spot *at) {
    return module_scalar(m, module_part(m, module_pointee(m, at->variable), 0))->id;
}

/* Uniform arrays have a stride of 16 bytes, so there the words come in vectors. */
static uint32_t word_pointer(struct module *m, const struct spot *at) {
    const uint32_t word = edit_uint_type(m), zero = edit_uint(m, 0);
    uint32_t index = emit_place_index(m, &at->place, 0);
    if (at->by_instance) index = emit(m, SpvOpIAdd, word, WORDS(index, emit_builtin(m, SpvBuiltInInstanceIndex)));
    if (storage_of(module_def(m, at->variable)) == SpvStorageClassStorageBuffer)
        return emit_access(m, word_type(m, at), WORDS(at->variable, zero, index));
    const uint32_t row = emit(m, SpvOpShiftRightLogical, word, WORDS(index, edit_uint(m, 2)));
    const uint32_t component = at->place.varying ? emit(m, SpvOpBitwiseAnd, word, WORDS(index, edit_uint(m, 3)))
                                                 : edit_uint(m, at->place.fixed % 4);
    return emit_access(m, word, WORDS(at->variable, zero, row, component));
}

static uint32_t load(struct module *m, struct spot at) {
    const struct inst *type = at.place.type;
    if (is_number_type(type)) return emit_cast(m, type->id, emit_load(m, word_pointer(m, &at)));
    const struct words parts = repair_parts(m, type);
    for (uint32_t i = 0; i < parts.count; i++) parts.items[i] = load(m, enter(m, at, i));
    return emit(m, SpvOpCompositeConstruct, type->id, parts);
}

static void store(struct module *m, struct spot at, uint32_t value) {
    if (is_number_type(at.place.type)) {
        const uint32_t pointer = word_pointer(m, &at);
        emit(m, SpvOpStore, 0, WORDS(pointer, emit_cast(m, word_type(m, &at), value)));
        return;
    }
    for (uint32_t i = 0, count = repair_parts(m, at.place.type).count; i < count; i++) {
        const struct spot part = enter(m, at, i);
        store(m, part, emit(m, SpvOpCompositeExtract, part.place.type->id, WORDS(value, i)));
    }
}

static void measure(struct module *m, struct inst *inst, struct spot block) {
    const uint32_t word = edit_uint_type(m);
    const struct place array = place_part(m, &block.place, inst_arg(inst, 1));
    const uint32_t all = emit(m, SpvOpArrayLength, word, WORDS(block.variable, 0));
    const uint32_t own = emit(m, SpvOpISub, word, WORDS(all, edit_uint(m, array.fixed)));
    edit_replace(m, inst, SpvOpUDiv, WORDS(own, edit_uint(m, place_stride(m, &array))));
}

static void redirect_atomic(struct module *m, struct inst *inst, struct spot at) {
    const uint32_t word = word_type(m, &at), first_value = inst->op == SpvOpAtomicCompareExchange ? 4 : 3;
    inst->args[0] = word_pointer(m, &at);
    for (uint32_t i = first_value; i < inst->count; i++) inst->args[i] = emit_cast(m, word, inst->args[i]);
    if (inst->op == SpvOpAtomicCompareExchange) inst->type = word; /* whose result must not be used */
    if (inst->type && inst->type != word)
        edit_replace(m, inst, SpvOpBitcast, WORDS(emit(m, inst->op, word, (struct words){inst->args, inst->count})));
}

static void redirect(struct module *m, struct inst *inst, struct spot *spots, size_t count) {
    const bool takes_pointer = is_access_chain(inst->op) || is_atomic(inst->op) || inst->op == SpvOpCopyObject ||
                               inst->op == SpvOpLoad || inst->op == SpvOpStore || inst->op == SpvOpArrayLength;
    if (!takes_pointer || inst_arg(inst, 0) >= count || !spots[inst_arg(inst, 0)].variable) return;
    const struct spot at = spots[inst_arg(inst, 0)];
    m->cursor = inst;
    if (inst->op == SpvOpLoad) {
        repair_result(m, inst, load(m, at));
    } else if (inst->op == SpvOpArrayLength) {
        measure(m, inst, at);
    } else if (is_atomic(inst->op)) {
        redirect_atomic(m, inst, at);
    } else {
        if (inst->op == SpvOpStore) store(m, at, inst_arg(inst, 1));
        else spots[inst->id] = (struct spot){at.variable, emit_place_chain(m, at.place, inst), at.by_instance};
        edit_remove(m, inst);
    }
}

/* ---- Variables ---- */

/* What the atomic operations on a variable ask of it. */
struct atomic_use {
    bool in_vector; /* WGSL has no vectors of atomics */
    bool is_signed; /* a minimum or maximum, which naga tells by the integer's type */
};

static void note_atomic(struct module *m, const struct inst *atomic, struct atomic_use *uses) {
    const struct inst *at = module_def(m, inst_arg(atomic, 0));
    bool in_vector = false;
    for (; is_access_chain(at->op) || at->op == SpvOpCopyObject; at = module_def(m, inst_arg(at, 0))) {
        const struct inst *type = module_pointee(m, inst_arg(at, 0));
        for (uint32_t i = 1; i < at->count; i++) {
            uint64_t index = 0;
            (void)module_constant(m, at->args[i], &index);
            in_vector |= type->op == SpvOpTypeVector;
            type = module_part(m, type, index);
        }
    }
    uses[at->id].in_vector |= in_vector;
    uses[at->id].is_signed |= atomic->op == SpvOpAtomicSMin || atomic->op == SpvOpAtomicSMax;
}

static uint32_t block_of_words(struct module *m, const struct spirv_binding *is, bool is_signed) {
    const uint32_t word = edit_shared(m, SpvOpTypeInt, 0, WORDS(32, is_signed));
    const uint32_t array =
        is->resource == SPIRV_UNIFORM_BUFFER
            ? edit_array_type(m, edit_vector_type(m, word, 4), divide_up(MAX(is->size, 1), 16), 4 * WORD_BYTES)
            : edit_array_type(m, word, 0, WORD_BYTES);
    return edit_block_type(m, SpvDecorationBlock, array);
}

static struct spot prepare_variable(struct module *m, struct inst *variable, const struct natural *table,
                                    const struct spirv_binding *is, struct atomic_use atomics) {
    const struct inst *type = module_pointee(m, variable->id);
    const struct natural layout = table[type->id];
    const bool storage = is->resource == SPIRV_STORAGE_BUFFER, is_array = type->op != SpvOpTypeStruct;
    if (storage) edit_storage(m, variable, SpvStorageClassStorageBuffer);
    /* WebGPU has no buffer that is only written, and the variable must say just what the bind group layout does. */
    edit_undecorate(m, variable->id, SpvDecorationNonReadable);
    edit_undecorate(m, variable->id, SpvDecorationNonWritable);
    if (storage && !is->writes) edit_decorate(m, variable->id, SpvDecorationNonWritable);
    const bool natural = storage ? layout.in_storage && layout.size <= portable_least_size(is) : layout.in_uniforms;
    if (natural && !is_array && !atomics.in_vector) return (struct spot){0};
    variable->type = edit_pointer_type(m, storage_of(variable), block_of_words(m, is, atomics.is_signed));
    return (struct spot){.variable = variable->id, .place.type = type};
}

/* Flattening has kept each index within the block, so no word of its neighbours is reached. */
static struct spot prepare_by_instance(struct module *m, struct inst *variable) {
    const struct inst *type = module_pointee(m, variable->id);
    const uint32_t binding = module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationBinding, 0);
    edit_remove_notes(m, variable->id);
    edit_bind(m, variable->id, PORTABLE_BUFFERS, binding + 1);
    edit_decorate(m, variable->id, SpvDecorationNonWritable);
    edit_storage(m, variable, SpvStorageClassStorageBuffer);
    const uint32_t words = block_of_words(m, &(struct spirv_binding){.resource = SPIRV_STORAGE_BUFFER}, false);
    variable->type = edit_pointer_type(m, SpvStorageClassStorageBuffer, words);
    return (struct spot){.variable = variable->id, .place.type = type, .by_instance = true};
}

/* What is left of a foreign layout is the type of plain values. */
static void tidy_type(struct module *m, const struct inst *type, bool natural) {
    static const SpvDecoration layout[] = {SpvDecorationOffset, SpvDecorationArrayStride, SpvDecorationMatrixStride,
                                           SpvDecorationRowMajor, SpvDecorationColMajor};
    struct inst *old_style = module_decoration(m, type->id, NO_MEMBER, SpvDecorationBufferBlock);
    if (old_style) old_style->args[1] = SpvDecorationBlock;
    repair_undecorate(m, type, SpvDecorationNonReadable);
    repair_undecorate(m, type, SpvDecorationNonWritable);
    for (size_t i = 0; !natural && i < COUNT(layout); i++) repair_undecorate(m, type, layout[i]);
}

void repair_blocks(struct module *m, const struct entry *entry, const struct portability *how) {
    const size_t count = m->ids.count;
    struct natural *table = module_alloc(m, count, sizeof *table);
    struct spot *spots = module_alloc(m, count, sizeof *spots);
    struct atomic_use *atomics = module_alloc(m, count, sizeof *atomics);
    if (m->failed) return;
    EACH_INST(type, m, SECTION_TYPES) {
        if (type->op == SpvOpNop || type->type) continue;
        table[type->id] = natural_of(m, type, table);
        if (table[type->id].size > MAX_TYPE_SIZE)
            module_fail(m, SPIRV_UNSUPPORTED, "it has a type of over 1 GiB; leave the length of the array open");
    }
    EACH_CODE(inst, entry) {
        if (is_atomic(inst->op)) note_atomic(m, inst, atomics);
    }
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (storage_of(variable) != SpvStorageClassUniform && storage_of(variable) != SpvStorageClassStorageBuffer)
            continue;
        const struct spirv_binding *is = repair_binding(m, variable, how);
        spots[variable->id] = how->by_instance && is == how->bindings[lowest_bit(how->by_instance)]
                                  ? prepare_by_instance(m, variable)
                                  : prepare_variable(m, variable, table, is, atomics[variable->id]);
    }
    EACH_CODE(inst, entry) redirect(m, inst, spots, count);
    edit_follow_bases(m, entry);
    EACH_INST(type, m, SECTION_TYPES) {
        if (type->op != SpvOpNop && !type->type && type->id < count) tidy_type(m, type, table[type->id].in_storage);
    }
}
