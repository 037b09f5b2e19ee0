#include "spirv/reflect/describe.h"

#include "spirv/reflect/demands.h"

#include <string.h>

#define SAME(public, own) _Static_assert((int)(public) == (int)(own), "the enums are in one order")
SAME(PAWL_STAGE_COMPUTE, SPIRV_COMPUTE);
SAME(PAWL_SCALAR_BOOL, SPIRV_BOOL);
SAME(PAWL_TYPE_STRUCT, SPIRV_TYPE_STRUCT);
SAME(PAWL_BINDING_STORAGE_TEXTURE, SPIRV_STORAGE_TEXTURE);

struct describer {
    const pawl_allocator *heap;
    struct arena *memory;
    const pawl_type_info **structs; /* by index, so that each is described once however often it is used */
    bool failed;
};

/* Zeroed. */
static void *allocate(struct describer *d, size_t count, size_t size) {
    void *memory = count ? arena_alloc(d->heap, d->memory, count * size) : NULL;
    d->failed |= count && !memory;
    return memory ? memset(memory, 0, count * size) : NULL;
}

static const pawl_type_info *describe_type(struct describer *d, const struct spirv_type *type) {
    if (!type || d->failed) return NULL;
    const bool is_struct = type->kind == SPIRV_TYPE_STRUCT;
    if (is_struct && d->structs[type->index]) return d->structs[type->index];
    pawl_member_info *members = allocate(d, type->member_count, sizeof *members);
    for (uint32_t i = 0; members && i < type->member_count; i++) {
        const struct spirv_member *member = &type->members[i];
        members[i] =
            (pawl_member_info){.name = member->name, .offset = member->offset, .type = describe_type(d, member->type)};
    }
    pawl_type_info *info = allocate(d, 1, sizeof *info);
    if (!info) return NULL;
    *info = (pawl_type_info){.kind = (pawl_type_kind)type->kind,
                             .scalar = (pawl_scalar)type->scalar,
                             .size = type->size,
                             .element = describe_type(d, type->element),
                             .count = type->count,
                             .stride = type->stride,
                             .name = is_struct ? type->name : "",
                             .members = members,
                             .member_count = type->member_count,
                             .row_major = type->row_major};
    if (is_struct) d->structs[type->index] = info;
    return info;
}

static void describe_slots(struct describer *d, const struct spirv_interface *interface,
                           const struct spirv_layout *layout, pawl_shader_info *info) {
    pawl_slot_info *slots = allocate(d, interface->binding_count, sizeof *slots);
    for (uint32_t i = 0; slots && i < interface->binding_count; i++) {
        const struct spirv_binding *b = &interface->bindings[i];
        slots[info->slot_count++] = (pawl_slot_info){.name = b->name,
                                                     .slot = b->slot,
                                                     .kind = (pawl_binding_kind)b->resource,
                                                     .count = b->is_table ? 0 : b->count,
                                                     .used = b->used,
                                                     .writes = b->writes,
                                                     .multisampled = b->multisampled,
                                                     .compares = b->compares,
                                                     .texture_kind = (pawl_texture_kind)b->shape,
                                                     .scalar = (pawl_scalar)b->scalar,
                                                     .size = MAX(b->size, b->array_offset),
                                                     .stride = b->stride,
                                                     .block = describe_type(d, layout->blocks[i])};
        if (b->used) info->features |= binding_features(b, interface->stage);
    }
    info->slots = slots;
}

static const pawl_location_info *describe_locations(struct describer *d, const struct spirv_location *all,
                                                    uint32_t *count) {
    size_t used = 0;
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS; i++) used += all[i].components != 0;
    pawl_location_info *locations = allocate(d, used, sizeof *locations);
    for (uint32_t i = 0; locations && i < SPIRV_MAX_LOCATIONS; i++)
        if (all[i].components)
            locations[(*count)++] = (pawl_location_info){.name = all[i].name,
                                                         .location = i,
                                                         .scalar = (pawl_scalar)all[i].scalar,
                                                         .components = all[i].components};
    return locations;
}

static void describe_constants(struct describer *d, const struct spirv_interface *interface, pawl_shader_info *info) {
    pawl_constant_info *constants = allocate(d, interface->constant_count, sizeof *constants);
    for (uint32_t i = 0; constants && i < interface->constant_count; i++) {
        const struct spirv_constant *c = &interface->constants[i];
        constants[info->constant_count++] =
            (pawl_constant_info){.name = c->name, .id = c->id, .scalar = (pawl_scalar)c->scalar, .bits = c->bits};
    }
    info->constants = constants;
}

const pawl_shader_info *spirv_describe(const pawl_allocator *heap, const struct spirv_interface *interface,
                                       struct spirv_layout *layout) {
    struct describer d = {.heap = heap, .memory = &layout->memory};
    d.structs = (const pawl_type_info **)allocate(&d, layout->struct_count, sizeof *d.structs);
    pawl_shader_info *info = allocate(&d, 1, sizeof *info);
    if (!info) return NULL;
    info->entry = interface->entry;
    info->stage = (pawl_stage)interface->stage;
    memcpy(info->workgroup, interface->workgroup, sizeof info->workgroup);
    info->features = shader_features(interface);
    describe_slots(&d, interface, layout, info);
    info->inputs = describe_locations(&d, interface->inputs, &info->input_count);
    info->outputs = describe_locations(&d, interface->outputs, &info->output_count);
    describe_constants(&d, interface, info);
    return d.failed ? NULL : info;
}
