/* The shapes of cooperative matrices that a shader needs of a device. */
#include "spirv/reflect/steps.h"

#include "util/text.h"

#include <inttypes.h>

enum { PART_A, PART_B, PART_C, PART_RESULT };

static uint32_t constant_arg(const struct module *m, const struct inst *type, uint32_t index) {
    uint64_t value = 0;
    module_constant(m, inst_arg(type, index), &value);
    return (uint32_t)MIN(value, UINT32_MAX);
}

/* As a bit. An integer has no sign of its own: each product gives it one. */
static uint32_t component_of(struct module *m, const struct inst *type, bool is_signed) {
    const struct inst *scalar = module_part(m, type, 0);
    const pawl_component byte = is_signed ? PAWL_COMPONENT_SINT8 : PAWL_COMPONENT_UINT8;
    const uint32_t doublings = lowest_bit(scalar_bits(scalar) / 8);
    if (scalar->op == SpvOpTypeInt) return 1u << byte << doublings;
    return 1u << doublings >> 1 << PAWL_COMPONENT_FLOAT16;
}

static struct spirv_matrix_use use_of_type(struct module *m, const struct inst *type) {
    const uint32_t rows = constant_arg(m, type, MATRIX_ROWS), columns = constant_arg(m, type, MATRIX_COLUMNS);
    const uint32_t components = component_of(m, type, false) | component_of(m, type, true);
    if (!rows || !columns) module_fail(m, SPIRV_INVALID, "it has a cooperative matrix with a side of 0");
    switch (constant_arg(m, type, MATRIX_USE)) {
    case SpvCooperativeMatrixUseMatrixAKHR:
        return (struct spirv_matrix_use){.m = rows, .k = columns, .components[PART_A] = components};
    case SpvCooperativeMatrixUseMatrixBKHR:
        return (struct spirv_matrix_use){.k = rows, .n = columns, .components[PART_B] = components};
    default:
        return (struct spirv_matrix_use){.m = rows, .n = columns, .components = {[PART_C] = components, components}};
    }
}

/* The operands' bits for signed components come in the order of the parts. */
static struct spirv_matrix_use use_of_product(struct module *m, const struct inst *product) {
    const uint32_t operands = inst_arg(product, 3);
    struct spirv_matrix_use use = use_of_type(m, module_def(m, product->type));
    use.k = constant_arg(m, module_type_of(m, inst_arg(product, PART_A)), MATRIX_COLUMNS);
    for (uint32_t part = PART_A; part <= PART_RESULT; part++) {
        const uint32_t value = part == PART_RESULT ? product->id : inst_arg(product, part);
        use.components[part] = component_of(m, module_type_of(m, value), operands >> part & 1);
    }
    use.is_product = true;
    use.saturates = operands & SpvCooperativeMatrixOperandsSaturatingAccumulationKHRMask;
    return use;
}

bool reflect_matrices(const struct reflection *r) {
    struct module *m = r->m;
    struct spirv_interface *out = r->out;
    size_t count = 0;
    EACH_INST(type, m, SECTION_TYPES) count += type->op == SpvOpTypeCooperativeMatrixKHR;
    if (!count) return true;
    EACH_CODE(inst, &r->entry) count += inst->op == SpvOpCooperativeMatrixMulAddKHR;
    if (!(out->matrices = module_alloc_in(m, &out->memory, count, sizeof *out->matrices))) return false;
    EACH_INST(type, m, SECTION_TYPES) {
        if (type->op != SpvOpTypeCooperativeMatrixKHR) continue;
        if (r->entry.stage != SPIRV_COMPUTE || constant_arg(m, type, MATRIX_SCOPE) != SpvScopeSubgroup)
            module_refuse(m, REFUSED_MATRIX_SCOPE, "it has a cooperative matrix");
        out->matrices[out->matrix_count++] = use_of_type(m, type);
    }
    EACH_CODE(inst, &r->entry) {
        if (inst->op == SpvOpCooperativeMatrixMulAddKHR) out->matrices[out->matrix_count++] = use_of_product(m, inst);
    }
    return !m->failed;
}

bool spirv_matrix_fits(const struct spirv_matrix_use *use, const pawl_matrix_shape *shape) {
    const pawl_component components[] = {shape->a, shape->b, shape->c, shape->result};
    uint32_t matches = 0;
    for (size_t part = 0; part < COUNT(components); part++) matches += use->components[part] >> components[part] & 1;
    if (use->is_product ? matches < COUNT(components) || use->saturates != shape->saturates : !matches) return false;
    return (!use->m || use->m == shape->m) && (!use->n || use->n == shape->n) && (!use->k || use->k == shape->k);
}

void spirv_matrix_describe(const struct spirv_matrix_use *use, char *text, size_t size) {
    static const char *const parts[] = {"A", "B", "C", "a result"};
    static const char *const components[] = {"float16", "float32", "float64", "int8",   "int16", "int32",
                                             "int64",   "uint8",   "uint16",  "uint32", "uint64"};
    const uint32_t sides[][2] = {{use->m, use->k}, {use->k, use->n}, {use->m, use->n}, {use->m, use->n}};
    *text = '\0';
    for (uint32_t part = PART_A; part <= (use->is_product ? PART_RESULT : PART_C); part++)
        if (use->components[part])
            text_append(text, size, "%s%s of %" PRIu32 " by %" PRIu32 " %s", *text ? ", " : "", parts[part],
                        sides[part][0], sides[part][1], components[lowest_bit(use->components[part])]);
    if (use->saturates) text_append(text, size, " that saturates");
}
