/* Whether a block needs scalar layout, because it breaks Vulkan's standard rules for offsets and strides. A vector may
 * not straddle 16 bytes, so whether a type keeps the rules depends on where it starts. */
#include "spirv/reflect/steps.h"

enum { ROW = 16, EVERYWHERE = UINT16_MAX };

struct packing {
    uint32_t alignment;
    uint32_t bad_starts; /* bit n: it breaks a rule if it starts n bytes past a multiple of 16 */
};

/* The bad starts of what holds `part` at this offset. */
static uint32_t held_at(struct packing part, uint64_t offset) {
    return (part.bad_starts | part.bad_starts << ROW) >> offset % ROW & EVERYWHERE;
}

static struct packing vector_packing(uint32_t scalar, uint64_t count) {
    struct packing out = {scalar * (count == 1 ? 1 : count == 2 ? 2 : 4), 0};
    for (uint32_t start = 1; start < ROW; start++)
        if (start + scalar * count > ROW) out.bad_starts |= 1u << start;
    return out;
}

static struct packing repeated(struct packing element, uint64_t count, uint32_t stride) {
    struct packing out = {element.alignment, stride % element.alignment ? EVERYWHERE : 0};
    for (uint64_t i = 0; i < (count ? MIN(count, ROW) : ROW); i++) out.bad_starts |= held_at(element, i * stride);
    return out;
}

/* `type` is that of a member of `holder`, or an element of that. `structs` is a table by id. */
static struct packing packing_of(struct module *m, const struct packing *structs, const struct inst *holder,
                                 uint32_t member, struct inst *type) {
    if (type->op == SpvOpTypeStruct) return structs[type->id];
    struct inst *part = module_part(m, type, 0);
    const uint64_t length = module_length(m, type);
    if (module_element(m, type) != type)
        return repeated(packing_of(m, structs, holder, member, part), length,
                        module_decoration_value(m, type->id, NO_MEMBER, SpvDecorationArrayStride, 0));
    const uint32_t scalar = scalar_bits(module_scalar(m, type)) / 8;
    if (type->op != SpvOpTypeMatrix) return vector_packing(scalar, MAX(length, 1));
    const bool row_major = module_decoration(m, holder->id, member, SpvDecorationRowMajor);
    return repeated(vector_packing(scalar, row_major ? length : module_length(m, part)), 1,
                    module_decoration_value(m, holder->id, member, SpvDecorationMatrixStride, 0));
}

static struct packing struct_packing(const struct reflection *r, const struct packing *structs,
                                     const struct inst *type) {
    struct module *m = r->m;
    struct packing out = {1, 0};
    for (uint32_t i = 0; i < type->count; i++) {
        struct inst *part = module_part(m, type, i);
        const struct packing member = packing_of(m, structs, type, i, part);
        const uint32_t offset = module_decoration_value(m, type->id, i, SpvDecorationOffset, 0);
        const uint32_t next = module_decoration_value(m, type->id, i + 1, SpvDecorationOffset, 0);
        out.alignment = MAX(out.alignment, member.alignment);
        out.bad_starts |= held_at(member, offset);
        if (part->op == SpvOpTypeVector) continue;
        /* Nothing may lie in the padding that ends a struct, an array or a matrix. */
        const uint64_t padded = align_up(sizes_member_bytes(m, r->sizes, type, i), member.alignment);
        if (offset % member.alignment || (next > offset && next - offset < padded)) out.bad_starts = EVERYWHERE;
    }
    return out;
}

bool reflect_packing(const struct reflection *r) {
    struct module *m = r->m;
    struct packing *structs = module_alloc(m, m->ids.count, sizeof *structs);
    if (!structs) return false;
    EACH_INST(type, m, SECTION_TYPES) {
        if (type->op == SpvOpTypeStruct) structs[type->id] = struct_packing(r, structs, type);
    }
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (module_id(m, variable->id)->used && is_resource(storage_of(variable)) &&
            structs[module_element(m, module_pointee(m, variable->id))->id].bad_starts & 1)
            r->out->needs |= PAWL_FEATURE_SCALAR_LAYOUT;
    }
    return true;
}
