#include "spirv/ir/sizes.h"

static uint64_t align_saturating(uint64_t value, uint32_t alignment) {
    return add_saturating(value, alignment - 1) & ~(uint64_t)(alignment - 1);
}

static uint32_t array_stride(const struct module *m, const struct inst *array) {
    return module_decoration_value(m, array->id, NO_MEMBER, SpvDecorationArrayStride, 0);
}

uint64_t sizes_stride(struct module *m, const struct type_size *sizes, const struct inst *array) {
    const struct type_size *element = &sizes[module_part(m, array, 0)->id];
    return array_stride(m, array) ? array_stride(m, array)
                                  : align_saturating(element->bytes, MAX(element->alignment, 1));
}

uint64_t sizes_member_offset(struct module *m, const struct type_size *sizes, const struct inst *type,
                             uint32_t member) {
    if (module_decoration(m, type->id, member, SpvDecorationOffset))
        return module_decoration_value(m, type->id, member, SpvDecorationOffset, 0);
    uint64_t offset = 0;
    for (uint32_t i = 0; i < member; i++)
        offset = align_saturating(add_saturating(offset, sizes[module_part(m, type, i)->id].bytes),
                                  MAX(sizes[module_part(m, type, i + 1)->id].alignment, 1));
    return offset;
}

/* A matrix's layout is given on the member that holds it, however many arrays lie between. */
static uint64_t element_bytes(struct module *m, const struct type_size *sizes, const struct inst *block,
                              uint32_t member) {
    struct inst *type = module_element(m, module_part(m, block, member));
    if (type->op == SpvOpTypeStruct) return sizes[type->id].block_bytes;
    if (type->op != SpvOpTypeMatrix) return sizes[type->id].bytes;
    bool row_major = module_decoration(m, block->id, member, SpvDecorationRowMajor);
    return module_length(m, row_major ? module_part(m, type, 0) : type) *
           module_decoration_value(m, block->id, member, SpvDecorationMatrixStride, 0);
}

uint64_t sizes_member_bytes(struct module *m, const struct type_size *sizes, const struct inst *block,
                            uint32_t member) {
    uint64_t bytes = 0;
    const struct inst *type = module_part(m, block, member);
    for (; type->op == SpvOpTypeArray; type = module_part(m, type, 0))
        bytes = add_saturating(bytes, multiply_saturating(module_length(m, type) - 1, array_stride(m, type)));
    if (type->op == SpvOpTypeRuntimeArray) return 0;
    return add_saturating(bytes, type->op == SpvOpTypeStruct ? sizes[type->id].extent
                                                             : element_bytes(m, sizes, block, member));
}

static bool elements_overlap(struct module *m, const struct type_size *sizes, const struct inst *array) {
    const struct inst *element = module_part(m, array, 0);
    uint64_t bytes = element->op == SpvOpTypeArray
                         ? multiply_saturating(module_length(m, element), array_stride(m, element))
                         : sizes[element->id].extent;
    return sizes[element->id].overlaps || (array_stride(m, array) && bytes > array_stride(m, array));
}

static void measure_block(struct module *m, struct type_size *sizes, const struct inst *block) {
    struct type_size *size = &sizes[block->id];
    for (uint32_t i = 0; i < block->count; i++) {
        const struct inst *type = module_part(m, block, i);
        size->overlaps |= sizes[type->id].overlaps;
        if (type->op == SpvOpTypeRuntimeArray) continue;
        bool array = type->op == SpvOpTypeArray;
        uint64_t bytes = array ? multiply_saturating(module_length(m, type), array_stride(m, type))
                               : element_bytes(m, sizes, block, i);
        uint32_t offset = module_decoration_value(m, block->id, i, SpvDecorationOffset, 0);
        uint32_t next = module_decoration_value(m, block->id, i + 1, SpvDecorationOffset, 0);
        uint64_t end = add_saturating(offset, sizes_member_bytes(m, sizes, block, i));
        size->overlaps |= (array || type->op == SpvOpTypeStruct) && next > offset && end > next;
        size->extent = MAX(size->extent, end);
        size->block_bytes = MAX(size->block_bytes, add_saturating(offset, bytes));
    }
}

static void measure_members(struct module *m, struct type_size *sizes, const struct inst *type) {
    struct type_size *size = &sizes[type->id];
    for (uint32_t i = 0; i < type->count; i++) {
        const struct type_size *member = &sizes[module_part(m, type, i)->id];
        size->bytes = add_saturating(align_saturating(size->bytes, MAX(member->alignment, 1)), member->bytes);
        size->alignment = MAX(size->alignment, member->alignment);
        size->unsized |= member->unsized;
        size->narrow |= member->narrow;
    }
    size->bytes = align_saturating(size->bytes, size->alignment);
}

/* The components that one invocation holds, in a subgroup of the usual size. */
static uint64_t matrix_share(const struct module *m, const struct inst *matrix) {
    enum { SUBGROUP_SIZE = 32 };
    uint64_t rows, columns;
    module_constant(m, inst_arg(matrix, MATRIX_ROWS), &rows);
    module_constant(m, inst_arg(matrix, MATRIX_COLUMNS), &columns);
    return MAX(multiply_saturating(rows, columns) / SUBGROUP_SIZE, 1);
}

static void measure(struct module *m, struct type_size *sizes, const struct inst *type) {
    struct type_size *size = &sizes[type->id];
    const struct type_size *part = &sizes[module_part(m, type, 0)->id];
    uint64_t length = module_length(m, type);
    size->alignment = 1;
    size->narrow = is_number_type(type) ? scalar_bits(type) < 32 : part->narrow;
    switch (type->op) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat: size->bytes = size->alignment = scalar_bits(type) / 8; break;
    case SpvOpTypeVector:
        size->bytes = part->bytes * length;
        size->alignment = part->alignment * (length == 2 ? 2 : 4);
        break;
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        if (!length && type->op == SpvOpTypeArray)
            module_fail(m, SPIRV_INVALID, "the length of one of its arrays is not a positive number");
        size->alignment = MAX(part->alignment, 1);
        size->bytes = multiply_saturating(align_saturating(part->bytes, size->alignment), MAX(length, 1));
        size->unsized = part->unsized || type->op == SpvOpTypeRuntimeArray;
        size->overlaps = elements_overlap(m, sizes, type);
        break;
    case SpvOpTypeCooperativeMatrixKHR: size->bytes = matrix_share(m, type) * part->bytes; break;
    case SpvOpTypeStruct:
        measure_members(m, sizes, type);
        measure_block(m, sizes, type);
        break;
    default: break;
    }
}

const struct type_size *sizes_measure(struct module *m) {
    struct type_size *sizes = module_alloc(m, m->ids.count, sizeof *sizes);
    if (!sizes) return NULL;
    /* A struct may come before the type of an address in it. */
    EACH_INST(type, m, SECTION_TYPES) {
        if (is_address_type(type)) sizes[type->id].bytes = sizes[type->id].alignment = sizeof(uint64_t);
    }
    EACH_INST(type, m, SECTION_TYPES) {
        if (!is_address_type(type)) measure(m, sizes, type);
    }
    return m->failed ? NULL : sizes;
}
