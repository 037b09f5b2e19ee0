#include "report.h"

#include "names.h"
#include "spirv/reflect/describe.h"

struct report {
    struct text *out;
    struct strings strings;
    VEC(const struct spirv_type *) structs; /* those that members have mentioned, to be listed last */
};

static const char *scalar_name(struct report *r, enum spirv_scalar scalar, uint64_t bits) {
    static const char *const names[] = {
        [SPIRV_FLOAT] = "float", [SPIRV_SINT] = "int", [SPIRV_UINT] = "uint", [SPIRV_BOOL] = "bool"};
    return bits == 32 || scalar == SPIRV_BOOL ? names[scalar] : print(&r->strings, "%s%" PRIu64, names[scalar], bits);
}

static void mention(struct report *r, const struct spirv_type *type) {
    VEC_EACH(known, r->structs) {
        if (*known == type) return;
    }
    const struct spirv_type **place = vec_push(r->out->heap, &r->structs);
    if (place) *place = type;
    else r->out->failed = true;
}

static void write_type(struct report *r, const struct spirv_type *type) {
    for (; type->element; type = type->element) {
        if (type->kind == SPIRV_TYPE_VECTOR) text_add(r->out, "%" PRIu32 " x ", type->count);
        else if (type->kind == SPIRV_TYPE_MATRIX)
            text_add(r->out, "%" PRIu32 " %s", type->count, type->row_major ? "rows" : "columns");
        else if (type->count) text_add(r->out, "%" PRIu32 " elements", type->count);
        else text_add(r->out, "any number of elements");
        if (type->kind != SPIRV_TYPE_VECTOR) text_add(r->out, " (stride %" PRIu32 ") of ", type->stride);
    }
    if (type->kind == SPIRV_TYPE_SCALAR) {
        text_add(r->out, "%s", scalar_name(r, type->scalar, type->size * 8));
        return;
    }
    text_add(r->out, "struct %" PRIu32 " %s", type->index, quote(&r->strings, type->name));
    mention(r, type);
}

static void write_members(struct report *r, const struct spirv_type *type) {
    for (uint32_t i = 0; type && i < type->member_count; i++) {
        const struct spirv_member *member = &type->members[i];
        text_add(r->out, "    offset %" PRIu32 " %s: ", member->offset, quote(&r->strings, member->name));
        write_type(r, member->type);
        text_add(r->out, "\n");
    }
}

static void write_resource(struct report *r, const struct spirv_binding *b) {
    static const char *const resources[] = {[SPIRV_UNIFORM_BUFFER] = "uniform block",
                                            [SPIRV_STORAGE_BUFFER] = "storage buffer",
                                            [SPIRV_TEXTURE_SAMPLER] = "texture and sampler",
                                            [SPIRV_TEXTURE] = "texture",
                                            [SPIRV_SAMPLER] = "sampler",
                                            [SPIRV_STORAGE_TEXTURE] = "storage texture"};
    static const char *const shapes[] = {[SPIRV_2D] = "2D",
                                         [SPIRV_2D_ARRAY] = "2D array",
                                         [SPIRV_CUBE] = "cube",
                                         [SPIRV_CUBE_ARRAY] = "cube array",
                                         [SPIRV_3D] = "3D"};
    text_add(r->out, "%s", resources[b->resource]);
    if (b->resource == SPIRV_UNIFORM_BUFFER || b->resource == SPIRV_STORAGE_BUFFER)
        text_add(r->out, ", %" PRIu32 " bytes", b->size);
    else if (b->resource != SPIRV_SAMPLER)
        text_add(r->out, ", %s, %s", shapes[b->shape], scalar_name(r, b->scalar, 32));
    if (b->stride) text_add(r->out, " and %" PRIu32 " for each element", b->stride);
    if (b->count != 1) text_add(r->out, ", array of %" PRIu32, b->count);
    text_add(r->out, "%s%s%s%s\n", b->multisampled ? ", multisampled" : "", b->compares ? ", compares" : "",
             b->writes ? ", written" : "", b->used ? "" : ", unused");
}

static void write_binding(struct report *r, const struct spirv_binding *binding, const struct spirv_type *block) {
    if (binding->slot == SPIRV_SLOT_PUSH) text_add(r->out, "slot push");
    else if (binding->slot >> 8)
        text_add(r->out, "slot (%" PRIu32 ", %" PRIu32 ")", binding->slot >> 8, binding->slot & 0xff);
    else text_add(r->out, "slot %" PRIu32, binding->slot);
    text_add(r->out, " %s: ", quote(&r->strings, binding->name));
    write_resource(r, binding);
    write_members(r, block);
}

static void write_locations(struct report *r, const char *kind, const struct spirv_location *locations) {
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS; i++)
        if (locations[i].components)
            text_add(r->out, "%s %" PRIu32 " %s: %" PRIu32 " x %s\n", kind, i, quote(&r->strings, locations[i].name),
                     locations[i].components, scalar_name(r, locations[i].scalar, 32));
}

static void write_needs(struct text *out, const struct shader *shader) {
    const pawl_shader_info *info = spirv_describe(out->heap, shader->interface, shader->layout);
    out->failed |= !info;
    for (pawl_features rest = info ? info->features : 0; rest; rest &= rest - 1)
        text_add(out, "needs %s\n", pawl_feature_name(bit(lowest_bit(rest))));
}

static void write_summary(struct report *r, const struct shader *shader) {
    static const char *const stages[] = {
        [SPIRV_VERTEX] = "vertex", [SPIRV_FRAGMENT] = "fragment", [SPIRV_COMPUTE] = "compute"};
    const struct spirv_interface *interface = shader->interface;
    text_add(r->out, "%s shader, entry %s, SPIR-V 1.%" PRIu32 ", %zu bytes\n", stages[interface->stage],
             quote(&r->strings, interface->entry), shader->code.words[1] >> 8 & 0xff,
             shader->code.count * sizeof(uint32_t));
    if (interface->stage == SPIRV_COMPUTE)
        text_add(r->out, "workgroup %" PRIu32 " x %" PRIu32 " x %" PRIu32 ", %" PRIu64 " shared bytes\n",
                 interface->workgroup[0], interface->workgroup[1], interface->workgroup[2], interface->workgroup_bytes);
    write_needs(r->out, shader);
}

void write_report(const struct shader *shader, struct text *out) {
    const struct spirv_interface *interface = shader->interface;
    struct report r = {.out = out, .strings.heap = out->heap};
    write_summary(&r, shader);
    write_locations(&r, "input", interface->inputs);
    write_locations(&r, "output", interface->outputs);
    for (uint32_t i = 0; i < interface->constant_count; i++) {
        const struct spirv_constant *constant = &interface->constants[i];
        text_add(out, "constant %" PRIu32 " %s: %s\n", constant->id, quote(&r.strings, constant->name),
                 scalar_name(&r, constant->scalar, constant->bits));
    }
    for (uint32_t i = 0; i < interface->binding_count; i++)
        write_binding(&r, &interface->bindings[i], shader->layout->blocks[i]);
    for (size_t i = 0; i < r.structs.count; i++) { /* the list grows meanwhile */
        const struct spirv_type *type = r.structs.items[i];
        text_add(out, "struct %" PRIu32 " %s\n", type->index, quote(&r.strings, type->name));
        write_members(&r, type);
    }
    out->failed |= r.strings.failed;
    vec_free(out->heap, &r.structs);
    arena_free(out->heap, &r.strings.memory);
}
