/* What pawl lets a shader do. */
#include "spirv/ir/texels.h"
#include "spirv/reflect/steps.h"

#include <string.h>

static const struct {
    SpvCapability capability;
    pawl_features needs;
} capabilities[] = {
#define TAKEN(name) {SpvCapability##name, 0},
#define NEEDS(feature, name) {SpvCapability##name, PAWL_FEATURE_##feature},
#include "spirv/reflect/capabilities.def"
#undef TAKEN
#undef NEEDS
};

/* Vulkan 1.3 has those that need no feature without being asked. */
static const struct {
    const char *name;
    pawl_features needs;
} extensions[] = {
    {"SPV_EXT_demote_to_helper_invocation", 0},
    {"SPV_EXT_descriptor_indexing", 0},
    {"SPV_EXT_physical_storage_buffer", PAWL_FEATURE_BUFFER_ADDRESSES},
    {"SPV_EXT_shader_atomic_float_add", PAWL_FEATURE_FLOAT_ATOMICS},
    {"SPV_EXT_shader_viewport_index_layer", PAWL_FEATURE_LAYERED_TARGETS},
    {"SPV_KHR_16bit_storage", 0},
    {"SPV_KHR_8bit_storage", 0},
    {"SPV_KHR_cooperative_matrix", PAWL_FEATURE_COOPERATIVE_MATRIX},
    {"SPV_KHR_fragment_shader_barycentric", PAWL_FEATURE_BARYCENTRICS},
    {"SPV_KHR_integer_dot_product", 0},
    {"SPV_KHR_multiview", PAWL_FEATURE_MULTIVIEW},
    {"SPV_KHR_no_integer_wrap_decoration", 0},
    {"SPV_KHR_non_semantic_info", 0},
    {"SPV_KHR_physical_storage_buffer", PAWL_FEATURE_BUFFER_ADDRESSES},
    {"SPV_KHR_shader_draw_parameters", 0},
    {"SPV_KHR_storage_buffer_storage_class", 0},
    {"SPV_KHR_subgroup_rotate", PAWL_FEATURE_SUBGROUP_CLUSTERS},
    {"SPV_KHR_terminate_invocation", 0},
    {"SPV_KHR_vulkan_memory_model", 0},
};

static void check_extension(struct module *m, const char *name, pawl_features *needs) {
    for (size_t i = 0; i < COUNT(extensions); i++) {
        if (strcmp(name, extensions[i].name) != 0) continue;
        *needs |= extensions[i].needs;
        return;
    }
    if (!is_tool_extension(name)) module_refuse(m, REFUSED_CAPABILITY, "it needs the extension %s", name);
}

static void check_capability(struct module *m, SpvCapability capability, pawl_features *needs) {
    bool is_taken = false;
    for (size_t i = 0; i < COUNT(capabilities); i++) {
        if (capabilities[i].capability != capability) continue;
        *needs |= capabilities[i].needs;
        is_taken = true;
    }
    if (!is_taken) module_refuse(m, REFUSED_CAPABILITY, "it needs the capability %s", capability_name(capability));
}

/* Compilers declare these two capabilities for plain loads from a multisampled texture. Only that use is taken. */
static void check_image_type(struct module *m, const struct inst *type) {
    if (type->op == SpvOpTypeImage && inst_arg(type, IMAGE_MULTISAMPLED) &&
        inst_arg(type, IMAGE_USE) == USED_AS_STORAGE)
        module_refuse(m, REFUSED_TEXELS, "it has a multisampled storage image");
}

static void check_sparse(struct module *m, const struct inst *inst) {
    const bool samples = inst->op >= SpvOpImageSparseSampleImplicitLod && inst->op <= SpvOpImageSparseDrefGather;
    if ((samples && inst->op != SpvOpImageSparseFetch) || inst->op == SpvOpImageSparseRead)
        module_refuse(m, REFUSED_SPARSE, "it has an %s", opcode_name(inst->op));
}

bool support_check_module(struct module *m, pawl_features *needs) {
    EACH_INST(inst, m, SECTION_CAPABILITIES) check_capability(m, (SpvCapability)inst_arg(inst, 0), needs);
    EACH_INST(inst, m, SECTION_EXTENSIONS) check_extension(m, inst_string(inst, 0), needs);
    EACH_INST(inst, m, SECTION_TYPES) check_image_type(m, inst);
    EACH_INST(inst, m, SECTION_FUNCTIONS) check_sparse(m, inst);
    EACH_INST(inst, m, SECTION_IMPORTS) {
        if (strcmp(inst_string(inst, 0), "GLSL.std.450") != 0 && !module_is_non_semantic(m, inst))
            module_refuse(m, REFUSED_CAPABILITY, "it needs the instruction set %s", inst_string(inst, 0));
    }
    return !m->failed;
}

static bool is_handle(struct module *m, uint32_t value) { return module_id(m, module_def(m, value)->type)->handle; }

static bool is_followed(struct module *m, const struct inst *inst) {
    switch (inst->op) {
    case SpvOpVariable:
        return storage_of(inst) == SpvStorageClassUniformConstant ||
               !module_id(m, module_pointee(m, inst->id)->id)->handle;
    case SpvOpBitcast: return !is_handle(m, inst->id) && !is_handle(m, inst_arg(inst, 0));
    case SpvOpFunctionParameter:
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpImageTexelPointer:
    case SpvOpCopyObject:
    case SpvOpCompositeExtract:
    case SpvOpSampledImage:
    case SpvOpImage: return true;
    default: return !is_handle(m, inst->id);
    }
}

static void check_followed(struct module *m, const struct inst *inst) {
    if (!is_followed(m, inst))
        module_refuse(m, REFUSED_STORED_HANDLE, "it keeps a pointer, an image or a sampler in an %s",
                      opcode_name(inst->op));
    if (inst->op == SpvOpFunctionParameter && is_handle(m, inst->id) &&
        module_pointee(m, inst->id)->op == SpvOpTypeRuntimeArray)
        module_refuse(m, REFUSED_UNSIZED_BINDINGS, "it passes an array without a size to a function");
    if (moves_matrix(inst->op) && is_address_type(module_type_of(m, inst_arg(inst, 0))))
        module_refuse(m, REFUSED_PHYSICAL_POINTER, "it has an %s through an address", opcode_name(inst->op));
    if (inst->op == SpvOpFunctionParameter && texel_buffer_in(m, module_def(m, inst->type)))
        module_refuse(m, REFUSED_TEXEL_BUFFER, "it passes a texel buffer to a function, which optimising would inline");
}

bool support_check_handles(struct module *m, const struct entry *entry) {
    EACH_INST(inst, m, SECTION_VARIABLES) check_followed(m, inst);
    EACH_CODE(inst, entry) {
        check_followed(m, inst);
        struct operands operands = handle_operands(m, inst);
        for (uint32_t i = operands.first; i < operands.end; i++)
            if (is_handle(m, inst->args[i])) check_followed(m, module_def(m, inst->args[i]));
    }
    return !m->failed;
}
