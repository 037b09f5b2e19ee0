/* What WGSL lacks, or naga cannot read, and no rewrite can give exactly. naga would say so in its own terms, end the
 * process, or read it as something else. */
#include "spirv/webgpu/repairs.h"

#include <spirv/unified1/GLSL.std.450.h>

#define refuse(m, ...) module_fail(m, SPIRV_UNSUPPORTED, __VA_ARGS__)

void check_texture(struct module *m, const struct spirv_binding *is, bool reads_stores) {
    const char *fault = NULL;
    if (is->atomics) fault = "is a texture with atomic operations; use a storage buffer";
    if (is->writes && is->reads && !webgpu_reads_stores(is, reads_stores))
        fault = "is both read and written, as only a format of one 32-bit channel can be; read another texture";
    if (is->resource == SPIRV_STORAGE_TEXTURE && (is->shape == SPIRV_CUBE || is->shape == SPIRV_CUBE_ARRAY))
        fault = "is an imageCube or imageCubeArray; use an image2DArray";
    if (is->multisampled && is->shape == SPIRV_2D_ARRAY)
        fault = "is a sampler2DMSArray; use a sampler2DMS for each layer";
    if (fault) refuse(m, "\"%s\" %s", is->name, fault);
}

static bool is_zero(struct module *m, uint32_t id) {
    const uint64_t *value = module_id(m, id)->value;
    return value && !(value[0] | value[1] | value[2] | value[3]);
}

/* naga passes over the operands that it does not know, and takes any level in a comparison for 0. */
static void check_sampling(struct module *m, const struct inst *inst, bool becomes_wgsl) {
    enum {
        KNOWN = SpvImageOperandsBiasMask | SpvImageOperandsLodMask | SpvImageOperandsGradMask |
                SpvImageOperandsConstOffsetMask
    };
    const uint32_t at = compares_depth(inst->op) || inst->op == SpvOpImageGather ? 3 : 2, mask = inst_arg(inst, at);
    if (mask & (SpvImageOperandsSignExtendMask - 1) & ~(uint32_t)KNOWN)
        refuse(m, "it samples with offsets that are not one constant; add them to the coordinates");
    const uint32_t levels =
        mask & SpvImageOperandsGradMask ? 2 : (mask & (SpvImageOperandsLodMask | SpvImageOperandsBiasMask)) != 0;
    for (uint32_t i = 1; compares_depth(inst->op) && i <= levels; i++)
        if (!is_zero(m, inst_arg(inst, at + i)))
            refuse(m, "it samples a shadow texture at a level, bias or gradient that is not a constant 0; bind a view "
                      "of the level, and use textureLod with 0");
    const bool is_depth = inst_arg(module_part(m, module_type_of(m, inst_arg(inst, 0)), 0), IMAGE_DEPTH);
    if (is_depth && !compares_depth(inst->op) &&
        (mask & SpvImageOperandsBiasMask || (becomes_wgsl && mask & SpvImageOperandsGradMask)))
        refuse(m, "it samples a texture with a bias or gradient, and also as a shadow texture; bind it to two slots");
}

/* naga goes by the integer's type, and not by the operation. */
static void check_extreme(struct module *m, const struct inst *inst, bool is_signed) {
    if ((scalar_kind(module_def(m, inst->type)) == SPIRV_SINT) != is_signed)
        refuse(m,
               "it calls atomicMin or atomicMax with and without a sign on one integer, or on one block whose layout "
               "WGSL lacks; give the int and the uint ones blocks of their own");
}

static void refuse_helper(struct module *m) {
    refuse(m, "it reads gl_HelperInvocation or helperInvocationEXT; a helper's writes have no effect, so leave the "
              "test out");
}

static void check_inst(struct module *m, const struct inst *inst, bool becomes_wgsl) {
    if (samples_image(inst->op)) check_sampling(m, inst, becomes_wgsl);
    /* naga 27 ends the process at this, and WGSL's own may fail where the values are equal. */
    for (uint32_t i = 0; i < inst->count; i++)
        if (repair_is_id(inst, i) && module_def(m, inst->args[i])->op == SpvOpAtomicCompareExchange)
            refuse(m, "it uses what atomicCompSwap returns; read the integer afterwards, or use atomicExchange");
    switch (inst->op) {
    case SpvOpAtomicSMin:
    case SpvOpAtomicSMax: check_extreme(m, inst, true); break;
    case SpvOpAtomicUMin:
    case SpvOpAtomicUMax: check_extreme(m, inst, false); break;
    case SpvOpImageQueryLod: refuse(m, "it calls textureQueryLod; work the level out from dFdx and dFdy"); break;
    case SpvOpIsHelperInvocationEXT: refuse_helper(m); break;
    case SpvOpExtInst:
        if (inst_arg(inst, 1) >= GLSLstd450InterpolateAtCentroid && inst_arg(inst, 1) <= GLSLstd450InterpolateAtOffset)
            refuse(m,
                   "it calls interpolateAtCentroid, interpolateAtSample or interpolateAtOffset; declare the input as "
                   "centroid or sample");
        break;
    default: break;
    }
}

void check_repaired(struct module *m, const struct entry *entry, const struct spirv_lowering *how) {
    EACH_CODE(inst, entry) check_inst(m, inst, how->becomes_wgsl);
    uint32_t member;
    if (builtin_variable(m, SpvStorageClassInput, SpvBuiltInHelperInvocation, &member)) refuse_helper(m);
    if (builtin_variable(m, SpvStorageClassInput, SpvBuiltInSamplePosition, &member))
        refuse(m, "it reads gl_SamplePosition; look the position up by gl_SampleID");
}
