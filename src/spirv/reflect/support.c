/* What pawl lets a shader do. */
#include "spirv/reflect/steps.h"

#include <string.h>

static const struct {
    SpvCapability capability;
    pawl_features needs;
} capabilities[] = {
    {SpvCapabilityMatrix, 0},
    {SpvCapabilityShader, 0},
    {SpvCapabilityImageQuery, 0},
    {SpvCapabilityDerivativeControl, 0},
    {SpvCapabilityStorageImageExtendedFormats, 0},
    {SpvCapabilityDemoteToHelperInvocation, 0},
    {SpvCapabilityFloat16, PAWL_FEATURE_FLOAT16},
    {SpvCapabilityStorageBuffer16BitAccess, PAWL_FEATURE_FLOAT16},
    {SpvCapabilityUniformAndStorageBuffer16BitAccess, PAWL_FEATURE_FLOAT16},
    {SpvCapabilityStoragePushConstant16, PAWL_FEATURE_FLOAT16},
    {SpvCapabilityFloat64, PAWL_FEATURE_FLOAT64},
    {SpvCapabilityInt16, PAWL_FEATURE_INT16},
    {SpvCapabilityInt64, PAWL_FEATURE_INT64},
    {SpvCapabilityInt64Atomics, PAWL_FEATURE_INT64_ATOMICS},
    {SpvCapabilityVulkanMemoryModel, PAWL_FEATURE_MEMORY_MODEL},
    {SpvCapabilityVulkanMemoryModelDeviceScope, PAWL_FEATURE_MEMORY_MODEL},
    {SpvCapabilityGroupNonUniform, PAWL_FEATURE_SUBGROUPS},
    {SpvCapabilityGroupNonUniformVote, PAWL_FEATURE_SUBGROUPS},
    {SpvCapabilityGroupNonUniformArithmetic, PAWL_FEATURE_SUBGROUPS},
    {SpvCapabilityGroupNonUniformBallot, PAWL_FEATURE_SUBGROUPS},
    {SpvCapabilityGroupNonUniformShuffle, PAWL_FEATURE_SUBGROUPS},
    {SpvCapabilityGroupNonUniformShuffleRelative, PAWL_FEATURE_SUBGROUPS},
    {SpvCapabilityGroupNonUniformQuad, PAWL_FEATURE_SUBGROUPS},
    {SpvCapabilityClipDistance, PAWL_FEATURE_CLIP_DISTANCES},
    {SpvCapabilityCullDistance, PAWL_FEATURE_CLIP_DISTANCES},
    {SpvCapabilitySampledCubeArray, PAWL_FEATURE_CUBE_ARRAYS},
    {SpvCapabilityImageCubeArray, PAWL_FEATURE_CUBE_ARRAYS},
    {SpvCapabilitySampleRateShading, PAWL_FEATURE_SAMPLE_SHADING},
    {SpvCapabilityInterpolationFunction, PAWL_FEATURE_SAMPLE_SHADING},
    {SpvCapabilityDrawParameters, PAWL_FEATURE_DRAW_PARAMETERS},
    {SpvCapabilityUniformBufferArrayDynamicIndexing, PAWL_FEATURE_BINDING_ARRAYS},
    {SpvCapabilitySampledImageArrayDynamicIndexing, PAWL_FEATURE_BINDING_ARRAYS},
    {SpvCapabilityStorageBufferArrayDynamicIndexing, PAWL_FEATURE_BINDING_ARRAYS},
    {SpvCapabilityStorageImageArrayDynamicIndexing, PAWL_FEATURE_BINDING_ARRAYS},
    {SpvCapabilityShaderNonUniform, PAWL_FEATURE_BINDING_ARRAYS},
    {SpvCapabilitySampledImageArrayNonUniformIndexing, PAWL_FEATURE_BINDING_ARRAYS},
    {SpvCapabilityStorageBufferArrayNonUniformIndexing, PAWL_FEATURE_BINDING_ARRAYS},
    {SpvCapabilityStorageImageReadWithoutFormat, PAWL_FEATURE_UNFORMATTED_STORAGE},
    {SpvCapabilityStorageImageWriteWithoutFormat, PAWL_FEATURE_UNFORMATTED_STORAGE},
};

/* Vulkan 1.3 has all of these without being asked. */
static const char *const extensions[] = {
    "SPV_EXT_demote_to_helper_invocation",  "SPV_EXT_descriptor_indexing",  "SPV_KHR_16bit_storage",
    "SPV_KHR_no_integer_wrap_decoration",   "SPV_KHR_non_semantic_info",    "SPV_KHR_shader_draw_parameters",
    "SPV_KHR_storage_buffer_storage_class", "SPV_KHR_terminate_invocation", "SPV_KHR_vulkan_memory_model",
};

static bool is_known_extension(const char *name) {
    for (size_t i = 0; i < COUNT(extensions); i++)
        if (strcmp(name, extensions[i]) == 0) return true;
    return is_tool_extension(name);
}

static void check_capability(struct module *m, SpvCapability capability, pawl_features *needs) {
    for (size_t i = 0; i < COUNT(capabilities); i++) {
        if (capabilities[i].capability != capability) continue;
        *needs |= capabilities[i].needs;
        return;
    }
    module_fail(m, SPIRV_UNSUPPORTED, "it needs the capability %s", capability_name(capability));
}

bool support_check_module(struct module *m, pawl_features *needs) {
    EACH_INST(inst, m, SECTION_CAPABILITIES) check_capability(m, (SpvCapability)inst_arg(inst, 0), needs);
    EACH_INST(inst, m, SECTION_EXTENSIONS) {
        const char *name = inst_string(inst, 0);
        if (!is_known_extension(name)) module_fail(m, SPIRV_UNSUPPORTED, "it needs the extension %s", name);
    }
    EACH_INST(inst, m, SECTION_IMPORTS) {
        if (strcmp(inst_string(inst, 0), "GLSL.std.450") != 0 && !module_is_non_semantic(m, inst))
            module_fail(m, SPIRV_UNSUPPORTED, "it needs the instruction set %s", inst_string(inst, 0));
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
        module_fail(m, SPIRV_UNSUPPORTED, "it keeps a pointer, an image or a sampler in an %s", opcode_name(inst->op));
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
