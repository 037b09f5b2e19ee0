/* Works out constants, so that lengths and workgroup sizes are known whatever expression gives them. */
#include "spirv/ir/module.h"

#include <string.h>

enum { COMPONENTS = 4 };

static uint64_t cut(uint64_t value, uint32_t bits) { return bits < 64 ? value & (bit(bits) - 1) : value; }
static int64_t with_sign(uint64_t value, uint32_t bits) { return (int64_t)((value ^ bit(bits - 1)) - bit(bits - 1)); }

static bool divide(SpvOp op, uint64_t a, uint64_t b, uint32_t bits, uint64_t *out) {
    if (!b) return false;
    if (op == SpvOpUDiv || op == SpvOpUMod) {
        *out = op == SpvOpUDiv ? a / b : a % b;
        return true;
    }
    int64_t x = with_sign(a, bits), y = with_sign(b, bits);
    if (y == -1 && a == bit(bits - 1)) return false;
    int64_t rest = x % y;
    if (op == SpvOpSMod && rest && (rest < 0) != (y < 0)) rest += y;
    *out = (uint64_t)(op == SpvOpSDiv ? x / y : rest);
    return true;
}

static bool shift(SpvOp op, uint64_t a, uint64_t b, uint32_t bits, uint64_t *out) {
    if (b >= bits) return false;
    if (op == SpvOpShiftRightArithmetic) *out = (uint64_t)(with_sign(a, bits) >> b);
    else *out = op == SpvOpShiftLeftLogical ? a << b : a >> b;
    return true;
}

/* `bits` is the width of `a`. */
static bool calculate(SpvOp op, uint64_t a, uint64_t b, uint32_t bits, uint64_t *out) {
    int64_t x = with_sign(a, bits), y = with_sign(b, bits);
    switch (op) {
    case SpvOpUConvert: *out = a; return true;
    case SpvOpSConvert: *out = (uint64_t)x; return true;
    case SpvOpSNegate: *out = 0 - a; return true;
    case SpvOpNot: *out = ~a; return true;
    case SpvOpLogicalNot: *out = !a; return true;
    case SpvOpIAdd: *out = a + b; return true;
    case SpvOpISub: *out = a - b; return true;
    case SpvOpIMul: *out = a * b; return true;
    case SpvOpBitwiseXor: *out = a ^ b; return true;
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr: *out = a | b; return true;
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd: *out = a & b; return true;
    case SpvOpIEqual:
    case SpvOpLogicalEqual: *out = a == b; return true;
    case SpvOpINotEqual:
    case SpvOpLogicalNotEqual: *out = a != b; return true;
    case SpvOpULessThan: *out = a < b; return true;
    case SpvOpULessThanEqual: *out = a <= b; return true;
    case SpvOpUGreaterThan: *out = a > b; return true;
    case SpvOpUGreaterThanEqual: *out = a >= b; return true;
    case SpvOpSLessThan: *out = x < y; return true;
    case SpvOpSLessThanEqual: *out = x <= y; return true;
    case SpvOpSGreaterThan: *out = x > y; return true;
    case SpvOpSGreaterThanEqual: *out = x >= y; return true;
    case SpvOpUDiv:
    case SpvOpUMod:
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod: return divide(op, a, b, bits, out);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic: return shift(op, a, b, bits, out);
    default: return false;
    }
}

static bool is_composite(const struct inst *inst) {
    return inst->op == SpvOpConstantComposite || inst->op == SpvOpSpecConstantComposite;
}

static bool extract(struct module *m, const struct inst *inst, uint64_t *out) {
    const struct inst *whole = module_def(m, inst_arg(inst, 1));
    uint32_t next = 2;
    while (next < inst->count && is_composite(whole)) whole = module_def(m, inst_arg(whole, inst->args[next++]));
    if (whole->op == SpvOpConstantNull) return true;
    const uint64_t *value = module_id(m, whole->id)->value;
    uint32_t component = inst_arg(inst, next);
    if (!value || component >= COMPONENTS) return false;
    memcpy(out, value + component, (COMPONENTS - component) * sizeof *out);
    return true;
}

/* Component `i` of an OpSpecConstantOp. */
static bool operate(struct module *m, const struct inst *inst, uint32_t i, uint64_t *out) {
    SpvOp op = (SpvOp)inst_arg(inst, 0);
    struct inst *first_type = module_type_of(m, inst_arg(inst, 1));
    const uint64_t *a = module_id(m, inst_arg(inst, 1))->value;
    const uint64_t *b = inst->count > 2 ? module_id(m, inst->args[2])->value : a;
    if (!a || !b) return false;
    if (op == SpvOpSelect) {
        const uint64_t *chosen =
            a[first_type->op == SpvOpTypeVector ? i : 0] ? b : module_id(m, inst_arg(inst, 3))->value;
        if (chosen) *out = chosen[i];
        return chosen;
    }
    if (op == SpvOpCompositeInsert) {
        *out = inst_arg(inst, 3) == i ? a[0] : b[i];
        return true;
    }
    if (op == SpvOpVectorShuffle) {
        uint64_t from = inst_arg(inst, 3 + i), first_length = MIN(module_length(m, first_type), COMPONENTS);
        if (from >= first_length + COMPONENTS) return false;
        *out = from < first_length ? a[from] : b[from - first_length];
        return true;
    }
    return calculate(op, a[i], b[i], scalar_bits(module_scalar(m, first_type)), out);
}

static bool find_components(struct module *m, const struct inst *inst, uint32_t count, uint64_t *out) {
    if (inst->op == SpvOpSpecConstantOp && inst_arg(inst, 0) == SpvOpCompositeExtract) return extract(m, inst, out);
    if (inst->op == SpvOpConstant || inst->op == SpvOpSpecConstant)
        out[0] = inst_arg(inst, 0) | (uint64_t)inst_arg(inst, 1) << 32;
    if (inst->op == SpvOpConstantTrue || inst->op == SpvOpSpecConstantTrue) out[0] = 1;
    for (uint32_t i = 0; i < count; i++) {
        if (is_composite(inst) && !module_constant(m, inst_arg(inst, i), &out[i])) return false;
        if (inst->op == SpvOpSpecConstantOp && !operate(m, inst, i, &out[i])) return false;
    }
    return true;
}

const uint64_t *constant_evaluate(struct module *m, const struct inst *inst) {
    if (inst->op < SpvOpConstantTrue || inst->op > SpvOpSpecConstantOp) return NULL;
    const struct inst *type = module_def(m, inst->type);
    bool vector = type->op == SpvOpTypeVector;
    const struct inst *scalar = vector ? module_part(m, type, 0) : type;
    if (scalar->op != SpvOpTypeBool && !is_number_type(scalar)) return NULL;
    uint32_t count = vector ? inst_arg(type, 1) : 1;
    uint64_t *value = count <= COMPONENTS ? module_alloc(m, COMPONENTS, sizeof *value) : NULL;
    if (!value || !find_components(m, inst, count, value)) return NULL;
    for (uint32_t i = 0; i < count; i++) value[i] = cut(value[i], scalar_bits(scalar));
    return value;
}
