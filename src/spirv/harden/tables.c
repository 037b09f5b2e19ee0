#include "spirv/harden/tables.h"

#include <spirv/unified1/GLSL.std.450.h>

/* The uniform block with the table's length. Blocks that share a slot share it too. */
static uint32_t length_block(struct module *m, uint32_t table, uint32_t blocks[SPIRV_MAX_SETS]) {
    const uint32_t set = module_decoration_value(m, table, NO_MEMBER, SpvDecorationDescriptorSet, 0) % SPIRV_MAX_SETS;
    if (!blocks[set]) blocks[set] = edit_uniform_block(m, edit_uint_type(m), set, SPIRV_TABLE_LENGTH);
    return blocks[set];
}

static void clamp_entry(struct module *m, struct inst *chain, uint32_t block) {
    const uint32_t word = edit_uint_type(m), index = chain->args[1];
    m->cursor = chain;
    const uint32_t length = emit_load(m, emit_part_pointer(m, block, 0));
    const uint32_t clamped = emit_glsl(m, GLSLstd450UMin, word, WORDS(emit_uint(m, index), length));
    if (module_decoration(m, index, NO_MEMBER, SpvDecorationNonUniform)) edit_non_uniform(m, clamped);
    chain->args[1] = clamped;
}

void clamp_tables(struct module *m, const struct entry *entry) {
    uint32_t blocks[SPIRV_MAX_SETS] = {0};
    EACH_CODE(inst, entry) {
        if (!is_access_chain(inst->op) || inst->count < 2) continue;
        const struct inst *pointer = module_type_of(m, inst->args[0]), *array = module_pointee(m, inst->args[0]);
        if (array->op != SpvOpTypeRuntimeArray || !is_resource(storage_of(pointer))) continue;
        const uint32_t variable = variable_of(m, inst->args[0]);
        if (module_pointee(m, variable) == array) clamp_entry(m, inst, length_block(m, variable, blocks));
    }
}
