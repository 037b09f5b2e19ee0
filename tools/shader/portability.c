#include "portability.h"

#include "glsl/sources.h"
#include "portable/portable.h"
#include "spirv/reflect/demands.h"

#include <string.h>

/* A device that only portability bounds. */
struct ideal {
    struct adapter adapter;
    struct device_caps caps;
};

static void describe_ideal(struct ideal *out) {
    *out = (struct ideal){.adapter.is.features = UINT64_MAX};
    memset(out->adapter.limits, 0xff, sizeof out->adapter.limits);
    portable_narrow_adapter(&out->adapter, &(pawl_device_desc){0});
    for (size_t i = 0; i < COUNT(out->caps.formats); i++) out->caps.formats[i].usage = PAWL_TEXTURE_STORAGE;
    portable_narrow_caps(&out->caps, out->adapter.is.features);
}

static uint64_t count_locations(const struct spirv_location *locations) {
    uint64_t count = SPIRV_MAX_LOCATIONS;
    while (count && !locations[count - 1].components) count--;
    return count;
}

static void measure(const struct spirv_interface *interface, uint64_t demands[PAWL_LIMIT_COUNT]) {
    for (const struct spirv_binding *is = interface->bindings; is != interface->bindings + interface->binding_count;
         is++) {
        if (is->used) count_binding(is, demands);
        if (is->used && is->resource == SPIRV_UNIFORM_BUFFER)
            demands[PAWL_LIMIT_MAX_UNIFORM_SIZE] = MAX(demands[PAWL_LIMIT_MAX_UNIFORM_SIZE], is->size);
    }
    if (interface->stage != SPIRV_COMPUTE) {
        const bool is_vertex = interface->stage == SPIRV_VERTEX;
        demands[is_vertex ? PAWL_LIMIT_MAX_ATTRIBUTES : PAWL_LIMIT_MAX_VARYINGS] = count_locations(interface->inputs);
        demands[is_vertex ? PAWL_LIMIT_MAX_VARYINGS : PAWL_LIMIT_MAX_COLOR_TARGETS] =
            count_locations(interface->outputs);
        return;
    }
    const uint32_t *sides = interface->workgroup;
    for (size_t i = 0; i < 3; i++) demands[PAWL_LIMIT_MAX_WORKGROUP_X + i] = sides[i];
    demands[PAWL_LIMIT_MAX_WORKGROUP_INVOCATIONS] = multiply_saturating((uint64_t)sides[0] * sides[1], sides[2]);
    demands[PAWL_LIMIT_MAX_WORKGROUP_BYTES] = interface->workgroup_bytes;
}

static pawl_status check_demands(const struct ideal *ideal, const struct spirv_interface *interface,
                                 struct failure *failure) {
    pawl_features features = shader_features(interface);
    for (const struct spirv_binding *is = interface->bindings; is != interface->bindings + interface->binding_count;
         is++) {
        if (!is->used || is->resource != SPIRV_STORAGE_TEXTURE) continue;
        features |= binding_features(is, interface->stage);
        const pawl_format format = storage_format(is->format);
        if (format && !ideal->caps.formats[format].usage)
            return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "\"%.100s\" needs %s to work as STORAGE", is->name,
                                formats[format].name);
    }
    const pawl_features missing = features & ~ideal->adapter.is.features;
    if (missing)
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "it needs the feature %s",
                            pawl_feature_name(bit(lowest_bit(missing))));
    uint64_t demands[PAWL_LIMIT_COUNT] = {0};
    measure(interface, demands);
    for (pawl_limit limit = 0; limit < PAWL_LIMIT_COUNT; limit++)
        if (demands[limit] > ideal->adapter.limits[limit])
            return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "it needs a %s of %" PRIu64 ", not %" PRIu64,
                                pawl_limit_name(limit), demands[limit], ideal->adapter.limits[limit]);
    return PAWL_OK;
}

static pawl_status check_stage(const pawl_allocator *heap, struct stage stage, struct failure *failure) {
    struct ideal ideal;
    describe_ideal(&ideal);
    const struct spirv_interface *interface = stage.interface;
    const pawl_status status = check_demands(&ideal, interface, failure);
    if (status != PAWL_OK) return status;
    struct binding bindings[SPIRV_MAX_BINDINGS];
    struct pipeline_info info = {.bindings = bindings};
    info.stages[interface->stage] = stage;
    for (uint32_t i = 0; i < interface->binding_count; i++)
        if (interface->bindings[i].used)
            bindings[info.binding_count++] = (struct binding){interface->bindings[i], .stages = 1u << interface->stage};
    return portable_check_pipeline(heap, &info, ideal.adapter.limits, failure);
}

bool check_portability(struct compilation *c, const char *path) {
    /* A device sees the optimised module, which may use less than the source. */
    struct spirv_interface interface = {0};
    struct spirv_error error;
    struct failure failure;
    bool ok =
        spirv_reflect(c->heap, c->code, c->interface.entry, &interface, &error) || compile_refuse(c, path, &error);
    if (ok &&
        check_stage(c->heap, (struct stage){path_file_name(path), c->code, &interface, NULL}, &failure) != PAWL_OK)
        ok = compile_fail(c, COMPILE_UNSUPPORTED, path, "it is not portable: %s", failure.text);
    spirv_interface_free(c->heap, &interface);
    return ok;
}
