#include "spirv/load/heaps.h"

#include "spirv/ir/edit.h"

enum { HEAP_TEXTURES, HEAP_SAMPLERS, HEAP_BUFFERS };

/* One variable for each type of entry, which `tables` lists by that type's id. */
static uint32_t table_of(struct module *m, uint32_t *tables, const struct inst *entry_type) {
    static const char *const names[] = {"heap_textures", "heap_samplers", "heap_buffers"};
    if (tables[entry_type->id]) return tables[entry_type->id];
    const uint32_t binding = entry_type->op == SpvOpTypeImage     ? HEAP_TEXTURES
                             : entry_type->op == SpvOpTypeSampler ? HEAP_SAMPLERS
                                                                  : HEAP_BUFFERS;
    const uint32_t table =
        edit_variable(m, binding == HEAP_BUFFERS ? SpvStorageClassStorageBuffer : SpvStorageClassUniformConstant,
                      edit_append(m, SECTION_TYPES, SpvOpTypeRuntimeArray, 0, WORDS(entry_type->id)));
    edit_bind(m, table, SPIRV_HEAP_SET, binding);
    const struct words name = edit_string(m, 1, names[binding]);
    if (name.count) name.items[0] = table;
    edit_append(m, SECTION_NAMES, SpvOpName, 0, name);
    return tables[entry_type->id] = table;
}

/* `pointer` comes to point to the entry that `chain` selects. An index into a heap may always differ by invocation. */
static void point_into_table(struct module *m, uint32_t *tables, struct inst *pointer, const struct inst *chain,
                             const struct inst *entry_type) {
    m->cursor = pointer;
    const uint32_t index = chain->args[2], table = table_of(m, tables, entry_type);
    const uint32_t copy = edit_non_uniform(m, emit(m, SpvOpCopyObject, module_def(m, index)->type, WORDS(index)));
    edit_replace(m, pointer, SpvOpAccessChain, WORDS(table, copy));
    pointer->type = edit_pointer_type(m, storage_of(module_type_of(m, table)), entry_type->id);
    edit_remove_notes(m, pointer->id); /* such as NonWritable, which an access chain cannot have */
    edit_non_uniform(m, pointer->id);
}

/* The type of the entry that it selects, or none unless it takes one element of a whole heap. */
static const struct inst *heap_entry(struct module *m, const struct inst *chain) {
    const struct inst *array = module_def(m, inst_arg(chain, 0));
    const bool is_plain = chain->op == SpvOpUntypedAccessChainKHR && chain->count == 3 &&
                          array->op == SpvOpTypeRuntimeArray &&
                          module_def(m, chain->args[1])->op == SpvOpUntypedVariableKHR;
    return is_plain ? module_def(m, inst_arg(array, 0)) : &m->none;
}

static bool is_non_uniform(const struct module *m, uint32_t id) {
    return module_decoration(m, id, NO_MEMBER, SpvDecorationNonUniform);
}

static void lower_code(struct module *m, uint32_t *tables, struct inst *inst) {
    const struct inst *chain = inst->op == SpvOpBufferPointerEXT ? module_def(m, inst_arg(inst, 0)) : inst;
    const struct inst *entry_type = heap_entry(m, chain), *block = module_pointee(m, inst->id);
    if (entry_type->op == SpvOpTypeImage || entry_type->op == SpvOpTypeSampler) {
        point_into_table(m, tables, inst, chain, entry_type);
    } else if (inst->op == SpvOpBufferPointerEXT && block->op == SpvOpTypeStruct &&
               inst_arg(entry_type, 0) == SpvStorageClassStorageBuffer) {
        point_into_table(m, tables, inst, chain, block);
    } else if (inst->op == SpvOpBufferPointerEXT ||
               (inst->op == SpvOpUntypedAccessChainKHR && entry_type->op != SpvOpTypeBufferEXT)) {
        module_fail(m, SPIRV_UNSUPPORTED,
                    "it uses a heap as other than an array of textures, samplers or storage blocks");
    } else if (inst->op == SpvOpLoad || inst->op == SpvOpImage || is_access_chain(inst->op)) {
        if (is_non_uniform(m, inst_arg(inst, 0))) edit_non_uniform(m, inst->id);
    } else if (inst->op == SpvOpSampledImage) {
        edit_non_uniform(m, inst->id);
    }
}

/* Such as a stride that is the larger of two descriptors' sizes, which have been removed by now. */
static bool follows_from_sizes(struct module *m, const struct inst *inst) {
    const SpvOp op = (SpvOp)inst_arg(inst, 0);
    const bool has_literals = op == SpvOpCompositeExtract || op == SpvOpCompositeInsert || op == SpvOpVectorShuffle;
    for (uint32_t i = 1; inst->op == SpvOpSpecConstantOp && !has_literals && i < inst->count; i++)
        if (module_def(m, inst->args[i])->op == SpvOpNop) return true;
    return false;
}

static bool is_of_heaps(struct module *m, const struct inst *inst) {
    return inst->op == SpvOpUntypedVariableKHR || inst->op == SpvOpTypeUntypedPointerKHR ||
           inst->op == SpvOpTypeBufferEXT || inst->op == SpvOpConstantSizeOfEXT || follows_from_sizes(m, inst) ||
           module_decoration(m, inst->id, NO_MEMBER, SpvDecorationArrayStrideIdEXT);
}

static void lower_heaps(struct module *m, struct entry *entry, const void *how) {
    (void)entry, (void)how;
    uint32_t *tables = module_alloc(m, m->ids.count, sizeof *tables);
    if (!tables) return;
    EACH_INST(inst, m, SECTION_FUNCTIONS) lower_code(m, tables, inst);
    EACH_INST(inst, m, SECTION_FUNCTIONS) {
        if (inst->op == SpvOpUntypedAccessChainKHR) edit_remove(m, inst);
    }
    EACH_INST(inst, m, SECTION_TYPES) {
        if (is_of_heaps(m, inst)) edit_remove(m, inst);
    }
    edit_replace_capability(m, SpvCapabilityDescriptorHeapEXT, SpvCapabilityRuntimeDescriptorArray);
    edit_replace_capability(m, SpvCapabilityUntypedPointersKHR, SpvCapabilityShaderNonUniform);
    edit_capability(m, SpvCapabilitySampledImageArrayNonUniformIndexing);
    edit_capability(m, SpvCapabilityStorageBufferArrayNonUniformIndexing);
    edit_remove_extension(m, "SPV_EXT_descriptor_heap");
    edit_remove_extension(m, "SPV_KHR_untyped_pointers");
    edit_extension(m, "SPV_EXT_descriptor_indexing", SPIRV_1_5);
}

bool spirv_lower_heaps(const pawl_allocator *heap, struct spirv_code code, struct spirv_code *out,
                       struct spirv_error *error) {
    return edit_module(heap, code, NULL, lower_heaps, NULL, out, error);
}
