#include "spirv/ir/sizes.h"
#include "spirv/ir/words.h"
#include "spirv/webgpu/repairs.h"

enum { MAX_TYPE_SIZE = 1 << 30 }; /* past which naga ends the process */

/* ---- Which blocks have WGSL's layout ---- */

/* Whether a type is laid out as WGSL would lay it out in each kind of buffer. In storage, that is as std430 does. */
struct natural {
    bool in_storage, in_uniforms;
};

static uint32_t member_value(const struct module *m, const struct inst *type, uint32_t member, SpvDecoration kind) {
    return module_decoration_value(m, type->id, member, kind, UINT32_MAX);
}

static struct natural natural_struct(struct module *m, const struct inst *type, const struct type_size *sizes,
                                     const struct natural *table) {
    struct natural out = {type->count > 0, type->count > 0};
    uint64_t end = 0, uniform_end = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        struct inst *part = module_part(m, type, i);
        const struct inst *matrix = module_element(m, part);
        const bool aggregate = part->op == SpvOpTypeStruct || part != matrix;
        const uint64_t offset = align_up(end, MAX(sizes[part->id].alignment, 1));
        bool same = table[part->id].in_storage && offset == member_value(m, type, i, SpvDecorationOffset);
        if (matrix->op == SpvOpTypeMatrix)
            same &= sizes[matrix->id].alignment == member_value(m, type, i, SpvDecorationMatrixStride) &&
                    !module_decoration(m, type->id, i, SpvDecorationRowMajor);
        out.in_storage &= same;
        out.in_uniforms &=
            same && table[part->id].in_uniforms && offset >= uniform_end && (!aggregate || offset % 16 == 0);
        end = offset + sizes[part->id].bytes;
        uniform_end = aggregate ? align_up(end, 16) : end;
    }
    return out;
}

static struct natural natural_of(struct module *m, const struct inst *type, const struct type_size *sizes,
                                 const struct natural *table) {
    if (type->op == SpvOpTypeStruct) return natural_struct(m, type, sizes, table);
    if (type->op != SpvOpTypeArray && type->op != SpvOpTypeRuntimeArray)
        return (struct natural){true, type->op != SpvOpTypeMatrix || sizes[type->id].alignment == 16};
    const uint64_t stride = sizes[type->id].bytes / MAX(module_length(m, type), 1);
    const struct natural element = table[inst_arg(type, 0)];
    const bool same = element.in_storage && stride == member_value(m, type, NO_MEMBER, SpvDecorationArrayStride);
    return (struct natural){same, same && element.in_uniforms && stride % 16 == 0};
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
    for (; derives_pointer(at->op); at = module_def(m, inst_arg(at, 0))) {
        const struct inst *type = module_pointee(m, inst_arg(at, 0));
        for (uint32_t i = 1; i < at->count; type = module_step(m, type, at->args[i++]))
            in_vector |= type->op == SpvOpTypeVector;
    }
    uses[at->id].in_vector |= in_vector;
    uses[at->id].is_signed |= atomic->op == SpvOpAtomicSMin || atomic->op == SpvOpAtomicSMax;
}

/* Blocks at one binding become one. */
static void share_signs(struct module *m, struct atomic_use *uses) {
    bool is_signed[WEBGPU_LAYER_COUNTS] = {0};
    for (int pass = 0; pass < 2; pass++) {
        EACH_INST(variable, m, SECTION_VARIABLES) {
            const uint32_t binding = module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationBinding, 0);
            if (is_buffer(storage_of(variable)))
                uses[variable->id].is_signed = is_signed[binding] |= uses[variable->id].is_signed;
        }
    }
}

/* Uniform arrays have a stride of 16 bytes, so there the words come in vectors. */
static uint32_t block_of_words(struct module *m, const struct spirv_binding *is, bool is_signed) {
    const uint32_t word = edit_shared(m, SpvOpTypeInt, 0, WORDS(32, is_signed));
    const uint32_t array =
        is->resource == SPIRV_UNIFORM_BUFFER
            ? edit_array_type(m, edit_vector_type(m, word, 4), divide_up(MAX(is->size, 1), 16), 4 * WORD_BYTES)
            : edit_array_type(m, word, 0, WORD_BYTES);
    return edit_block_type(m, SpvDecorationBlock, array);
}

/* Returns the type that the variable needs to be accessed by words, or 0 if it can keep its own. */
static uint32_t prepare_variable(struct module *m, struct inst *variable, struct natural layout, uint64_t size,
                                 const struct spirv_binding *is, struct atomic_use atomics) {
    const struct inst *type = module_pointee(m, variable->id);
    const bool storage = is->resource == SPIRV_STORAGE_BUFFER, is_array = type->op != SpvOpTypeStruct;
    if (storage) edit_storage(m, variable, SpvStorageClassStorageBuffer);
    /* WebGPU has no buffer that is only written, and the variable must say just what the bind group layout does. */
    edit_undecorate(m, variable->id, SpvDecorationNonReadable);
    edit_undecorate(m, variable->id, SpvDecorationNonWritable);
    if (storage && !is->writes) edit_decorate(m, variable->id, SpvDecorationNonWritable);
    const bool natural = storage ? layout.in_storage && size <= webgpu_least_size(is) : layout.in_uniforms;
    const bool is_aliased = module_decoration(m, variable->id, NO_MEMBER, SpvDecorationAliased);
    edit_undecorate(m, variable->id, SpvDecorationAliased); /* WGSL has one variable to a binding */
    if (natural && !is_array && !atomics.in_vector && !is_aliased) return 0;
    return edit_pointer_type(m, storage_of(variable), block_of_words(m, is, atomics.is_signed));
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

void repair_blocks(struct module *m, const struct entry *entry, const struct spirv_lowering *how) {
    const size_t count = m->ids.count;
    struct natural *table = module_alloc(m, count, sizeof *table);
    const struct type_size *sizes = sizes_measure(m);
    uint32_t *new_types = module_alloc(m, count, sizeof *new_types);
    struct atomic_use *atomics = module_alloc(m, count, sizeof *atomics);
    if (m->failed) return;
    EACH_INST(type, m, SECTION_TYPES) {
        if (type->op == SpvOpNop || type->type) continue;
        table[type->id] = natural_of(m, type, sizes, table);
        if (sizes[type->id].bytes > MAX_TYPE_SIZE)
            module_fail(m, SPIRV_UNSUPPORTED, "it has a type of over 1 GiB; leave the length of the array open");
    }
    EACH_CODE(inst, entry) {
        if (is_atomic(inst->op)) note_atomic(m, inst, atomics);
    }
    share_signs(m, atomics);
    EACH_INST(variable, m, SECTION_VARIABLES) {
        const uint32_t type = module_pointee(m, variable->id)->id;
        if (is_buffer(storage_of(variable)) && !m->failed)
            new_types[variable->id] = prepare_variable(m, variable, table[type], sizes[type].bytes,
                                                       repair_binding(m, variable, how), atomics[variable->id]);
    }
    /* Nothing may use the result of this, not even a cast, so it takes the type of the word. */
    EACH_CODE(inst, entry) {
        const uint32_t variable = inst->op == SpvOpAtomicCompareExchange ? variable_of(m, inst_arg(inst, 0)) : 0;
        if (new_types[variable]) inst->type = edit_shared(m, SpvOpTypeInt, 0, WORDS(32, atomics[variable].is_signed));
    }
    access_by_words(m, entry, new_types, WORD_BYTES);
    edit_follow_bases(m, entry);
    EACH_INST(type, m, SECTION_TYPES) {
        if (type->op != SpvOpNop && !type->type && type->id < count) tidy_type(m, type, table[type->id].in_storage);
    }
}
