/* Each image, sampler and pair of them is traced to the variables that it comes from, and loaded anew
 * where it is used. */
#include "spirv/webgpu/repairs.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { IMAGE, SAMPLER, SIDES };

/* Variables, or 0. */
struct source {
    uint32_t sides[SIDES];
    uint32_t layer_count; /* a uniform block */
};

struct imaging {
    struct module *m;
    struct source *sources;
    size_t count; /* of the ids that were there before */
};

static struct source source_of(const struct imaging *g, uint32_t id) { return g->sources[id < g->count ? id : 0]; }

/* ---- Variables ---- */

static struct source split_variable(struct module *m, struct inst *variable, const struct spirv_lowering *how) {
    const struct spirv_binding *is = repair_binding(m, variable, how);
    const uint32_t own = module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationBinding, 0), next = own + 1;
    const struct inst *type = module_element(m, module_pointee(m, variable->id));
    if (type->op == SpvOpTypeSampler) {
        if (is->resource == SPIRV_TEXTURE_SAMPLER) edit_bind(m, variable->id, WEBGPU_TEXTURES, next);
        variable->type = edit_pointer_type(m, SpvStorageClassUniformConstant, type->id);
        return (struct source){.sides[SAMPLER] = variable->id};
    }
    check_texture(m, is, how->reads_stores);
    uint32_t sampler = 0;
    if (type->op == SpvOpTypeSampledImage) {
        type = module_part(m, type, 0);
        sampler = edit_variable(m, SpvStorageClassUniformConstant, edit_shared(m, SpvOpTypeSampler, 0, NO_WORDS));
        edit_bind(m, sampler, WEBGPU_TEXTURES, next);
    }
    const uint32_t image = edit_shared(m, SpvOpTypeImage, 0,
                                       WORDS(inst_arg(type, IMAGE_SCALAR), inst_arg(type, IMAGE_DIM), is->compares,
                                             inst_arg(type, IMAGE_ARRAYED), inst_arg(type, IMAGE_MULTISAMPLED),
                                             is->writes ? USED_AS_STORAGE : USED_WITH_SAMPLER,
                                             is->writes ? is->format : SpvImageFormatUnknown));
    variable->type = edit_pointer_type(m, SpvStorageClassUniformConstant, image);
    edit_undecorate(m, variable->id, SpvDecorationNonWritable);
    edit_undecorate(m, variable->id, SpvDecorationNonReadable);
    if (is->writes && !webgpu_reads_stores(is, how->reads_stores))
        edit_decorate(m, variable->id, SpvDecorationNonReadable);
    const uint32_t layer_count =
        is->counts_layers ? edit_uniform_block(m, edit_uint_type(m), WEBGPU_TEXTURES, WEBGPU_LAYER_COUNTS + own) : 0;
    return (struct source){{variable->id, sampler}, layer_count};
}

/* ---- Uses ---- */

static uint32_t with_component(struct module *m, uint32_t vector, uint32_t index, uint32_t value) {
    return emit(m, SpvOpCompositeInsert, module_def(m, vector)->type, WORDS(value, vector, index));
}

/* naga would truncate the layer of an array texture, which Vulkan rounds. */
static void round_layer(struct module *m, struct inst *inst, const struct inst *image) {
    const uint32_t index = inst_arg(image, IMAGE_DIM) == SpvDimCube ? 3 : 2;
    const uint32_t layer =
        emit_glsl(m, GLSLstd450RoundEven, edit_float_type(m), WORDS(emit_extract(m, inst->args[1], index)));
    inst->args[1] = with_component(m, inst->args[1], index, layer);
}

/* naga would truncate a depth texture's level. Vulkan takes the nearest, and rounds a half down. */
static void round_level(struct module *m, struct inst *inst) {
    enum { MASK = 2, LEVEL, FLOAT_HALF = 0x3f000000 };
    if (!(inst_arg(inst, MASK) & SpvImageOperandsLodMask)) return;
    const uint32_t type = edit_float_type(m);
    const uint32_t lowered = emit(m, SpvOpFSub, type, WORDS(inst->args[LEVEL], edit_constant(m, type, FLOAT_HALF)));
    inst->args[LEVEL] = emit_glsl(m, GLSLstd450Ceil, type, WORDS(lowered));
}

/* naga would pass over a fetch's offset. */
static void repair_fetch(struct module *m, struct inst *inst) {
    enum { OFFSETS = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask };
    const uint32_t mask = inst_arg(inst, 2), at = mask & SpvImageOperandsLodMask ? 4 : 3;
    if (!(mask & OFFSETS)) return;
    const uint32_t offset = inst_arg(inst, at), scalar = module_scalar(m, module_type_of(m, inst->args[1]))->id;
    for (uint32_t i = 0; i < module_length(m, module_type_of(m, offset)); i++) {
        const uint32_t step = emit_cast(m, scalar, emit_extract(m, offset, i));
        const uint32_t sum = emit(m, SpvOpIAdd, scalar, WORDS(emit_extract(m, inst->args[1], i), step));
        inst->args[1] = with_component(m, inst->args[1], i, sum);
    }
    inst->args[2] &= ~(uint32_t)OFFSETS;
    for (uint32_t i = at; i + 1 < inst->count; i++) inst->args[i] = inst->args[i + 1];
    inst->count--;
}

/* naga would repeat a depth value in all four channels. */
static void spread_depth(struct module *m, struct inst *inst) {
    const uint32_t type = edit_float_type(m), zero = edit_constant(m, type, 0), one = edit_constant(m, type, FLOAT_ONE);
    const uint32_t depth = emit_extract(m, emit(m, inst->op, inst->type, (struct words){inst->args, inst->count}), 0);
    edit_replace(m, inst, SpvOpCompositeConstruct, WORDS(depth, zero, zero, one));
}

/* naga gives only the width and the height. With no `layer_count`, the code reads no more than those. */
static void append_layers(struct module *m, struct inst *inst, uint32_t layer_count) {
    const uint32_t scalar = module_scalar(m, module_def(m, inst->type))->id;
    const uint32_t size = emit(m, inst->op, edit_vector_type(m, scalar, 2), (struct words){inst->args, inst->count});
    const uint32_t layers = layer_count ? emit_load(m, emit_part_pointer(m, layer_count, 0)) : edit_uint(m, 0);
    edit_replace(m, inst, SpvOpCompositeConstruct, WORDS(size, emit_cast(m, scalar, layers)));
}

static void repair_use(struct module *m, struct inst *inst, struct source source) {
    const struct inst *image = module_pointee(m, source.sides[IMAGE]);
    const bool gathers = inst->op == SpvOpImageGather || inst->op == SpvOpImageDrefGather;
    const bool samples = samples_image(inst->op);
    m->cursor = inst;
    inst->args[0] = emit_load(m, source.sides[IMAGE]);
    if (samples) {
        const uint32_t sampler = emit_load(m, source.sides[SAMPLER]);
        inst->args[0] = emit(m, SpvOpSampledImage, edit_shared(m, SpvOpTypeSampledImage, 0, WORDS(image->id)),
                             WORDS(inst->args[0], sampler));
        if (inst_arg(image, IMAGE_ARRAYED)) round_layer(m, inst, image);
        if (inst_arg(image, IMAGE_DEPTH) && !gathers && !compares_depth(inst->op)) round_level(m, inst);
    }
    if (inst->op == SpvOpImageFetch) repair_fetch(m, inst);
    if (inst_arg(image, IMAGE_USE) == USED_WITH_SAMPLER && !inst_arg(image, IMAGE_MULTISAMPLED)) {
        if (inst->op == SpvOpImageRead)
            edit_replace(m, inst, SpvOpImageFetch,
                         WORDS(inst->args[0], inst_arg(inst, 1), SpvImageOperandsLodMask, edit_uint(m, 0)));
        if (inst->op == SpvOpImageQuerySize)
            edit_replace(m, inst, SpvOpImageQuerySizeLod, WORDS(inst->args[0], edit_uint(m, 0)));
    }
    if (inst_arg(image, IMAGE_ARRAYED) && (inst->op == SpvOpImageQuerySize || inst->op == SpvOpImageQuerySizeLod))
        append_layers(m, inst, source.layer_count);
    if (inst_arg(image, IMAGE_DEPTH) && !gathers && !compares_depth(inst->op) &&
        (samples || inst->op == SpvOpImageFetch))
        spread_depth(m, inst);
}

static void follow(const struct imaging *g, struct inst *inst) {
    const bool passes_on = inst->op == SpvOpLoad || derives_pointer(inst->op) || inst->op == SpvOpCompositeExtract ||
                           inst->op == SpvOpSampledImage || inst->op == SpvOpImage;
    const bool uses = inst->op >= SpvOpImageSampleImplicitLod && inst->op <= SpvOpImageQuerySamples;
    struct source source = source_of(g, passes_on || uses ? inst_arg(inst, 0) : 0);
    if (!source.sides[IMAGE] && !source.sides[SAMPLER]) return;
    if (!passes_on) {
        repair_use(g->m, inst, source);
        return;
    }
    if (inst->op == SpvOpSampledImage) source.sides[SAMPLER] = source_of(g, inst_arg(inst, 1)).sides[SAMPLER];
    if (inst->op == SpvOpImage) source.sides[SAMPLER] = 0;
    g->sources[inst->id] = source;
    edit_remove(g->m, inst);
}

void repair_images(struct module *m, const struct entry *entry, const struct spirv_lowering *how) {
    const struct imaging g = {m, module_alloc(m, m->ids.count, sizeof *g.sources), m->ids.count};
    if (m->failed) return;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (variable->id < g.count && storage_of(variable) == SpvStorageClassUniformConstant)
            g.sources[variable->id] = split_variable(m, variable, how);
    }
    EACH_CODE(inst, entry) {
        if (!m->failed) follow(&g, inst);
    }
    /* naga ends the process if these are missing when it takes the layer off a coordinate. */
    for (uint32_t is_signed = 0; is_signed < 2; is_signed++)
        for (uint32_t length = 2; length <= 3; length++)
            edit_vector_type(m, edit_shared(m, SpvOpTypeInt, 0, WORDS(32, is_signed)), length);
}
