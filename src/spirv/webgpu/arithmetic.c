#include "spirv/webgpu/repairs.h"

#include <spirv/unified1/GLSL.std.450.h>

/* The scalar or vector type of as many components as `like`. */
static uint32_t shaped(struct module *m, uint32_t like, uint32_t scalar) {
    const uint32_t length = (uint32_t)module_length(m, module_def(m, like));
    return length ? edit_vector_type(m, scalar, length) : scalar;
}

static uint32_t integers(struct module *m, uint32_t like, bool is_signed) {
    return shaped(m, like, edit_shared(m, SpvOpTypeInt, 0, WORDS(32, is_signed)));
}

static uint32_t repeated(struct module *m, uint32_t type, uint32_t bits) {
    const uint32_t one = edit_constant(m, module_scalar(m, module_def(m, type))->id, bits);
    uint32_t parts[] = {one, one, one, one};
    const uint32_t length = (uint32_t)module_length(m, module_def(m, type));
    return length ? edit_shared(m, SpvOpConstantComposite, type, (struct words){parts, length}) : one;
}

static bool is_integer(struct module *m, uint32_t type) {
    return module_scalar(m, module_def(m, type))->op == SpvOpTypeInt;
}
static bool has_sign(struct module *m, uint32_t type) {
    return scalar_kind(module_scalar(m, module_def(m, type))) == SPIRV_SINT;
}

/* ---- Signedness ---- */

enum sign { AS_IS, SIGNED, UNSIGNED, ALIKE };

static enum sign sign_of_glsl(uint32_t instruction) {
    switch (instruction) {
    case GLSLstd450SAbs:
    case GLSLstd450SSign:
    case GLSLstd450SMin:
    case GLSLstd450SMax:
    case GLSLstd450SClamp:
    case GLSLstd450FindSMsb:
    case GLSLstd450Ldexp: return SIGNED;
    case GLSLstd450UMin:
    case GLSLstd450UMax:
    case GLSLstd450UClamp:
    case GLSLstd450FindUMsb:
    case GLSLstd450FindILsb:
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450PackUnorm4x8:
    case GLSLstd450PackSnorm2x16:
    case GLSLstd450PackUnorm2x16:
    case GLSLstd450PackHalf2x16:
    case GLSLstd450UnpackSnorm4x8:
    case GLSLstd450UnpackUnorm4x8:
    case GLSLstd450UnpackSnorm2x16:
    case GLSLstd450UnpackUnorm2x16:
    case GLSLstd450UnpackHalf2x16: return UNSIGNED;
    default: return AS_IS;
    }
}

static enum sign sign_of(const struct inst *inst) {
    switch (inst->op) {
    case SpvOpSNegate:
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpSLessThan:
    case SpvOpSLessThanEqual:
    case SpvOpSGreaterThan:
    case SpvOpSGreaterThanEqual:
    case SpvOpConvertSToF:
    case SpvOpConvertFToS:
    case SpvOpShiftRightArithmetic:
    case SpvOpBitFieldSExtract: return SIGNED;
    case SpvOpUDiv:
    case SpvOpUMod:
    case SpvOpULessThan:
    case SpvOpULessThanEqual:
    case SpvOpUGreaterThan:
    case SpvOpUGreaterThanEqual:
    case SpvOpConvertUToF:
    case SpvOpShiftRightLogical:
    case SpvOpBitFieldUExtract:
    case SpvOpBitCount: return UNSIGNED;
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpNot:
    case SpvOpShiftLeftLogical:
    case SpvOpIEqual:
    case SpvOpINotEqual: return ALIKE;
    case SpvOpExtInst: return sign_of_glsl(inst_arg(inst, 1));
    default: return AS_IS;
    }
}

/* Gives the operands and the result the signedness of the operation. Returns the instruction that now does it. */
static struct inst *match_signs(struct module *m, struct inst *inst, enum sign sign) {
    const uint32_t first = inst->op == SpvOpExtInst ? 2 : 0;
    const bool shifts = inst->op >= SpvOpShiftRightLogical && inst->op <= SpvOpShiftLeftLogical;
    const bool is_signed = sign == ALIKE ? has_sign(m, module_def(m, inst_arg(inst, 0))->type) : sign == SIGNED;
    for (uint32_t i = first; i < inst->count; i++) {
        const uint32_t type = module_def(m, inst->args[i])->type;
        const bool wanted =
            is_signed &&
            !(i > 0 && (shifts || inst->op == SpvOpBitFieldSExtract)); /* bits are counted without a sign */
        if (is_integer(m, type) && has_sign(m, type) != wanted)
            inst->args[i] = emit(m, SpvOpBitcast, integers(m, type, wanted), WORDS(inst->args[i]));
    }
    if (!is_integer(m, inst->type) || has_sign(m, inst->type) == is_signed) return inst;
    const uint32_t result =
        emit(m, inst->op, integers(m, inst->type, is_signed), (struct words){inst->args, inst->count});
    edit_replace(m, inst, SpvOpBitcast, WORDS(result));
    return module_def(m, result);
}

/* ---- Operations that are built from simpler ones ---- */

static uint32_t with(struct module *m, SpvOp op, uint32_t a, uint32_t number) {
    return emit_binary(m, op, a, repeated(m, module_def(m, a)->type, number));
}

static uint32_t multiply_add(struct module *m, uint32_t a, uint32_t b, uint32_t addend) {
    return emit_binary(m, SpvOpIAdd, emit_binary(m, SpvOpIMul, a, b), addend);
}

/* As an unsigned 1 or 0. */
static uint32_t is_below(struct module *m, uint32_t a, uint32_t b) {
    const uint32_t type = module_def(m, a)->type;
    const uint32_t below = emit(m, SpvOpULessThan, shaped(m, type, edit_bool_type(m)), WORDS(a, b));
    return emit(m, SpvOpSelect, type, WORDS(below, repeated(m, type, 1), repeated(m, type, 0)));
}

static uint32_t unsigned_operand(struct module *m, const struct inst *inst, uint32_t index) {
    return emit_cast(m, integers(m, module_def(m, inst_arg(inst, index))->type, false), inst_arg(inst, index));
}

/* An operation with two results gives them as a struct, or else stores the second through its last operand. */
static void give_pair(struct module *m, struct inst *inst, uint32_t first, uint32_t second) {
    const struct inst *type = module_def(m, inst->type);
    if (type->op == SpvOpTypeStruct) {
        first = emit_cast(m, inst_arg(type, 0), first);
        edit_replace(m, inst, SpvOpCompositeConstruct, WORDS(first, emit_cast(m, inst_arg(type, 1), second)));
        return;
    }
    const uint32_t pointer = inst_arg(inst, 3);
    emit_store(m, pointer, emit_cast(m, module_pointee(m, pointer)->id, second));
    edit_result(m, inst, emit_cast(m, inst->type, first));
}

static void expand_remainder(struct module *m, struct inst *inst) {
    const uint32_t type = inst->type, a = inst_arg(inst, 0), b = inst_arg(inst, 1);
    const uint32_t multiple = emit(m, SpvOpIMul, type, WORDS(emit(m, SpvOpSDiv, type, WORDS(a, b)), b));
    uint32_t rest = emit(m, SpvOpISub, type, WORDS(a, multiple));
    if (inst->op == SpvOpSMod) { /* which has the divisor's sign */
        const uint32_t truth = shaped(m, type, edit_bool_type(m)), zero = repeated(m, type, 0);
        const uint32_t differs =
            emit(m, SpvOpSLessThan, truth, WORDS(emit(m, SpvOpBitwiseXor, type, WORDS(rest, b)), zero));
        const uint32_t moved =
            emit(m, SpvOpSelect, type, WORDS(differs, emit(m, SpvOpIAdd, type, WORDS(rest, b)), rest));
        rest = emit(m, SpvOpSelect, type, WORDS(emit(m, SpvOpIEqual, truth, WORDS(rest, zero)), zero, moved));
    }
    edit_result(m, inst, rest);
}

/* Compares a float's bits, without the sign, with those of infinity. */
static uint32_t against_infinity(struct module *m, SpvOp comparison, uint32_t value) {
    const uint32_t type = integers(m, module_def(m, value)->type, false);
    const uint32_t bits =
        emit(m, SpvOpBitwiseAnd, type, WORDS(emit(m, SpvOpBitcast, type, WORDS(value)), repeated(m, type, INT32_MAX)));
    return emit(m, comparison, shaped(m, type, edit_bool_type(m)), WORDS(bits, repeated(m, type, FLOAT_INFINITY)));
}

/* In terms of the comparisons that are false for a NaN. */
static void expand_comparison(struct module *m, struct inst *inst) {
    static const SpvOp opposites[] = {[SpvOpFUnordNotEqual - SpvOpFOrdEqual] = SpvOpFOrdEqual,
                                      [SpvOpFUnordLessThan - SpvOpFOrdEqual] = SpvOpFOrdGreaterThanEqual,
                                      [SpvOpFUnordGreaterThan - SpvOpFOrdEqual] = SpvOpFOrdLessThanEqual,
                                      [SpvOpFUnordLessThanEqual - SpvOpFOrdEqual] = SpvOpFOrdGreaterThan,
                                      [SpvOpFUnordGreaterThanEqual - SpvOpFOrdEqual] = SpvOpFOrdLessThan};
    const struct words operands = {inst->args, inst->count};
    const SpvOp opposite = opposites[inst->op - SpvOpFOrdEqual];
    uint32_t truth = 0;
    if (opposite) {
        truth = emit(m, opposite, inst->type, operands);
    } else {
        const uint32_t less = emit(m, SpvOpFOrdLessThan, inst->type, operands);
        truth =
            emit(m, SpvOpSelect, inst->type, WORDS(less, less, emit(m, SpvOpFOrdGreaterThan, inst->type, operands)));
    }
    edit_replace(m, inst, inst->op == SpvOpFOrdNotEqual ? SpvOpCopyObject : SpvOpLogicalNot, WORDS(truth));
}

/* The minimum or maximum that passes over a NaN. */
static uint32_t extreme(struct module *m, uint32_t instruction, uint32_t a, uint32_t b) {
    const uint32_t type = module_def(m, a)->type, plain = emit_glsl(m, instruction, type, WORDS(a, b));
    const uint32_t unless_b = emit(m, SpvOpSelect, type, WORDS(against_infinity(m, SpvOpUGreaterThan, b), a, plain));
    return emit(m, SpvOpSelect, type, WORDS(against_infinity(m, SpvOpUGreaterThan, a), b, unless_b));
}

static void expand_modf(struct module *m, struct inst *inst) {
    const uint32_t value = inst_arg(inst, 2), type = module_def(m, value)->type;
    const uint32_t whole = emit_glsl(m, GLSLstd450Trunc, type, WORDS(value)),
                   difference = emit(m, SpvOpFSub, type, WORDS(value, whole));
    const uint32_t fraction =
        emit(m, SpvOpSelect, type, WORDS(against_infinity(m, SpvOpIEqual, value), repeated(m, type, 0), difference));
    give_pair(m, inst, fraction, whole);
}

/* A denormal number is first shifted until it has a leading 1 where the others imply one. */
static void expand_frexp(struct module *m, struct inst *inst) {
    enum { FRACTION_BITS = 23, EXPONENT_OF_HALF = 126 };
    const uint32_t value = inst_arg(inst, 2), type = integers(m, module_def(m, value)->type, false);
    const uint32_t bits = emit_cast(m, type, value), magnitude = with(m, SpvOpBitwiseAnd, bits, INT32_MAX);
    const uint32_t top = emit_glsl(m, GLSLstd450FindUMsb, type, WORDS(magnitude)),
                   point = repeated(m, type, FRACTION_BITS);
    const uint32_t shift = emit_binary(m, SpvOpISub, point, emit_glsl(m, GLSLstd450UMin, type, WORDS(top, point)));
    const uint32_t normal = emit_binary(m, SpvOpShiftLeftLogical, magnitude, shift);
    const uint32_t biased = emit_binary(m, SpvOpISub, emit_binary(m, SpvOpShiftRightLogical, normal, point), shift);
    const uint32_t exponent = with(m, SpvOpISub, biased, EXPONENT_OF_HALF);
    const uint32_t fraction = with(m, SpvOpBitwiseAnd, normal, (1u << FRACTION_BITS) - 1);
    const uint32_t significand = with(m, SpvOpBitwiseOr, fraction, EXPONENT_OF_HALF << FRACTION_BITS);
    const uint32_t not_zero = is_below(m, repeated(m, type, 0), magnitude),
                   sign = emit_binary(m, SpvOpBitwiseXor, bits, magnitude);
    const uint32_t first = emit_binary(m, SpvOpBitwiseOr, sign, emit_binary(m, SpvOpIMul, significand, not_zero));
    give_pair(m, inst, first, emit_binary(m, SpvOpIMul, exponent, not_zero));
}

static void expand_carry(struct module *m, struct inst *inst) {
    const uint32_t a = unsigned_operand(m, inst, 0), b = unsigned_operand(m, inst, 1);
    const bool adds = inst->op == SpvOpIAddCarry;
    const uint32_t result = emit_binary(m, adds ? SpvOpIAdd : SpvOpISub, a, b);
    give_pair(m, inst, result, is_below(m, adds ? result : a, b));
}

/* Long multiplication, with digits of 16 bits. No sum here overflows. */
static void expand_wide_product(struct module *m, struct inst *inst) {
    const uint32_t a = unsigned_operand(m, inst, 0), b = unsigned_operand(m, inst, 1);
    const uint32_t a0 = with(m, SpvOpBitwiseAnd, a, UINT16_MAX), a1 = with(m, SpvOpShiftRightLogical, a, 16);
    const uint32_t b0 = with(m, SpvOpBitwiseAnd, b, UINT16_MAX), b1 = with(m, SpvOpShiftRightLogical, b, 16);
    const uint32_t first =
        multiply_add(m, a1, b0, with(m, SpvOpShiftRightLogical, emit_binary(m, SpvOpIMul, a0, b0), 16));
    const uint32_t second = multiply_add(m, a0, b1, with(m, SpvOpBitwiseAnd, first, UINT16_MAX));
    uint32_t high = multiply_add(m, a1, b1, with(m, SpvOpShiftRightLogical, first, 16));
    high = emit_binary(m, SpvOpIAdd, high, with(m, SpvOpShiftRightLogical, second, 16));
    if (inst->op == SpvOpSMulExtended) { /* a negative factor was taken for 2^32 more than it is */
        const uint32_t excess = emit_binary(m, SpvOpIMul, b, with(m, SpvOpShiftRightLogical, a, 31));
        high = emit_binary(m, SpvOpISub, high, multiply_add(m, a, with(m, SpvOpShiftRightLogical, b, 31), excess));
    }
    give_pair(m, inst, emit_binary(m, SpvOpIMul, a, b), high);
}

/* naga takes the matrix for a square one. */
static void expand_outer_product(struct module *m, struct inst *inst) {
    const struct words columns = edit_parts(m, module_def(m, inst->type));
    for (uint32_t i = 0; i < columns.count; i++)
        columns.items[i] =
            emit_binary(m, SpvOpVectorTimesScalar, inst_arg(inst, 0), emit_extract(m, inst_arg(inst, 1), i));
    edit_replace(m, inst, SpvOpCompositeConstruct, columns);
}

/* WGSL has these functions of geometry only for vectors. */
static void widen(struct module *m, struct inst *inst, uint32_t vectors) {
    if (module_def(m, inst->type)->op != SpvOpTypeFloat) return;
    const uint32_t type = edit_vector_type(m, inst->type, 2);
    for (uint32_t i = 2; i < 2 + vectors; i++)
        inst->args[i] = emit(m, SpvOpCompositeConstruct, type, WORDS(inst->args[i], edit_constant(m, inst->type, 0)));
    edit_replace(m, inst, SpvOpCompositeExtract,
                 WORDS(emit(m, SpvOpExtInst, type, (struct words){inst->args, inst->count}), 0));
}

static void expand_glsl(struct module *m, struct inst *inst) {
    const uint32_t a = inst_arg(inst, 2), b = inst_arg(inst, 3);
    switch (inst_arg(inst, 1)) {
    case GLSLstd450NMin: edit_result(m, inst, extreme(m, GLSLstd450FMin, a, b)); break;
    case GLSLstd450NMax: edit_result(m, inst, extreme(m, GLSLstd450FMax, a, b)); break;
    case GLSLstd450NClamp:
        edit_result(m, inst, extreme(m, GLSLstd450FMin, extreme(m, GLSLstd450FMax, a, b), inst_arg(inst, 4)));
        break;
    case GLSLstd450Normalize: widen(m, inst, 1); break;
    case GLSLstd450Reflect:
    case GLSLstd450Refract: widen(m, inst, 2); break;
    case GLSLstd450FaceForward: widen(m, inst, 3); break;
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct: expand_modf(m, inst); break;
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: expand_frexp(m, inst); break;
    default: break;
    }
}

static void expand(struct module *m, struct inst *inst) {
    m->cursor = inst;
    switch (inst->op) {
    case SpvOpSRem:
    case SpvOpSMod: expand_remainder(m, inst); break;
    case SpvOpIsNan: edit_result(m, inst, against_infinity(m, SpvOpUGreaterThan, inst_arg(inst, 0))); break;
    case SpvOpIsInf: edit_result(m, inst, against_infinity(m, SpvOpIEqual, inst_arg(inst, 0))); break;
    case SpvOpFOrdNotEqual:
    case SpvOpFUnordEqual:
    case SpvOpFUnordNotEqual:
    case SpvOpFUnordLessThan:
    case SpvOpFUnordGreaterThan:
    case SpvOpFUnordLessThanEqual:
    case SpvOpFUnordGreaterThanEqual: expand_comparison(m, inst); break;
    case SpvOpOuterProduct: expand_outer_product(m, inst); break;
    case SpvOpExtInst: expand_glsl(m, inst); break;
    case SpvOpIAddCarry:
    case SpvOpISubBorrow: expand_carry(m, inst); break;
    case SpvOpUMulExtended:
    case SpvOpSMulExtended: expand_wide_product(m, inst); break;
    default: break;
    }
}

void repair_arithmetic(struct module *m, const struct entry *entry) {
    EACH_CODE(inst, entry) {
        m->cursor = inst;
        const enum sign sign = sign_of(inst);
        if (!m->failed) expand(m, sign == AS_IS ? inst : match_signs(m, inst, sign));
    }
}
