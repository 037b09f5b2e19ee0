#include "spirv/reflect/steps.h"

struct location_walk {
    const struct reflection *r;
    struct spirv_location *locations;
    uint64_t *distances; /* so far */
    const char *name;
    uint32_t location, component;
};

static void add_vector(struct location_walk *walk, struct inst *type) {
    struct module *m = walk->r->m;
    const struct inst *scalar = module_scalar(m, type);
    if (walk->location >= SPIRV_MAX_LOCATIONS) {
        module_fail(m, SPIRV_PAST_LIMIT, "\"%s\" reaches past location %d", walk->name, SPIRV_MAX_LOCATIONS - 1);
    } else if (scalar_bits(scalar) != 32 && scalar_bits(scalar) != 16) {
        module_refuse(m, REFUSED_WIDE_LOCATION, "\"%s\" (location %" PRIu32 ") has components of %" PRIu32 " bits",
                      walk->name, walk->location, scalar_bits(scalar));
    } else {
        struct spirv_location *location = &walk->locations[walk->location++];
        uint32_t end = walk->component + (uint32_t)MAX(module_length(m, type), 1);
        if (!location->components) location->name = module_keep_name(m, &walk->r->out->memory, walk->name);
        location->scalar = scalar_kind(scalar);
        location->components = MAX(location->components, end);
        location->mask |= (uint32_t)(bit(MIN(end, 4)) - bit(MIN(walk->component, 4)));
    }
}

/* A built-in takes no location, but distances have a limit of their own. Compilers declare both kinds, used or not. */
static bool check_builtin(const struct location_walk *walk, uint32_t id, uint32_t member, const struct inst *type) {
    struct module *m = walk->r->m;
    if ((is_builtin(m, id, member, SpvBuiltInClipDistance) && module_has_capability(m, SpvCapabilityClipDistance)) ||
        (is_builtin(m, id, member, SpvBuiltInCullDistance) && module_has_capability(m, SpvCapabilityCullDistance)))
        *walk->distances = add_saturating(*walk->distances, module_length(m, type));
    if (*walk->distances > SPIRV_MAX_DISTANCES)
        module_fail(m, SPIRV_PAST_LIMIT, "it has more than %d clip and cull distances", SPIRV_MAX_DISTANCES);
    if (is_builtin(m, id, member, SpvBuiltInViewportIndex)) /* one capability allows both this and the layer */
        module_refuse(m, REFUSED_CAPABILITY, "it needs the capability MultiViewport");
    return module_decoration(m, id, member, SpvDecorationBuiltIn);
}

static void apply_decorations(struct location_walk *walk, uint32_t id, uint32_t member) {
    const struct module *m = walk->r->m;
    const char *name = module_name(m, id, member);
    if (*name) walk->name = name;
    walk->location = module_decoration_value(m, id, member, SpvDecorationLocation, walk->location);
    walk->component = module_decoration_value(m, id, member, SpvDecorationComponent, 0);
}

static void add_type(struct location_walk *walk, struct inst *type) {
    struct module *m = walk->r->m;
    bool is_struct = type->op == SpvOpTypeStruct;
    if (!is_aggregate(type)) {
        add_vector(walk, type);
        return;
    }
    for (uint64_t i = 0; i < module_length(m, type) && !m->failed; i++) {
        uint32_t before = walk->location;
        if (is_struct && check_builtin(walk, type->id, (uint32_t)i, module_part(m, type, i))) continue;
        if (is_struct) apply_decorations(walk, type->id, (uint32_t)i);
        add_type(walk, module_part(m, type, i));
        if (!is_struct && walk->location == before) /* nothing would limit its length */
            module_refuse(m, REFUSED_EMPTY_LOCATION, "\"%s\" is an array whose elements take no locations of their own",
                          walk->name);
    }
}

static void add_second_source(const struct location_walk *walk, uint32_t index, struct inst *type) {
    struct module *m = walk->r->m;
    if (index != 1 || walk->location || type->op != SpvOpTypeVector || module_length(m, type) != 4 ||
        scalar_kind(module_scalar(m, type)) != SPIRV_FLOAT || scalar_bits(module_scalar(m, type)) > 32)
        module_refuse(m, REFUSED_SECOND_SOURCE, "\"%s\" is such a second source", walk->name);
    walk->r->out->needs |= PAWL_FEATURE_DUAL_SOURCE_BLEND;
}

bool reflect_locations(const struct reflection *r) {
    struct module *m = r->m;
    uint64_t distances = 0;
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS; i++) r->out->inputs[i].name = r->out->outputs[i].name = "";
    for (uint32_t i = r->entry.first_variable; i < r->entry.declaration->count; i++) {
        const struct inst *variable = module_def(m, r->entry.declaration->args[i]);
        bool input = storage_of(variable) == SpvStorageClassInput;
        if (!is_stage_io(storage_of(variable))) continue;
        struct location_walk walk = {r, input ? r->out->inputs : r->out->outputs, &distances, .name = ""};
        if (check_builtin(&walk, variable->id, NO_MEMBER, module_pointee(m, variable->id))) continue;
        apply_decorations(&walk, variable->id, NO_MEMBER);
        const uint32_t index = module_decoration_value(m, variable->id, NO_MEMBER, SpvDecorationIndex, 0);
        struct inst *type = module_pointee(m, variable->id);
        const bool per_vertex = module_decoration(m, variable->id, NO_MEMBER, SpvDecorationPerVertexKHR);
        if (index) add_second_source(&walk, index, type);
        else add_type(&walk, per_vertex && type->op == SpvOpTypeArray ? module_part(m, type, 0) : type);
    }
    return !m->failed;
}
