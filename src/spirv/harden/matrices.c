/* A cooperative matrix is loaded or stored from one element of an array onwards, and few drivers keep that in bounds.
 * So each such access moves into a function that first checks all of it, and the alignment that Vulkan asks for. A new
 * block in the caller would change what its OpPhis refer to. */
#include "spirv/harden/passes.h"
#include "spirv/ir/sizes.h"

#include <string.h>

enum { MAX_PATH = SPIRV_MAX_NESTING + 2, MAX_MEMORY_OPERANDS = 4, MAX_ALIGNMENT = 16 };

struct access {
    uint32_t path[MAX_PATH], depth; /* a variable or parameter, and the indices from there */
    uint32_t stride, value;         /* ids. A load has no value */
    uint32_t lines, line_bytes;     /* the rows or columns, as they lie in memory */
};

static void find_path(struct module *m, uint32_t pointer, struct access *a) {
    uint32_t *first = a->path + MAX_PATH;
    for (const struct inst *at; at = module_def(m, pointer), derives_pointer(at->op); pointer = at->args[0])
        for (uint32_t i = at->count - 1; i > 0; i--) *--first = emit_uint(m, at->args[i]);
    *--first = pointer;
    a->depth = (uint32_t)(a->path + MAX_PATH - first);
    memmove(a->path, first, a->depth * sizeof *first);
}

static bool find_lines(struct module *m, const struct inst *matrix, uint32_t layout_id, struct access *a) {
    uint64_t layout, rows, columns;
    if (!module_constant(m, layout_id, &layout) || layout > SpvCooperativeMatrixLayoutColumnMajorKHR) return false;
    module_constant(m, inst_arg(matrix, MATRIX_ROWS), &rows);
    module_constant(m, inst_arg(matrix, MATRIX_COLUMNS), &columns);
    const bool row_major = layout == SpvCooperativeMatrixLayoutRowMajorKHR;
    a->lines = (uint32_t)(row_major ? rows : columns);
    a->line_bytes = (uint32_t)(row_major ? columns : rows) * scalar_bits(module_part(m, matrix, 0)) / 8;
    return true;
}

/* Starts the function, and makes parameters of what it cannot name in `a`. `call` gets it and its arguments. */
static uint32_t begin_guard(struct module *m, uint32_t result_type, struct access *a, uint32_t *call) {
    uint32_t signature[MAX_PATH + 3] = {result_type}, *passed[MAX_PATH + 3], count = 1;
    for (uint32_t i = 0; i < a->depth + 2; i++) {
        uint32_t *id = i < a->depth ? &a->path[i] : i == a->depth ? &a->stride : &a->value;
        if (!*id || module_id(m, *id)->value || module_def(m, *id)->op == SpvOpVariable) continue;
        signature[count] = module_def(m, *id)->type;
        call[count] = *id;
        passed[count++] = id;
    }
    call[0] = emit_function(m, SpvFunctionControlInlineMask, (struct words){signature, count});
    for (uint32_t i = 1; i < count; i++) *passed[i] = call[0] + i;
    return count;
}

static uint32_t compare(struct module *m, uint32_t so_far, SpvOp op, uint32_t a, uint32_t b) {
    const uint32_t holds = emit(m, op, edit_bool_type(m), WORDS(a, b));
    return emit_binary(m, SpvOpLogicalAnd, so_far, holds);
}

/* The length of `array`, which is what index `step` of the path selects from. */
static uint32_t emit_length(struct module *m, struct access *a, uint32_t step, const struct inst *holder,
                            const struct inst *array) {
    if (array->op == SpvOpTypeArray) return edit_uint(m, (uint32_t)MIN(module_length(m, array), UINT32_MAX));
    const uint32_t block = step > 2 ? emit_access(m, holder->id, (struct words){a->path, step - 1}) : a->path[0];
    return emit(m, SpvOpArrayLength, edit_uint_type(m), WORDS(block, holder->count - 1));
}

/* Indices into arrays of fixed length have been clamped. No sum or product here can wrap unnoticed. */
static uint32_t emit_fits(struct module *m, struct access *a) {
    uint32_t fits = edit_constant(m, edit_bool_type(m), true), length = 0;
    struct inst *holder = &m->none, *type = module_pointee(m, a->path[0]);
    for (uint32_t i = 1; i < a->depth; holder = type, type = module_step(m, type, a->path[i++])) {
        const bool is_open = type->op == SpvOpTypeRuntimeArray && holder->op == SpvOpTypeStruct;
        length = is_open || type->op == SpvOpTypeArray ? emit_length(m, a, i, holder, type) : 0;
        if (is_open) fits = compare(m, fits, SpvOpULessThan, a->path[i], length);
    }
    if (!length) return module_fail(m, SPIRV_INVALID, "it moves a cooperative matrix to or from what is no array");
    const uint32_t element_bytes = (uint32_t)MAX(module_length(m, type), 1) * scalar_bits(module_scalar(m, type)) / 8;
    const uint32_t line = edit_uint(m, divide_up(a->line_bytes, element_bytes));
    const uint32_t rest = emit_binary(m, SpvOpISub, length, a->path[a->depth - 1]);
    fits = compare(m, fits, SpvOpULessThanEqual, line, rest);
    if (a->lines == 1) return fits;
    const uint32_t room = emit_binary(m, SpvOpISub, rest, line);
    return compare(m, fits, SpvOpULessThanEqual, a->stride,
                   emit_binary(m, SpvOpUDiv, room, edit_uint(m, a->lines - 1)));
}

/* Counted from the start of the block or shared variable. A sum that wraps keeps its low bits. */
static uint32_t emit_is_aligned(struct module *m, const struct type_size *sizes, const struct access *a) {
    uint32_t offset = edit_uint(m, 0);
    struct inst *type = module_pointee(m, a->path[0]);
    for (uint32_t i = 1; i < a->depth; type = module_step(m, type, a->path[i++])) {
        const uint32_t part = module_step(m, type, a->path[i])->id;
        uint64_t member = 0;
        if (type->op == SpvOpTypeStruct) {
            module_constant(m, a->path[i], &member);
            offset = emit_binary(m, SpvOpIAdd, offset,
                                 edit_uint(m, (uint32_t)sizes_member_offset(m, sizes, type, (uint32_t)member)));
        } else if (!module_decoration(m, part, NO_MEMBER, SpvDecorationBlock) &&
                   !module_decoration(m, part, NO_MEMBER, SpvDecorationBufferBlock)) {
            const uint32_t step = edit_uint(m, (uint32_t)sizes_stride(m, sizes, type));
            offset = emit_binary(m, SpvOpIAdd, offset, emit_binary(m, SpvOpIMul, a->path[i], step));
        }
    }
    const uint32_t stride = emit_binary(m, SpvOpIMul, a->stride, edit_uint(m, (uint32_t)sizes[type->id].bytes));
    const uint32_t low_bits = edit_uint(m, (uint32_t)bit(lowest_bit(a->line_bytes | MAX_ALIGNMENT)) - 1);
    const uint32_t excess = emit_binary(m, SpvOpBitwiseAnd, emit_binary(m, SpvOpBitwiseOr, offset, stride), low_bits);
    return emit(m, SpvOpIEqual, edit_bool_type(m), WORDS(excess, edit_uint(m, 0)));
}

static void guard_access(struct module *m, const struct type_size *sizes, uint32_t void_type, struct inst *inst) {
    const bool stores = inst->op == SpvOpCooperativeMatrixStoreKHR;
    const uint32_t layout = stores ? 2 : 1, stride = layout + 1, result_type = stores ? void_type : inst->type;
    struct access a = {.value = stores ? inst_arg(inst, 1) : 0};
    uint32_t operands[4 + MAX_MEMORY_OPERANDS], call[MAX_PATH + 3];
    if (inst->count <= stride || inst->count > COUNT(operands) ||
        !find_lines(m, module_type_of(m, stores ? a.value : inst->id), inst->args[layout], &a)) {
        module_fail(m, SPIRV_INVALID, "it moves a cooperative matrix with no stride, or not by rows or columns");
        return;
    }
    m->cursor = inst;
    a.stride = emit_uint(m, inst->args[stride]);
    find_path(m, inst->args[0], &a);

    const uint32_t count = begin_guard(m, result_type, &a, call), start = m->cursor->previous->id;
    const uint32_t fits = emit_fits(m, &a);
    const uint32_t is_safe = emit_binary(m, SpvOpLogicalAnd, fits, emit_is_aligned(m, sizes, &a));
    const uint32_t then = edit_new_id(m), after = edit_new_id(m);
    emit(m, SpvOpSelectionMerge, 0, WORDS(after, SpvSelectionControlMaskNone));
    emit(m, SpvOpBranchConditional, 0, WORDS(is_safe, then, after));
    emit_as(m, then, SpvOpLabel, 0, NO_WORDS);
    memcpy(operands, inst->args, inst->count * sizeof *operands);
    operands[0] = emit_access(m, module_pointee(m, inst->args[0])->id, (struct words){a.path, a.depth});
    if (module_decoration(m, inst->args[0], NO_MEMBER, SpvDecorationNonUniform)) edit_non_uniform(m, operands[0]);
    /* The validation layer overlooks these accesses, and reports hazards on a buffer that it sees no access to. */
    emit_load(m, operands[0]);
    if (stores) operands[1] = a.value;
    operands[stride] = a.stride;
    const uint32_t loaded = emit(m, inst->op, inst->type, (struct words){operands, inst->count});
    emit(m, SpvOpBranch, 0, WORDS(after));
    emit_as(m, after, SpvOpLabel, 0, NO_WORDS);
    emit_function_end(m,
                      stores ? 0 : emit(m, SpvOpPhi, inst->type, WORDS(loaded, then, edit_null(m, inst->type), start)));

    m->cursor = inst;
    const uint32_t result = emit(m, SpvOpFunctionCall, result_type, (struct words){call, count});
    if (stores) edit_remove(m, inst);
    else edit_result(m, inst, result);
}

void guard_matrices(struct module *m, const struct entry *entry) {
    if (!module_has_capability(m, SpvCapabilityCooperativeMatrixKHR)) return;
    const struct type_size *sizes = sizes_measure(m);
    EACH_CODE(inst, entry) {
        if (!m->failed && moves_matrix(inst->op)) guard_access(m, sizes, entry->functions[0]->type, inst);
    }
}
