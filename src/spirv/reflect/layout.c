#include "spirv/reflect/layout.h"

#include "spirv/ir/entry.h"

#include <stdlib.h>

struct reader {
    struct module module;
    struct spirv_layout *out;
    struct spirv_type **structs; /* by id, so that each is read once however often it is used */
};

/* The decorations of the member that a type is in. They reach through arrays to a matrix. */
struct matrix_layout {
    uint32_t stride;
    bool row_major;
};

static const char *keep_name(struct reader *r, uint32_t id, uint32_t member) {
    return module_keep_name(&r->module, &r->out->memory, module_name(&r->module, id, member));
}

static struct spirv_type *keep_type(struct reader *r, struct spirv_type type) {
    struct spirv_type *copy = module_alloc_in(&r->module, &r->out->memory, 1, sizeof type);
    if (copy) *copy = type;
    return copy;
}

/* `type` has its kind, element, count and stride. */
static struct spirv_type *sequence(struct reader *r, struct spirv_type type) {
    if (!type.element) return NULL;
    if (type.count) type.size = add_saturating((uint64_t)(type.count - 1) * type.stride, type.element->size);
    return keep_type(r, type);
}

static struct spirv_type *read_scalar(struct reader *r, struct inst *type) {
    const struct inst *scalar = module_scalar(&r->module, type);
    return keep_type(r, (struct spirv_type){
                            .kind = SPIRV_TYPE_SCALAR, .scalar = scalar_kind(scalar), .size = scalar_bits(scalar) / 8});
}

static struct spirv_type *vector_of(struct reader *r, const struct spirv_type *scalar, uint64_t count) {
    if (!scalar) return NULL;
    return sequence(r, (struct spirv_type){.kind = SPIRV_TYPE_VECTOR,
                                           .element = scalar,
                                           .count = (uint32_t)count,
                                           .stride = (uint32_t)scalar->size});
}

static struct spirv_type *read_matrix(struct reader *r, struct inst *type, struct matrix_layout matrix) {
    const uint64_t columns = module_length(&r->module, type),
                   rows = module_length(&r->module, module_part(&r->module, type, 0));
    return sequence(
        r, (struct spirv_type){.kind = SPIRV_TYPE_MATRIX,
                               .element = vector_of(r, read_scalar(r, type), matrix.row_major ? columns : rows),
                               .count = (uint32_t)(matrix.row_major ? rows : columns),
                               .stride = matrix.stride,
                               .row_major = matrix.row_major});
}

static struct spirv_type *read_type(struct reader *r, struct inst *type, struct matrix_layout matrix);

static struct spirv_type *read_array(struct reader *r, struct inst *type, struct matrix_layout matrix) {
    struct module *m = &r->module;
    const uint32_t stride = module_decoration_value(m, type->id, NO_MEMBER, SpvDecorationArrayStride, 0);
    struct spirv_type *element = read_type(r, module_part(m, type, 0), matrix);
    if (element && element->kind == SPIRV_TYPE_STRUCT && !element->array_stride) element->array_stride = stride;
    return sequence(r, (struct spirv_type){.kind = SPIRV_TYPE_ARRAY,
                                           .element = element,
                                           .count = (uint32_t)module_length(m, type),
                                           .stride = stride});
}

static int by_offset(const void *left, const void *right) {
    const struct spirv_member *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static struct spirv_type *read_struct(struct reader *r, struct inst *type) {
    if (r->structs[type->id]) return r->structs[type->id];
    struct module *m = &r->module;
    struct spirv_member *members = module_alloc_in(m, &r->out->memory, type->count, sizeof *members);
    if (!members) return NULL;
    uint64_t size = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        const struct matrix_layout matrix = {
            .stride = module_decoration_value(m, type->id, i, SpvDecorationMatrixStride, 0),
            .row_major = module_decoration(m, type->id, i, SpvDecorationRowMajor) != NULL};
        members[i] = (struct spirv_member){.name = keep_name(r, type->id, i),
                                           .offset = module_decoration_value(m, type->id, i, SpvDecorationOffset, 0),
                                           .type = read_type(r, module_part(m, type, i), matrix)};
        if (!members[i].type) return NULL;
        size = MAX(size, add_saturating(members[i].offset, members[i].type->size));
    }
    qsort(members, type->count, sizeof *members, by_offset);
    return r->structs[type->id] = keep_type(r, (struct spirv_type){.kind = SPIRV_TYPE_STRUCT,
                                                                   .size = size,
                                                                   .name = keep_name(r, type->id, NO_MEMBER),
                                                                   .members = members,
                                                                   .member_count = type->count,
                                                                   .index = r->out->struct_count++});
}

static struct spirv_type *read_type(struct reader *r, struct inst *type, struct matrix_layout matrix) {
    switch (type->op) {
    case SpvOpTypeStruct: return read_struct(r, type);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return read_array(r, type, matrix);
    case SpvOpTypeMatrix: return read_matrix(r, type, matrix);
    case SpvOpTypeVector: return vector_of(r, read_scalar(r, type), module_length(&r->module, type));
    default: return read_scalar(r, type);
    }
}

static void read_blocks(struct reader *r, const struct spirv_interface *interface) {
    struct module *m = &r->module;
    EACH_INST(source, m, SECTION_SOURCES) {
        if (source->op == SpvOpSource) r->out->language = inst_arg(source, 0);
    }
    r->structs = (struct spirv_type **)module_alloc(m, m->ids.count, sizeof *r->structs);
    r->out->blocks = (const struct spirv_type **)module_alloc_in(m, &r->out->memory, interface->binding_count,
                                                                 sizeof *r->out->blocks);
    for (uint32_t i = 0; !m->failed && i < interface->binding_count; i++) {
        struct inst *type = module_element(m, module_pointee(m, interface->bindings[i].variable));
        if (type->op == SpvOpTypeStruct) r->out->blocks[i] = read_struct(r, type);
    }
}

static void read_aliases(struct reader *r, const struct spirv_interface *interface) {
    struct module *m = &r->module;
    struct spirv_layout *out = r->out;
    EACH_INST(variable, m, SECTION_VARIABLES) {
        struct inst *type = module_element(m, module_pointee(m, variable->id));
        if (!is_buffer(storage_of(variable)) || type->op != SpvOpTypeStruct) continue;
        const enum spirv_resource resource =
            is_storage_buffer(m, variable) ? SPIRV_STORAGE_BUFFER : SPIRV_UNIFORM_BUFFER;
        for (uint32_t i = 0; i < interface->binding_count && out->alias_count < SPIRV_MAX_ALIASES; i++) {
            const struct spirv_binding *is = &interface->bindings[i];
            if (is->variable == variable->id || is->slot != variable_slot(m, variable) || is->resource != resource)
                continue;
            if (!out->aliases) out->aliases = module_alloc_in(m, &out->memory, SPIRV_MAX_ALIASES, sizeof *out->aliases);
            if (m->failed) return;
            out->aliases[out->alias_count++] = (struct spirv_alias){i, read_struct(r, type)};
        }
    }
}

bool spirv_layout(const pawl_allocator *heap, struct spirv_code code, const struct spirv_interface *interface,
                  struct spirv_layout *out, struct spirv_error *error) {
    *out = (struct spirv_layout){0};
    struct reader r = {.out = out};
    if (module_read(&r.module, heap, code, error)) read_blocks(&r, interface);
    if (!r.module.failed) read_aliases(&r, interface);
    const bool ok = !r.module.failed;
    module_free(&r.module);
    return ok;
}

void spirv_layout_free(const pawl_allocator *heap, struct spirv_layout *layout) { arena_free(heap, &layout->memory); }
