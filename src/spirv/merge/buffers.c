#include "spirv/merge/buffers.h"

enum { BLOCK_ALIGNMENT = 16, LENGTH_AT = 2 };

/* A merged variable, or a pointer into one. */
struct pointer {
    uint32_t alignment;       /* 0 for any other id */
    uint32_t address, length; /* of a variable: the private ones that hold these. Only a run-time array has a length */
    uint32_t block;           /* of a variable: the type that lies at the address */
};

struct merger {
    struct record_reader *r;
    struct pointer *pointers; /* by id */
    size_t id_count;
};

static struct pointer *pointer_of(const struct merger *g, uint32_t id) {
    return &g->pointers[id < g->id_count ? id : 0];
}

/* Behind an address, a run-time array must end a Block. Other variables may need the BufferBlock as it is. */
static uint32_t as_block(struct module *m, const struct inst *type) {
    if (module_decoration(m, type->id, NO_MEMBER, SpvDecorationBlock)) return type->id;
    const uint32_t block = edit_append(m, SECTION_TYPES, SpvOpTypeStruct, 0, (struct words){type->args, type->count});
    edit_decorate(m, block, SpvDecorationBlock);
    static const SpvDecoration numbers[] = {SpvDecorationOffset, SpvDecorationMatrixStride};
    static const SpvDecoration flags[] = {SpvDecorationRowMajor, SpvDecorationColMajor};
    for (uint32_t member = 0; member < type->count; member++) {
        for (size_t i = 0; i < COUNT(numbers); i++) {
            const struct inst *number = module_decoration(m, type->id, member, numbers[i]);
            if (number) edit_decorate_member(m, block, member, numbers[i], inst_arg(number, 3));
            if (module_decoration(m, type->id, member, flags[i])) edit_decorate_member(m, block, member, flags[i]);
        }
    }
    return block;
}

static void keep_address(const struct merger *g, const struct inst *variable,
                         const struct spirv_merged_buffer *buffer) {
    struct module *m = g->r->m;
    const struct inst *type = module_pointee(m, variable->id);
    if (!is_buffer(storage_of(variable)) || type->op != SpvOpTypeStruct) {
        module_fail(m, SPIRV_UNSUPPORTED, "its binding %" PRIu32 " is not one buffer", buffer->binding);
        return;
    }
    struct pointer *pointer = pointer_of(g, variable->id);
    *pointer = (struct pointer){.alignment = BLOCK_ALIGNMENT,
                                .address = emit_kept(m, SpvStorageClassPrivate, record_address(g->r, buffer->at)),
                                .block = type->id};
    const struct inst *last = module_part(m, type, type->count - 1);
    if (last->op != SpvOpTypeRuntimeArray) return;
    if (module_decoration_value(m, last->id, NO_MEMBER, SpvDecorationArrayStride, 0) != buffer->stride ||
        module_decoration_value(m, type->id, type->count - 1, SpvDecorationOffset, 0) != buffer->array_offset)
        module_fail(m, SPIRV_UNSUPPORTED, "its binding %" PRIu32 " ends in another array", buffer->binding);
    pointer->length = emit_kept(m, SpvStorageClassPrivate, record_word(g->r, buffer->at + LENGTH_AT));
    pointer->block = as_block(m, type);
}

/* The largest power of two that divides every address which the chain can give. */
static uint32_t chain_alignment(struct module *m, const struct inst *chain, uint32_t alignment) {
    struct inst *type = module_pointee(m, inst_arg(chain, 0));
    uint32_t steps = alignment, column_stride = 0; /* 0 unless columns are known to be contiguous */
    for (uint32_t i = 1; i < chain->count; i++) {
        uint64_t index = 0;
        if (type->op == SpvOpTypeStruct) {
            module_constant(m, chain->args[i], &index);
            uint32_t member = (uint32_t)index;
            steps |= module_decoration_value(m, type->id, member, SpvDecorationOffset, 0);
            bool row_major = module_decoration(m, type->id, member, SpvDecorationRowMajor);
            column_stride = row_major ? 0 : module_decoration_value(m, type->id, member, SpvDecorationMatrixStride, 0);
        } else if (type->op == SpvOpTypeArray) {
            steps |= module_decoration_value(m, type->id, NO_MEMBER, SpvDecorationArrayStride, 0);
        } else {
            steps |=
                type->op == SpvOpTypeMatrix && column_stride ? column_stride : scalar_bits(module_scalar(m, type)) / 8;
        }
        type = module_part(m, type, index);
    }
    return (uint32_t)bit(lowest_bit(steps));
}

static uint32_t address_before(const struct record_reader *r, uint32_t address, uint32_t bytes) {
    struct module *m = r->m;
    if (!bytes) return address;
    const uint32_t low = emit_extract(m, address, 0), high = emit_extract(m, address, 1);
    const uint32_t borrows = emit(m, SpvOpULessThan, edit_bool_type(m), WORDS(low, edit_uint(m, bytes)));
    const uint32_t lower = emit_with_literal(m, SpvOpISub, low, bytes);
    const uint32_t higher =
        emit(m, SpvOpSelect, r->word, WORDS(borrows, emit_with_literal(m, SpvOpISub, high, 1), high));
    return emit(m, SpvOpCompositeConstruct, r->address_type, WORDS(lower, higher));
}

/* Returns the address for a chain into a block with a run-time array. An element past the end reads as zeros, as with
 * robust access: it becomes the first of an array that starts at the zeros. */
static uint32_t bound_chain(const struct merger *g, struct inst *chain, const struct pointer *base, uint32_t address) {
    enum { MEMBER = 1, ELEMENT };
    struct module *m = g->r->m;
    const uint32_t last = module_def(m, base->block)->count - 1;
    uint64_t member = last;
    if (chain->count > MEMBER) module_constant(m, chain->args[MEMBER], &member);
    if (member != last) return address;
    if (chain->count <= ELEMENT || scalar_bits(module_type_of(m, chain->args[ELEMENT])) != 32)
        return module_fail(m, SPIRV_UNSUPPORTED, "it reaches into a run-time array by steps, or not with 32 bits");
    const uint32_t index = emit_cast(m, g->r->word, chain->args[ELEMENT]);
    const uint32_t inside = emit(m, SpvOpULessThan, edit_bool_type(m), WORDS(index, emit_load(m, base->length)));
    chain->args[ELEMENT] = emit(m, SpvOpSelect, g->r->word, WORDS(inside, index, edit_uint(m, 0)));
    const uint32_t offset = module_decoration_value(m, base->block, last, SpvDecorationOffset, 0);
    return emit_address_choice(g->r, inside, address, address_before(g->r, emit_zeros_address(g->r), offset));
}

static void redirect(const struct merger *g, struct inst *inst) {
    struct module *m = g->r->m;
    const struct pointer *base = pointer_of(g, inst->args[0]);
    m->cursor = inst;
    if (inst->op == SpvOpArrayLength) {
        edit_result(m, inst, emit_load(m, base->length));
        return;
    }
    if (base->address) {
        uint32_t address = emit_load(m, base->address);
        if (base->length) address = bound_chain(g, inst, base, address);
        inst->args[0] = emit_pointer_at(g->r, address, base->block);
    }
    if (inst->op == SpvOpLoad) {
        edit_replace(m, inst, SpvOpLoad, WORDS(inst->args[0], SpvMemoryAccessAlignedMask, base->alignment));
    } else if (!m->failed) {
        edit_follow_base(m, inst);
        pointer_of(g, inst->id)->alignment = chain_alignment(m, inst, base->alignment);
    }
}

void merge_buffers(struct record_reader *r, const struct entry *entry) {
    struct module *m = r->m;
    const struct merger g = {r, module_alloc(m, m->ids.count, sizeof *g.pointers), m->ids.count};
    if (!g.pointers) return;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        for (size_t i = 0; i < r->how->buffer_count; i++)
            if (is_bound_at(m, variable, r->how->buffers[i].set, r->how->buffers[i].binding))
                keep_address(&g, variable, &r->how->buffers[i]);
    }
    emit_function_end(m, 0);
    EACH_CODE(inst, entry) {
        const struct operands operands = handle_operands(m, inst);
        for (uint32_t i = operands.first; i < operands.end && !m->failed; i++) {
            if (!pointer_of(&g, inst->args[i])->alignment) continue;
            if (inst->op == SpvOpLoad || inst->op == SpvOpArrayLength || derives_pointer(inst->op)) redirect(&g, inst);
            else module_fail(m, SPIRV_UNSUPPORTED, "it gives a merged buffer to an %s", opcode_name(inst->op));
        }
    }
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (pointer_of(&g, variable->id)->address) edit_remove(m, variable);
    }
}
