/* A layout owns its types and names, so they are changed in place. */
#include "source_names.h"

#include <string.h>

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static const char *without(const char *text, const char *start) {
    return starts_with(text, start) ? text + strlen(start) : text;
}

static bool is_wrapper(const struct spirv_type *type) {
    return type->kind == SPIRV_TYPE_STRUCT && type->member_count == 1 &&
           (starts_with(type->name, "_MatrixStorage_") || starts_with(type->name, "_Array_"));
}

static void cut_ending(const char *name, const char *ending) {
    const size_t length = strlen(name), tail = strlen(ending);
    if (length > tail && strcmp(name + length - tail, ending) == 0) ((char *)name)[length - tail] = '\0';
}

static const struct spirv_type *restore_type(const struct spirv_type *given) {
    while (is_wrapper(given)) given = given->members[0].type;
    struct spirv_type *type = (struct spirv_type *)given;
    if (type->element) type->element = restore_type(type->element);
    if (type->kind != SPIRV_TYPE_STRUCT) return type;
    type->name = without(without(without(type->name, "type."), "ConstantBuffer."), "PushConstant.");
    cut_ending(type->name, "_std140");
    cut_ending(type->name, "_std430");
    cut_ending(type->name, "_natural");
    struct spirv_member *members = (struct spirv_member *)type->members;
    for (uint32_t i = 0; i < type->member_count; i++) members[i].type = restore_type(members[i].type);
    return type;
}

/* A structured buffer is a block without a name of its own, around one run-time array. */
static void name_buffer(const struct spirv_binding *binding, struct spirv_type *block) {
    if (!binding->stride || block->member_count != 1 || !strstr(block->name, "Buffer")) return;
    block->name = binding->name;
    ((struct spirv_member *)block->members)->name = "data";
}

void restore_source_names(struct spirv_interface *interface, struct spirv_layout *layout) {
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS; i++) {
        interface->inputs[i].name = without(interface->inputs[i].name, "in.var.");
        interface->outputs[i].name = without(interface->outputs[i].name, "out.var.");
        const char *dot = strrchr(interface->inputs[i].name, '.'); /* after the name of Slang's parameter */
        if (dot) interface->inputs[i].name = dot + 1;
    }
    for (uint32_t i = 0; i < interface->binding_count; i++) {
        struct spirv_type *block = (struct spirv_type *)layout->blocks[i];
        if (!block || is_wrapper(block)) continue;
        restore_type(block);
        name_buffer(&interface->bindings[i], block);
    }
}
