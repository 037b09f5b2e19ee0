#include "spirv/merge/inputs.h"

static uint32_t build_vector(struct module *m, const struct input_values *values, struct inst *type, uint32_t location,
                             uint32_t first) {
    const struct inst *scalar = module_scalar(m, type);
    uint32_t count = (uint32_t)MAX(module_length(m, type), 1), parts[INPUT_COMPONENTS] = {0};
    if (location >= SPIRV_MAX_LOCATIONS || !is_number_type(scalar) || scalar_bits(scalar) != 32 ||
        (uint64_t)first + count > INPUT_COMPONENTS || !values->at[location][first + count - 1])
        return module_fail(m, SPIRV_UNSUPPORTED, "it has no value for its input at location %" PRIu32, location);
    for (uint32_t i = 0; i < count; i++) parts[i] = emit_cast(m, scalar->id, values->at[location][first + i]);
    return type == scalar ? parts[0] : emit(m, SpvOpCompositeConstruct, type->id, (struct words){parts, count});
}

static uint32_t build_value(struct module *m, const struct input_values *values, struct inst *type, uint32_t *location,
                            uint32_t component) {
    if (type->op != SpvOpTypeArray && type->op != SpvOpTypeMatrix)
        return build_vector(m, values, type, (*location)++, component);
    uint32_t parts[SPIRV_MAX_LOCATIONS], count = (uint32_t)MIN(module_length(m, type), SPIRV_MAX_LOCATIONS);
    for (uint32_t i = 0; i < count && !m->failed; i++)
        parts[i] = build_value(m, values, module_part(m, type, 0), location, component);
    return m->failed ? 0 : emit(m, SpvOpCompositeConstruct, type->id, (struct words){parts, count});
}

void replace_input(struct module *m, struct inst *variable, uint32_t value) {
    edit_storage(m, variable, SpvStorageClassPrivate);
    edit_remove_notes(m, variable->id);
    emit_store(m, variable->id, value);
}

void replace_inputs(struct module *m, uint32_t first_new_id, const struct input_values *values) {
    EACH_INST(variable, m, SECTION_VARIABLES) {
        if (variable->op != SpvOpVariable || variable->id >= first_new_id ||
            storage_of(variable) != SpvStorageClassInput ||
            !module_decoration(m, variable->id, NO_MEMBER, SpvDecorationLocation))
            continue;
        uint32_t location = module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationLocation, 0);
        const uint32_t component = module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationComponent, 0);
        if (!module_id(m, variable->id)->used) edit_remove(m, variable);
        else replace_input(m, variable, build_value(m, values, module_pointee(m, variable->id), &location, component));
    }
}
