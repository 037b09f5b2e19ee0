/* Blocks of random layout. The CPU never works a layout out: it fills each word with a float from -1 to 1, which is as
 * good an integer as any, and the last member has an offset that all the others surely fit before. */
#include "inputs.h"

#include <string.h>

enum { VECTOR_BYTES = 16, MAX_NESTING = 2 };

struct block {
    struct source *source;
    const char *index; /* a pattern */
    bool written;
};

static const char *element(const struct block *b, const char *path, uint32_t length) {
    return text("%s[%s %% %uu]", path, b->index, length);
}

static const char *use_vector(const struct block *b, const char *path, enum scalar scalar, uint32_t components) {
    const char *type = type_name(scalar, components);
    if (b->written) add_code(b->source, text("%s = %s(($u >> 9u).%s);", path, type, first_components(components)));
    else add_input(b->source, scalar, components, path);
    return type;
}

static const char *use_matrix(const struct block *b, const char *path) {
    const uint32_t columns = between(2, 4), rows = between(2, 4);
    const char *type = text("mat%ux%u", columns, rows);
    if (one_in(3)) use_vector(b, element(b, path, columns), SCALAR_FLOAT, rows);
    else if (one_in(3)) use_vector(b, element(b, element(b, path, columns), rows), SCALAR_FLOAT, 1);
    else if (b->written)
        add_code(b->source, text("%s = %s(mat4($U >> 9u, $U >> 10u, $U >> 11u, $U >> 12u));", path, type));
    else add_input(b->source, SCALAR_FLOAT, rows, text("(%s * $F.%s * 0.25)", path, first_components(columns)));
    return type;
}

static const char *use_members(const struct block *b, const char *path, uint32_t nesting, uint32_t *size);

static const char *use_struct(const struct block *b, const char *path, uint32_t nesting, uint32_t *size) {
    const char *type = new_name(b->source, "Struct");
    if (!b->written && one_in(3)) {
        const char *copy = new_name(b->source, "copy");
        add_code(b->source, text("%s %s = %s;", type, copy, path));
        path = copy;
    }
    declare(b->source, text("struct %s {%s };", type, use_members(b, path, nesting, size)));
    return type;
}

/* Reads or writes some part of each member. Gives their declarations, and adds a bound on their size to `size`. */
static const char *use_members(const struct block *b, const char *path, uint32_t nesting, uint32_t *size) {
    const char *members = "";
    for (uint32_t i = 0, count = between(1, MAX_NESTING + 1 - nesting); i < count; i++) {
        const uint32_t length = nesting < MAX_NESTING && one_in(3) ? between(2, 3) : 1;
        const char *member = text("%s.m%u", path, i), *type;
        if (length > 1) member = element(b, member, length);
        uint32_t each = 0;
        if (nesting < MAX_NESTING && one_in(5)) {
            type = use_struct(b, member, nesting + 1, &each);
        } else if (one_in(3)) {
            type = use_matrix(b, member);
            each = 4 * VECTOR_BYTES;
        } else {
            const enum scalar scalar = below(3);
            type = use_vector(b, member, scalar, between(1, 4));
            each = VECTOR_BYTES;
        }
        const char *qualifier = nesting == 0 && !b->written && one_in(3) ? "layout(row_major) " : "";
        members = text("%s %s%s m%u%s;", members, qualifier, type, i, length > 1 ? text("[%u]", length) : "");
        *size += length * each;
    }
    return members;
}

static const char *layout_rules(bool may_be_std430) {
    const char *packing = may_be_std430 && one_in(2) ? "std430" : "std140";
    if (one_in(4)) {
        need(PAWL_FEATURE_SCALAR_LAYOUT);
        packing = "scalar";
    }
    return one_in(4) ? text("%s, row_major", packing) : packing;
}

/* Reads the block's bytes a second time, at the same slot: as words, as bytes and halves of words, or as texels. */
static void add_alias(struct source *s, const struct input *input) {
    static const struct {
        const char *format;
        enum scalar scalar;
        uint32_t size;
    } texels[] = {{"r8ui", SCALAR_UINT, 1}, {"rg8i", SCALAR_INT, 2},          {"rgb10_a2ui", SCALAR_UINT, 4},
                  {"rg32i", SCALAR_INT, 8}, {"rgba8_snorm", SCALAR_FLOAT, 4}, {"rgba16", SCALAR_FLOAT, 8}};
    const char *name = new_name(s, s->stage == PAWL_GLSL_FRAGMENT ? "shade_alias" : "alias"),
               *slot = slot_qualifiers(input->slot);
    const uint32_t size = (uint32_t)input->size, which = below(COUNT(texels));
    if (input->kind == STORAGE_BLOCK && one_in(2)) {
        static const char *const prefixes[] = {[SCALAR_FLOAT] = "", [SCALAR_UINT] = "u", [SCALAR_INT] = "i"};
        declare(s, text("layout(%s, %s) readonly uniform %simageBuffer %s;", slot, texels[which].format,
                        prefixes[texels[which].scalar], name));
        add_input(s, texels[which].scalar, 4, text("imageLoad(%s, int($U.x %% %uu))", name, size / texels[which].size));
        return;
    }
    const uint32_t bits = one_in(3) ? 8u << below(2) : 32, count = size / (bits / 2);
    need(bits == 8 ? PAWL_FEATURE_INT8 : bits == 16 ? PAWL_FEATURE_INT16 | PAWL_FEATURE_FLOAT16 : 0);
    declare(s, text("layout(%s, std430) %s Type_%s { u%uvec4 %s[%u]; };", slot,
                    input->kind == STORAGE_BLOCK ? "readonly buffer" : "uniform", name, bits, name, count));
    add_input(s, SCALAR_UINT, 4, text("%s[$U.x %% %uu]", name, count));
}

const char *add_block(struct source *s, struct inputs *inputs, enum input_kind kind) {
    struct input *input = new_input(inputs, kind, s->stage);
    input->merges = true;
    const char *name = new_name(s, s->stage == PAWL_GLSL_FRAGMENT ? "material" : "block");
    const char *count = text("%s.count", name);
    /* Vulkan wants all invocations to use the same index into push constants. */
    const struct block block = {s, kind == PUSH_BLOCK ? count : "$U.x", false};
    uint32_t size = VECTOR_BYTES;
    const char *members = use_members(&block, name, 0, &size);
    add_input(s, SCALAR_UINT, 4, text("%s.last", name));
    add_pattern(&s->bounds, count);

    const char *rules = layout_rules(kind != UNIFORM_BLOCK);
    const char *storage = kind != STORAGE_BLOCK                        ? "uniform"
                          : s->stage == PAWL_GLSL_COMPUTE && one_in(2) ? "buffer"
                                                                       : "readonly buffer";
    declare(s, text("layout(%s, %s) %s Type_%s { uint count;%s layout(offset = %u) uvec4 last; } %s;",
                    slot_qualifiers(input->slot), rules, storage, name, members, size, name));
    input->size = size + VECTOR_BYTES;
    if (kind != PUSH_BLOCK && one_in(5)) add_alias(s, input);
    for (uint32_t i = 0; i < VERSIONS; i++) {
        uint32_t *words = scratch(input->size);
        fill_randomly(words, input->size, FLOAT);
        words[0] = between(1, 4);
        input->versions[i].bytes = words;
    }
    place_versions(input, kind == STORAGE_BLOCK ? PAWL_BUFFER_STORAGE : PAWL_BUFFER_UNIFORM);
    return count;
}

uint32_t add_output_block(struct source *s, uint32_t slot) {
    uint32_t size = 0;
    const char *type = use_struct(&(struct block){s, "$U.x", true}, "items[id]", 0, &size);
    declare(s, text("layout(%s, %s) buffer Items { %s items[]; };", slot_qualifiers(slot), layout_rules(true), type));
    return size;
}
