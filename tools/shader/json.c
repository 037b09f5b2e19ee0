#include "json.h"

#include "spirv/reflect/describe.h"
#include "util/escape.h"

static const char *const scalars[] = {[PAWL_SCALAR_FLOAT] = "float",
                                      [PAWL_SCALAR_SINT] = "sint",
                                      [PAWL_SCALAR_UINT] = "uint",
                                      [PAWL_SCALAR_BOOL] = "bool"};

static const char *truth(bool value) { return value ? "true" : "false"; }

/* Starts item `index` of a list, on a line of its own, as an object whose first key is "name". */
static void open_item(struct text *out, uint32_t index, int indent, const char *name) {
    text_add(out, "%s\n%*s{\"name\": \"", index ? "," : "", indent, "");
    text_add_json(out, name);
    text_add(out, "\"");
}

static void write_type(struct text *out, const pawl_type_info *type, int indent) {
    static const char *const kinds[] = {[PAWL_TYPE_SCALAR] = "scalar",
                                        [PAWL_TYPE_VECTOR] = "vector",
                                        [PAWL_TYPE_MATRIX] = "matrix",
                                        [PAWL_TYPE_ARRAY] = "array",
                                        [PAWL_TYPE_STRUCT] = "struct"};
    text_add(out, "{\"kind\": \"%s\", \"size\": %" PRIu64, kinds[type->kind], type->size);
    if (type->kind == PAWL_TYPE_SCALAR) text_add(out, ", \"scalar\": \"%s\"", scalars[type->scalar]);
    if (type->kind == PAWL_TYPE_MATRIX) text_add(out, ", \"row_major\": %s", truth(type->row_major));
    if (type->element) {
        text_add(out, ", \"count\": %" PRIu32 ", \"stride\": %" PRIu32 ", \"element\": ", type->count, type->stride);
        write_type(out, type->element, indent);
    }
    if (type->kind == PAWL_TYPE_STRUCT) {
        text_add(out, ", \"name\": \"");
        text_add_json(out, type->name);
        text_add(out, "\", \"members\": [");
        for (uint32_t i = 0; i < type->member_count; i++) {
            open_item(out, i, indent + 2, type->members[i].name);
            text_add(out, ", \"offset\": %" PRIu32 ", \"type\": ", type->members[i].offset);
            write_type(out, type->members[i].type, indent + 2);
            text_add(out, "}");
        }
        text_add(out, "]");
    }
    text_add(out, "}");
}

static void write_slot(struct text *out, const pawl_slot_info *slot) {
    static const char *const kinds[] = {[PAWL_BINDING_UNIFORMS] = "uniforms",
                                        [PAWL_BINDING_STORAGE_BUFFER] = "storage_buffer",
                                        [PAWL_BINDING_TEXTURE_SAMPLER] = "texture_sampler",
                                        [PAWL_BINDING_TEXTURE] = "texture",
                                        [PAWL_BINDING_SAMPLER] = "sampler",
                                        [PAWL_BINDING_STORAGE_TEXTURE] = "storage_texture"};
    static const char *const shapes[] = {[PAWL_TEXTURE_2D] = "2d",
                                         [PAWL_TEXTURE_2D_ARRAY] = "2d_array",
                                         [PAWL_TEXTURE_CUBE] = "cube",
                                         [PAWL_TEXTURE_CUBE_ARRAY] = "cube_array",
                                         [PAWL_TEXTURE_3D] = "3d"};
    text_add(out, ", \"slot\": %" PRIu32 ", \"kind\": \"%s\", \"count\": %" PRIu32 ", \"used\": %s, \"writes\": %s",
             slot->slot, kinds[slot->kind], slot->count, truth(slot->used), truth(slot->writes));
    if (slot->kind == PAWL_BINDING_UNIFORMS || slot->kind == PAWL_BINDING_STORAGE_BUFFER) {
        text_add(out, ", \"size\": %" PRIu32 ", \"stride\": %" PRIu32 ", \"block\": %s", slot->size, slot->stride,
                 slot->block ? "" : "null");
        if (slot->block) write_type(out, slot->block, 4);
        return;
    }
    text_add(out, ", \"compares\": %s", truth(slot->compares));
    if (slot->kind != PAWL_BINDING_SAMPLER)
        text_add(out, ", \"texture_kind\": \"%s\", \"scalar\": \"%s\", \"multisampled\": %s",
                 shapes[slot->texture_kind], scalars[slot->scalar], truth(slot->multisampled));
}

static void write_locations(struct text *out, const char *key, const pawl_location_info *locations, uint32_t count) {
    text_add(out, "],\n  \"%s\": [", key);
    for (uint32_t i = 0; i < count; i++) {
        open_item(out, i, 4, locations[i].name);
        text_add(out, ", \"location\": %" PRIu32 ", \"scalar\": \"%s\", \"components\": %" PRIu32 "}",
                 locations[i].location, scalars[locations[i].scalar], locations[i].components);
    }
}

void write_json(const struct shader *shader, struct text *out) {
    static const char *const stages[] = {
        [PAWL_STAGE_VERTEX] = "vertex", [PAWL_STAGE_FRAGMENT] = "fragment", [PAWL_STAGE_COMPUTE] = "compute"};
    const pawl_shader_info *info = spirv_describe(out->heap, shader->interface, shader->layout);
    out->failed |= !info;
    if (!info) return;
    text_add(out, "{\n  \"entry\": \"");
    text_add_json(out, info->entry);
    text_add(out, "\",\n  \"stage\": \"%s\",\n", stages[info->stage]);
    if (info->stage == PAWL_STAGE_COMPUTE)
        text_add(out, "  \"workgroup\": [%" PRIu32 ", %" PRIu32 ", %" PRIu32 "],\n", info->workgroup[0],
                 info->workgroup[1], info->workgroup[2]);
    text_add(out, "  \"features\": [");
    for (pawl_features rest = info->features; rest; rest &= rest - 1)
        text_add(out, "%s\"%s\"", rest == info->features ? "" : ", ", pawl_feature_name(bit(lowest_bit(rest))));
    text_add(out, "],\n  \"slots\": [");
    for (uint32_t i = 0; i < info->slot_count; i++) {
        open_item(out, i, 4, info->slots[i].name);
        write_slot(out, &info->slots[i]);
        text_add(out, "}");
    }
    write_locations(out, "inputs", info->inputs, info->input_count);
    write_locations(out, "outputs", info->outputs, info->output_count);
    text_add(out, "],\n  \"constants\": [");
    for (uint32_t i = 0; i < info->constant_count; i++) {
        const pawl_constant_info *constant = &info->constants[i];
        open_item(out, i, 4, constant->name);
        text_add(out, ", \"id\": %" PRIu32 ", \"scalar\": \"%s\", \"bits\": %" PRIu32 "}", constant->id,
                 scalars[constant->scalar], constant->bits);
    }
    text_add(out, "]\n}\n");
}
