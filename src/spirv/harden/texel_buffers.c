/* A texel buffer becomes a storage buffer of words, which the shader packs and unpacks itself. So every back end has
 * them, in every format, and keeps them in bounds as it does any run-time array. */
#include "spirv/harden/passes.h"
#include "spirv/ir/split.h"
#include "spirv/ir/texels.h"
#include "spirv/ir/words.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <string.h>

enum { CHANNELS = 4, HALF_BITS = 16 };

struct texels {
    uint32_t variable; /* 0: no texel buffer */
    uint32_t scalar;   /* the type of a channel in the shader */
    uint32_t word;     /* the type in the buffer, which has the scalar's sign for the sake of atomics */
    struct texel_format format;
};

static uint32_t int_type(struct module *m) { return edit_shared(m, SpvOpTypeInt, 0, WORDS(32, true)); }

static uint32_t float_constant(struct module *m, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return edit_constant(m, edit_float_type(m), bits);
}

static uint32_t calculate(struct module *m, SpvOp op, uint32_t value, uint32_t literal) {
    return emit_binary(m, op, value, edit_uint(m, literal));
}

/* ---- One channel ---- */

static bool is_signed(struct module *m, const struct texels *t) {
    return t->format.kind == TEXEL_SNORM || scalar_kind(module_def(m, t->scalar)) == SPIRV_SINT;
}

static uint32_t normal_one(struct module *m, const struct texels *t, uint32_t bits) {
    return float_constant(m, (float)(bit(bits - (t->format.kind == TEXEL_SNORM)) - 1));
}

/* Floats of 10 and 11 bits are halves without the sign and the lowest bits. */
static uint32_t dropped_bits(uint32_t bits) { return bits == HALF_BITS ? 0 : HALF_BITS - 1 - bits; }

static uint32_t decode(struct module *m, const struct texels *t, uint32_t word, uint32_t shift, uint32_t bits) {
    const uint32_t real = edit_float_type(m), integer = is_signed(m, t) ? int_type(m) : edit_uint_type(m);
    uint32_t value = emit_cast(m, integer, word);
    if (bits < 32)
        value = emit(m, is_signed(m, t) ? SpvOpBitFieldSExtract : SpvOpBitFieldUExtract, integer,
                     WORDS(value, shift, edit_uint(m, bits)));
    if (t->format.kind == TEXEL_SMALL_FLOAT) {
        const uint32_t half = calculate(m, SpvOpShiftLeftLogical, value, dropped_bits(bits));
        value = emit_extract(m, emit_glsl(m, GLSLstd450UnpackHalf2x16, edit_vector_type(m, real, 2), WORDS(half)), 0);
    } else if (t->format.kind != TEXEL_PLAIN) {
        value = emit(m, is_signed(m, t) ? SpvOpConvertSToF : SpvOpConvertUToF, real, WORDS(value));
        value = emit_binary(m, SpvOpFDiv, value, normal_one(m, t, bits));
        if (is_signed(m, t)) value = emit_glsl(m, GLSLstd450FMax, real, WORDS(value, float_constant(m, -1)));
    }
    return emit_cast(m, t->scalar, value);
}

/* The result's bits past `bits` are for the caller to drop. */
static uint32_t encode(struct module *m, const struct texels *t, uint32_t value, uint32_t bits) {
    const uint32_t real = edit_float_type(m), word = edit_uint_type(m), zero = float_constant(m, 0);
    if (t->format.kind == TEXEL_PLAIN) return emit_cast(m, word, value);
    value = emit_cast(m, real, value);
    if (t->format.kind == TEXEL_SMALL_FLOAT) {
        if (bits < HALF_BITS) value = emit_glsl(m, GLSLstd450FMax, real, WORDS(value, zero));
        const uint32_t pair = emit(m, SpvOpCompositeConstruct, edit_vector_type(m, real, 2), WORDS(value, zero));
        const uint32_t half = emit_glsl(m, GLSLstd450PackHalf2x16, word, WORDS(pair));
        return calculate(m, SpvOpShiftRightLogical, half, dropped_bits(bits));
    }
    const uint32_t low = is_signed(m, t) ? float_constant(m, -1) : zero;
    value = emit_glsl(m, GLSLstd450FClamp, real, WORDS(value, low, float_constant(m, 1)));
    value = emit_glsl(m, GLSLstd450RoundEven, real, WORDS(emit_binary(m, SpvOpFMul, value, normal_one(m, t, bits))));
    return emit_cast(m, word, emit(m, SpvOpConvertFToS, int_type(m), WORDS(value)));
}

/* ---- One texel ---- */

/* The ids of a texel's first word, and of its first bit in that. */
struct position {
    uint32_t word, shift;
};

static struct position locate(struct module *m, const struct texels *t, uint32_t coordinate) {
    const uint32_t index = emit_uint(m, coordinate), bytes = texel_bytes(t->format);
    if (bytes >= WORD_BYTES)
        return (struct position){calculate(m, SpvOpIMul, index, bytes / WORD_BYTES), edit_uint(m, 0)};
    const uint32_t word = calculate(m, SpvOpUDiv, index, WORD_BYTES / bytes);
    return (struct position){word,
                             calculate(m, SpvOpIMul, calculate(m, SpvOpUMod, index, WORD_BYTES / bytes), 8 * bytes)};
}

static uint32_t word_pointer(struct module *m, const struct texels *t, struct position at, uint32_t past) {
    const uint32_t index = calculate(m, SpvOpIAdd, at.word, past);
    return emit_access(m, t->word, WORDS(t->variable, edit_uint(m, 0), index));
}

/* The memory model's image operands have the bits of its memory operands, higher up, and one scope at most. */
static struct memory_access access_of(const struct inst *inst, uint32_t at) {
    enum {
        SHIFT = (int)SpvImageOperandsMakeTexelAvailableShift - (int)SpvMemoryAccessMakePointerAvailableShift,
        SHARED = SpvImageOperandsMakeTexelAvailableMask | SpvImageOperandsMakeTexelVisibleMask |
                 SpvImageOperandsNonPrivateTexelMask,
    };
    const uint32_t mask = inst_arg(inst, at), scope = inst->args[inst->count - 1];
    const uint32_t is_volatile = mask & SpvImageOperandsVolatileTexelMask ? SpvMemoryAccessVolatileMask : 0;
    return (struct memory_access){(mask & SHARED) >> SHIFT | is_volatile, scope, scope};
}

static void read_texel(struct module *m, const struct texels *t, struct inst *inst) {
    const struct position at = locate(m, t, inst_arg(inst, 1));
    const bool is_float = scalar_kind(module_def(m, t->scalar)) == SPIRV_FLOAT;
    uint32_t channels[CHANNELS], word = 0;
    for (uint32_t i = 0, offset = 0; i < CHANNELS; offset += t->format.bits[i++]) {
        const uint32_t bits = t->format.bits[i];
        if (bits && offset % 32 == 0) word = emit_load_with(m, word_pointer(m, t, at, offset / 32), access_of(inst, 2));
        channels[i] = bits ? decode(m, t, word, calculate(m, SpvOpIAdd, at.shift, offset % 32), bits)
                           : edit_constant(m, t->scalar,
                                           i < CHANNELS - 1 ? 0
                                           : is_float       ? FLOAT_ONE
                                                            : 1);
    }
    edit_replace(m, inst, SpvOpCompositeConstruct, (struct words){channels, CHANNELS});
}

static void write_texel(struct module *m, const struct texels *t, struct inst *inst) {
    const struct position at = locate(m, t, inst_arg(inst, 1));
    const uint32_t texel = inst_arg(inst, 2), given = (uint32_t)module_length(m, module_type_of(m, texel));
    const uint32_t zero = edit_uint(m, 0);
    uint32_t words[CHANNELS] = {zero, zero, zero, zero};
    for (uint32_t i = 0, offset = 0; i < MIN(MAX(given, 1), CHANNELS) && t->format.bits[i];
         offset += t->format.bits[i++]) {
        const uint32_t bits = t->format.bits[i], value = encode(m, t, given ? emit_extract(m, texel, i) : texel, bits);
        uint32_t *word = &words[offset / 32];
        *word = bits == 32 ? value
                           : emit(m, SpvOpBitFieldInsert, edit_uint_type(m),
                                  WORDS(*word, value, edit_uint(m, offset % 32), edit_uint(m, bits)));
    }
    if (texel_bytes(t->format) < WORD_BYTES)
        emit_store_bits(m, word_pointer(m, t, at, 0), words[0], at.shift, 8 * texel_bytes(t->format));
    for (uint32_t i = 0; i < texel_bytes(t->format) / WORD_BYTES; i++) {
        const uint32_t pointer = word_pointer(m, t, at, i);
        emit_store_with(m, pointer, emit_cast(m, t->word, words[i]), access_of(inst, 3));
    }
    edit_remove(m, inst);
}

static void count_texels(struct module *m, const struct texels *t, struct inst *inst) {
    const uint32_t words = emit(m, SpvOpArrayLength, edit_uint_type(m), WORDS(t->variable, 0));
    const uint32_t bytes = calculate(m, SpvOpIMul, words, WORD_BYTES);
    edit_result(m, inst, emit_cast(m, inst->type, calculate(m, SpvOpUDiv, bytes, texel_bytes(t->format))));
}

/* ---- The module ---- */

static struct texels retype_variable(struct module *m, struct inst *variable, const struct inst *image) {
    struct texels t = {variable->id, inst_arg(image, IMAGE_SCALAR), .format = texel_format_of(image)};
    const bool modern = m->version >= SPIRV_1_3;
    t.word = scalar_kind(module_def(m, t.scalar)) == SPIRV_SINT ? t.scalar : edit_uint_type(m);
    const uint32_t array = edit_array_type(m, t.word, 0, WORD_BYTES);
    const uint32_t block = edit_block_type(m, modern ? SpvDecorationBlock : SpvDecorationBufferBlock, array);
    variable->args[0] = modern ? SpvStorageClassStorageBuffer : SpvStorageClassUniform;
    variable->type = edit_pointer_type(m, storage_of(variable), block);
    edit_undecorate(m, variable->id, SpvDecorationNonReadable);
    return t;
}

/* A barrier for images must order these buffers too. */
static void order_buffers(struct module *m, struct inst *inst) {
    if (inst->op != SpvOpMemoryBarrier && inst->op != SpvOpControlBarrier && !is_atomic(inst->op)) return;
    const uint32_t at = inst->op == SpvOpMemoryBarrier ? 1 : 2;
    uint64_t semantics;
    if (module_constant(m, inst_arg(inst, at), &semantics) && semantics & SpvMemorySemanticsImageMemoryMask)
        inst->args[at] = edit_uint(m, (uint32_t)semantics | SpvMemorySemanticsUniformMemoryMask);
}

/* `of` is a table by id, for the variables and the values that stand for them. */
static void rewrite_use(struct module *m, struct inst *inst, struct texels *of) {
    const struct operands operands = handle_operands(m, inst);
    const struct texels *t = &of[operands.first == 0 && operands.end ? inst->args[0] : 0];
    if (!t->variable) return;
    m->cursor = inst;
    switch (inst->op) {
    case SpvOpImageFetch:
    case SpvOpImageRead: read_texel(m, t, inst); break;
    case SpvOpImageWrite: write_texel(m, t, inst); break;
    case SpvOpImageQuerySize: count_texels(m, t, inst); break;
    case SpvOpImageTexelPointer: edit_result(m, inst, word_pointer(m, t, locate(m, t, inst_arg(inst, 1)), 0)); break;
    default: of[inst->id] = *t; edit_remove(m, inst);
    }
}

static bool mentions_texels(struct module *m, struct inst *type) {
    for (uint32_t i = 0; type->op == SpvOpTypeFunction && i < type->count; i++)
        if (texel_buffer_in(m, module_def(m, type->args[i]))) return true;
    return texel_buffer_in(m, type);
}

void lower_texel_buffers(struct module *m, const struct entry *entry) {
    const bool sampled = edit_replace_capability(m, SpvCapabilitySampledBuffer, SpvCapabilityShader);
    if (!edit_replace_capability(m, SpvCapabilityImageBuffer, SpvCapabilityShader) && !sampled) return;
    struct texels *of = module_alloc(m, m->ids.count, sizeof *of);
    if (!of) return;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        const struct inst *image = texel_buffer_in(m, module_def(m, variable->type));
        if (image && variable->op == SpvOpVariable) of[variable->id] = retype_variable(m, variable, image);
    }
    EACH_CODE(inst, entry) {
        order_buffers(m, inst);
        if (!m->failed) rewrite_use(m, inst, of);
    }
    edit_follow_bases(m, entry);
    /* Backwards, since a type is known by those that it is made of. */
    for (struct inst *type = m->sections[SECTION_TYPES].previous; type != &m->sections[SECTION_TYPES];
         type = type->previous)
        if (mentions_texels(m, type)) edit_remove(m, type);
}
