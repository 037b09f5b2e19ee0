#include "structs.h"

#include <ctype.h>
#include <string.h>

/* A declaration reads: base name dimensions. */
struct c_type {
    const char *base, *dimensions;
    uint64_t size, alignment;
};

struct c_field {
    const char *name;
    uint64_t offset;
    struct c_type type;
};

struct c_struct {
    const char *wanted, *body; /* `body` is NULL until it has been written */
    struct c_type type;
};

struct structs {
    struct writer *w;
    struct c_struct *all; /* by spirv_type.index */
    uint32_t count;
    bool started;
};

static const char assertion_macro[] = "\n#ifndef PAWL_EXACT\n"
                                      "#ifdef __cplusplus\n"
                                      "#define PAWL_EXACT(test) static_assert(test, \"the shader's layout differs\")\n"
                                      "#else\n"
                                      "#define PAWL_EXACT(test) _Static_assert(test, \"the shader's layout differs\")\n"
                                      "#endif\n"
                                      "#endif\n";

const char *take_macro(struct writer *w, const char *ending) {
    return scope_take(w->strings, &w->file,
                      print(w->strings, "%s_%s", words_of(w->strings, w->prefix, UPPER_CASE), ending));
}

static void start_paragraph(struct structs *s) {
    text_add(s->w->out, "%s\n", s->started ? "" : assertion_macro);
    s->started = true;
}

/* ---- Types ---- */

static struct c_type struct_type(struct structs *s, const struct spirv_type *type);

static struct c_type array_of(struct structs *s, struct c_type element, uint64_t count) {
    element.dimensions = print(s->w->strings, "[%" PRIu64 "]%s", count, element.dimensions);
    element.size = multiply_saturating(element.size, count);
    return element;
}

static struct c_type bytes(struct structs *s, uint64_t size) {
    return array_of(s, (struct c_type){.base = "uint8_t", .dimensions = "", .size = 1, .alignment = 1}, size);
}

/* C has no 16-bit float, so that one is given as its bits. */
static struct c_type scalar_type(struct structs *s, const struct spirv_type *type) {
    const char *base =
        print(s->w->strings, "%sint%" PRIu64 "_t", type->scalar == SPIRV_SINT ? "" : "u", type->size * 8);
    if (type->scalar == SPIRV_FLOAT && type->size >= 4) base = type->size == 4 ? "float" : "double";
    return (struct c_type){.base = base, .dimensions = "", .size = type->size, .alignment = type->size};
}

static struct c_type c_type_of(struct structs *s, const struct spirv_type *type);

/* A type whose size is the array's stride. Scalars and vectors get there by having spare components. */
static struct c_type element_type(struct structs *s, const struct spirv_type *array) {
    const struct spirv_type *element = array->element;
    const struct c_type type = c_type_of(s, element);
    if (type.size == array->stride) return type;
    if (element->kind == SPIRV_TYPE_VECTOR) element = element->element;
    if (element->kind != SPIRV_TYPE_SCALAR || array->stride % element->size) return bytes(s, array->stride);
    return array_of(s, scalar_type(s, element), array->stride / element->size);
}

static struct c_type c_type_of(struct structs *s, const struct spirv_type *type) {
    if (type->kind == SPIRV_TYPE_SCALAR) return scalar_type(s, type);
    if (type->kind == SPIRV_TYPE_STRUCT) return struct_type(s, type);
    return array_of(s, element_type(s, type), type->count);
}

/* For a member whose last padding holds something else: all its scalars in a row, or its bytes. */
static struct c_type flat_type(struct structs *s, const struct spirv_member *member) {
    const struct spirv_type *leaf = member->type;
    while (leaf->element) leaf = leaf->element;
    if (leaf->kind != SPIRV_TYPE_SCALAR || (member->offset | member->type->size) % leaf->size)
        return bytes(s, member->type->size);
    return array_of(s, scalar_type(s, leaf), member->type->size / leaf->size);
}

/* ---- Structs ---- */

static bool is_runtime_array(const struct spirv_member *member) {
    return member->type->kind == SPIRV_TYPE_ARRAY && member->type->count == 0;
}

/* Names that are fine as they are go first, so that "class_" keeps its own and "class" has to move on. */
static void name_fields(struct strings *strings, const struct spirv_member *members, uint32_t count,
                        struct scope *scope, struct c_field *fields) {
    for (uint32_t i = 0; i < count; i++)
        if (is_free_identifier(members[i].name) && !scope_has(scope, members[i].name))
            fields[i].name = scope_take(strings, scope, members[i].name);
    for (uint32_t i = 0; i < count; i++) {
        if (fields[i].name) continue;
        const char *words = words_of(strings, members[i].name, AS_WRITTEN);
        if (!isalpha((unsigned char)*words)) words = print(strings, "member%" PRIu32, i);
        fields[i].name = scope_take(strings, scope, words);
    }
}

static void add_field(struct text *body, const char *name, struct c_type type) {
    text_add(body, "    %s %s%s;\n", type.base, name, type.dimensions);
}

static void add_padding(struct structs *s, struct text *body, struct scope *scope, uint64_t from, uint64_t to) {
    struct strings *strings = s->w->strings;
    if (to > from)
        add_field(body, scope_take(strings, scope, print(strings, "_pad%" PRIu64, from)), bytes(s, to - from));
}

/* Gives each field a type that fits before the next one, or before `limit`. Returns the struct's alignment. */
static uint64_t type_fields(struct structs *s, const struct spirv_member *members, uint32_t count, uint64_t limit,
                            struct c_field *fields) {
    uint64_t alignment = 1;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t offset = members[i].offset, next = i + 1 < count ? members[i + 1].offset : limit;
        struct c_type type = c_type_of(s, members[i].type);
        if (offset % type.alignment || !range_fits(offset, type.size, next)) type = flat_type(s, &members[i]);
        fields[i] = (struct c_field){.offset = offset, .type = type};
        alignment = MAX(alignment, type.alignment);
    }
    return alignment;
}

static const char *body_of(struct structs *s, const struct spirv_member *members, uint32_t count, uint64_t size,
                           struct c_field *fields) {
    struct strings *strings = s->w->strings;
    struct scope scope = {.outer = &s->w->file};
    struct text body = {.heap = strings->heap};
    name_fields(strings, members, count, &scope, fields);
    uint64_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        add_padding(s, &body, &scope, end, fields[i].offset);
        add_field(&body, fields[i].name, fields[i].type);
        end = fields[i].offset + fields[i].type.size;
    }
    add_padding(s, &body, &scope, end, size);
    const char *kept = print(strings, "%s", text_string(&body));
    strings->failed |= body.failed;
    text_free(&body);
    vec_free(strings->heap, &scope.names);
    return kept;
}

/* One struct of the source is several in SPIR-V, one for each layout that it is used in. Equal ones share a name. */
static void declare(struct structs *s, struct c_struct *made, const char *body, const struct c_field *fields,
                    uint32_t count) {
    for (const struct c_struct *other = s->all; other != s->all + s->count; other++)
        if (other->body && !strcmp(other->wanted, made->wanted) && !strcmp(other->body, body))
            made->type.base = other->type.base;
    made->body = body;
    if (made->type.base) return;

    const char *name = made->type.base = scope_take(s->w->strings, &s->w->file, made->wanted);
    start_paragraph(s);
    text_add(s->w->out, "typedef struct %s {\n%s} %s;\n", name, body, name);
    for (uint32_t i = 0; i < count; i++)
        text_add(s->w->out, "PAWL_EXACT(offsetof(%s, %s) == %" PRIu64 ");\n", name, fields[i].name, fields[i].offset);
    text_add(s->w->out, "PAWL_EXACT(sizeof(%s) == %" PRIu64 ");\n", name, made->type.size);
}

/* What a struct's use asks of its size. */
struct sizing {
    uint64_t wanted;   /* 0: as small as C can make it */
    uint64_t limit;    /* no member may reach past this */
    uint64_t rounding; /* for when C cannot give the wanted size */
};

/* Declares the struct of the first `count` members, after the structs that they need. */
static struct c_type write_struct(struct structs *s, const struct spirv_type *type, const char *name, uint32_t count,
                                  struct sizing sizing) {
    struct c_struct *made = &s->all[type->index];
    if (made->body) return made->type;
    struct c_field *fields = mem_alloc(s->w->strings->heap, count, sizeof *fields);
    s->w->strings->failed |= !fields;
    if (!fields || !count) {
        mem_free(s->w->strings->heap, fields);
        return bytes(s, MAX(type->size, 1));
    }
    const uint64_t alignment = type_fields(s, type->members, count, sizing.limit, fields);
    uint64_t size = align_up(MAX(fields[count - 1].offset + fields[count - 1].type.size, sizing.wanted), alignment);
    if (size != sizing.wanted) size = align_up(size, sizing.rounding);
    made->wanted = name;
    made->type = (struct c_type){.dimensions = "", .size = size, .alignment = alignment};
    declare(s, made, body_of(s, type->members, count, size, fields), fields, count);
    mem_free(s->w->strings->heap, fields);
    return made->type;
}

/* prefix_name, or prefix_<stand_in><number> where the module has no name. */
static const char *type_name(struct writer *w, const char *name, const char *stand_in, uint32_t number) {
    const char *words = words_of(w->strings, name, LOWER_CASE);
    if (*words) return print(w->strings, "%s_%s", w->prefix, words);
    return print(w->strings, "%s_%s%" PRIu32, w->prefix, stand_in, number);
}

static struct c_type struct_type(struct structs *s, const struct spirv_type *type) {
    const uint64_t stride = type->array_stride;
    return write_struct(s, type, type_name(s->w, type->name, "struct", type->index), type->member_count,
                        (struct sizing){.wanted = stride, .limit = stride ? stride : UINT64_MAX, .rounding = 1});
}

/* ---- Blocks ---- */

/* C++ has no flexible array members, so the array that ends a block becomes an element type and an offset. */
static void write_runtime_array(struct structs *s, const char *block, const struct spirv_member *member) {
    struct writer *w = s->w;
    const struct c_type element = element_type(s, member->type);
    const char *words = words_of(w->strings, member->name, LOWER_CASE);
    const char *name = scope_take(w->strings, &w->file, print(w->strings, "%s_%s", block, *words ? words : "element"));
    const char *upper = words_of(w->strings, name + strlen(w->prefix), UPPER_CASE);
    start_paragraph(s);
    text_add(w->out, "/* An element of the run-time array, and where the first one lies. */\n");
    text_add(w->out, "typedef %s %s%s;\n", element.base, name, element.dimensions);
    text_add(w->out, "#define %s %" PRIu32 "\n", take_macro(w, print(w->strings, "%s_OFFSET", upper)), member->offset);
    text_add(w->out, "PAWL_EXACT(sizeof(%s) == %" PRIu32 ");\n", name, member->type->stride);
}

static void write_block(struct structs *s, const struct spirv_binding *binding, const struct spirv_type *block) {
    if (!block || !block->member_count || s->all[block->index].wanted) return;
    const char *name = type_name(s->w, block->name, "block", binding->slot);
    const struct spirv_member *last = &block->members[block->member_count - 1];
    if (is_runtime_array(last)) {
        write_struct(s, block, name, block->member_count - 1,
                     (struct sizing){.wanted = last->offset, .limit = last->offset, .rounding = 1});
        write_runtime_array(s, name, last);
    } else if (binding->resource == SPIRV_UNIFORM_BUFFER) {
        /* pawl_set_uniforms takes the block's size, or that rounded up to 16, and nothing between. */
        write_struct(s, block, name, block->member_count,
                     (struct sizing){.wanted = binding->size, .limit = align_up(binding->size, 16), .rounding = 16});
    } else {
        write_struct(s, block, name, block->member_count,
                     (struct sizing){.wanted = binding->size, .limit = UINT64_MAX, .rounding = 1});
    }
    s->all[block->index].wanted = name;
}

void write_structs(struct writer *w, const struct spirv_interface *interface, const struct spirv_layout *layout) {
    const pawl_allocator *heap = w->strings->heap;
    struct structs s = {
        .w = w, .all = mem_alloc(heap, layout->struct_count, sizeof *s.all), .count = layout->struct_count};
    w->strings->failed |= !s.all;
    for (uint32_t i = 0; s.all && i < interface->binding_count; i++)
        write_block(&s, &interface->bindings[i], layout->blocks[i]);
    for (uint32_t i = 0; s.all && i < layout->alias_count; i++) {
        struct spirv_binding binding = interface->bindings[layout->aliases[i].binding];
        const struct spirv_type *block = layout->aliases[i].block;
        const uint32_t own_size = (uint32_t)MIN(block->size, UINT32_MAX);
        binding.size = binding.resource == SPIRV_UNIFORM_BUFFER ? MAX(binding.size, own_size) : own_size;
        write_block(&s, &binding, block);
    }
    mem_free(heap, s.all);
}
