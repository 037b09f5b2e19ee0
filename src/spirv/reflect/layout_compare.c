#include "spirv/reflect/layout.h"

/* A member, and where it lies in its block or its array's element. */
struct field {
    const struct spirv_type *type;
    uint64_t offset;
    const char *name;
};

struct comparison {
    bool same_language;
    struct text *members;
};

/* A run-time array has no end, and nor has a struct that ends in one. */
static uint64_t end_of(struct field at) {
    const struct spirv_type *last = at.type;
    if (last->kind == SPIRV_TYPE_STRUCT && last->member_count) last = last->members[last->member_count - 1].type;
    return last->kind == SPIRV_TYPE_ARRAY && !last->count ? UINT64_MAX : add_saturating(at.offset, at.type->size);
}

static struct field member_of(struct field whole, uint32_t index) {
    const struct spirv_member *member = &whole.type->members[index];
    const bool is_wrapped = whole.type->member_count == 1 && *whole.name; /* as Slang wraps matrices and arrays */
    return (struct field){member->type, whole.offset + member->offset, is_wrapped ? whole.name : member->name};
}

static uint32_t first_member_past(struct field whole, uint64_t offset) {
    uint32_t low = 0, high = whole.type->member_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (end_of(member_of(whole, middle)) <= offset) low = middle + 1;
        else high = middle;
    }
    return low;
}

static void describe_scalar(const struct spirv_type *scalar, bool as_prefix, struct text *text) {
    static const char *const names[][2] = {[SPIRV_FLOAT] = {"float", ""},
                                           [SPIRV_SINT] = {"int", "i"},
                                           [SPIRV_UINT] = {"uint", "u"},
                                           [SPIRV_BOOL] = {"bool", "b"}};
    if (scalar->size != 4) text_add(text, "%" PRIu64 "-bit ", scalar->size * 8);
    text_add(text, "%s", names[scalar->scalar][as_prefix]);
}

/* In the manner of GLSL. */
static void describe(const struct spirv_type *type, struct text *text) {
    if (type->kind == SPIRV_TYPE_STRUCT) {
        text_add(text, "struct");
    } else if (type->kind == SPIRV_TYPE_ARRAY) {
        describe(type->element, text);
        if (type->count) text_add(text, "[%" PRIu32 "]", type->count);
        else text_add(text, "[]");
    } else if (type->kind == SPIRV_TYPE_MATRIX) {
        const uint32_t counts[] = {type->count, type->element->count};
        if (type->row_major) text_add(text, "row_major ");
        describe_scalar(type->element->element, true, text);
        text_add(text, "mat%" PRIu32 "x%" PRIu32, counts[type->row_major], counts[!type->row_major]);
    } else if (type->kind == SPIRV_TYPE_VECTOR) {
        describe_scalar(type->element, true, text);
        text_add(text, "vec%" PRIu32, type->count);
    } else {
        describe_scalar(type, false, text);
    }
}

static bool mismatch(const struct comparison *c, const struct field pair[2]) {
    for (int i = 0; i < 2; i++) {
        struct text *text = &c->members[i];
        text_clear(text);
        describe(pair[i].type, text);
        if (*pair[i].name) text_add(text, " \"%.*s\"", (int)text_cut(pair[i].name, 64), pair[i].name);
        text_add(text, " at offset %" PRIu64, pair[i].offset);
        if (pair[i].type->kind >= SPIRV_TYPE_MATRIX) text_add(text, " with a stride of %" PRIu32, pair[i].type->stride);
    }
    return false;
}

/* Of two types that are no structs, leaving aside their elements. A matrix may be an array of its vectors, as Slang
 * writes it. What HLSL calls a row is a column in SPIR-V, so the order is compared only within one language. */
static bool same_shape(const struct comparison *c, const struct spirv_type *a, const struct spirv_type *b) {
    if (a->kind == SPIRV_TYPE_SCALAR || b->kind == SPIRV_TYPE_SCALAR)
        return a->kind == b->kind && a->scalar == b->scalar && a->size == b->size;
    if ((a->kind == SPIRV_TYPE_VECTOR) != (b->kind == SPIRV_TYPE_VECTOR) || a->stride != b->stride) return false;
    if (a->kind == SPIRV_TYPE_ARRAY && b->kind == SPIRV_TYPE_ARRAY) return true; /* one may be the start of the other */
    return a->count == b->count && (a->kind != b->kind || !c->same_language || a->row_major == b->row_major);
}

static bool agree(const struct comparison *c, const struct field pair[2]) {
    for (int i = 0; i < 2; i++) {
        const struct field whole = pair[i], other = pair[!i];
        if (whole.type->kind != SPIRV_TYPE_STRUCT) continue;
        struct field inner[2] = {other, other};
        for (uint32_t at = first_member_past(whole, other.offset); at < whole.type->member_count; at++) {
            inner[i] = member_of(whole, at);
            if (inner[i].offset >= end_of(other)) break;
            if (!agree(c, inner)) return false;
        }
        return true;
    }
    if (pair[0].offset != pair[1].offset || !same_shape(c, pair[0].type, pair[1].type)) return mismatch(c, pair);
    if (!pair[0].type->element) return true;
    const struct field elements[] = {{pair[0].type->element, pair[0].offset, ""},
                                     {pair[1].type->element, pair[1].offset, ""}};
    if (agree(c, elements)) return true;
    /* A member of a struct says more than its array does. */
    return elements[0].type->kind != SPIRV_TYPE_STRUCT && mismatch(c, pair);
}

bool spirv_blocks_agree(const struct spirv_layout layouts[2], const uint32_t bindings[2], struct text members[2]) {
    for (int i = 0; i < 2; i++) {
        if (!layouts[i].blocks[bindings[i]]) return true;
        for (uint32_t j = 0; j < layouts[i].alias_count; j++)
            if (layouts[i].aliases[j].binding == bindings[i]) return true;
    }
    const struct comparison c = {layouts[0].language == layouts[1].language, members};
    return agree(&c,
                 (struct field[]){{layouts[0].blocks[bindings[0]], 0, ""}, {layouts[1].blocks[bindings[1]], 0, ""}});
}
