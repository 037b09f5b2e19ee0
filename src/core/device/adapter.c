#include "core/device/adapter.h"

#include "core/base/registry.h"
#include "core/device/cache.h"
#include "core/timeline/loss.h"
#include "portable/portable.h"
#include "util/process.h"
#include "util/sort.h"

#include <string.h>

/* In the order that AUTO tries them. */
static const struct backend *const backends[] = {
#ifdef PAWL_HAS_VULKAN
    &vulkan_backend,
#endif
#ifdef PAWL_HAS_WEBGPU
    &webgpu_backend,
#endif
#ifdef PAWL_HAS_SDL
    &sdl_backend,
#endif
    NULL,
};

enum { MAX_ADAPTERS = 64, REASONS_SIZE = 1400 };

/* One back end's adapters. */
struct adapter_list {
    struct backend_instance *instance;
    const struct adapter *adapters;
    uint32_t count;
    struct keyed order[2 * MAX_ADAPTERS]; /* the best first */
};

/* Why the back ends tried so far gave nothing. */
struct refusal {
    enum rule rule;
    char reasons[REASONS_SIZE];
};

/* ---- The environment ---- */

static pawl_status resolve_backend(const char *call, pawl_backend *backend) {
    const char *name = process_variable("PAWL_BACKEND");
    if (*backend != PAWL_BACKEND_AUTO || !name) return PAWL_OK;
    for (*backend = PAWL_BACKEND_VULKAN; pawl_backend_name(*backend); (*backend)++)
        if (strcmp(name, pawl_backend_name(*backend)) == 0) return PAWL_OK;
    return FAIL(call, NULL, DEVICE_VARIABLE, "PAWL_BACKEND is \"%.100s\", and not vulkan, webgpu or sdl.", name);
}

static pawl_status resolve_fast_paths(const char *call, pawl_fast_paths *mode) {
    const char *name = process_variable("PAWL_FAST_PATHS");
    if (*mode != PAWL_FAST_PATHS_AUTO || !name) return PAWL_OK;
    if (strcmp(name, "off") == 0) *mode = PAWL_FAST_PATHS_OFF;
    if (strcmp(name, "forced") == 0) *mode = PAWL_FAST_PATHS_FORCED;
    CHECK(call, NULL, *mode != PAWL_FAST_PATHS_AUTO || strcmp(name, "auto") == 0, DEVICE_VARIABLE,
          "PAWL_FAST_PATHS is \"%.100s\", and not auto, off or forced.", name);
    return PAWL_OK;
}

pawl_status resolve_switch(const char *call, const char *variable, bool *is_on) {
    const char *value = process_variable(variable);
    if (*is_on || !value) return PAWL_OK;
    *is_on = strcmp(value, "1") == 0;
    CHECK(call, NULL, *is_on || strcmp(value, "0") == 0, DEVICE_VARIABLE, "%s is \"%.100s\", and not 0 or 1.", variable,
          value);
    return PAWL_OK;
}

/* ---- Listing ---- */

static unsigned merit(const pawl_adapter *adapter) {
    return (adapter->kind != PAWL_ADAPTER_SOFTWARE ? 16u : 0) | (adapter->presents ? 8u : 0) | (unsigned)adapter->kind;
}

static void note_failure(struct refusal *refusal, const struct backend *backend, pawl_status status,
                         const struct failure *failure) {
    text_append(refusal->reasons, sizeof refusal->reasons, " On %s: %s.", pawl_backend_name(backend->id),
                failure->text);
    if (status == PAWL_ERROR_MEMORY) refusal->rule = RULE_MEMORY_EXHAUSTED;
    else if (status != PAWL_ERROR_UNSUPPORTED && refusal->rule == RULE_DEVICE_NO_DRIVER)
        refusal->rule = RULE_DRIVER_FAILED;
}

static bool list_adapters(const struct backend *backend, const struct instance_info *info, struct adapter_list *list,
                          struct refusal *refusal) {
    struct failure failure;
    const pawl_status status = backend->instance_create(info, &list->instance, &list->adapters, &list->count, &failure);
    if (status != PAWL_OK) {
        note_failure(refusal, backend, status, &failure);
        return false;
    }
    list->count = MIN(list->count, MAX_ADAPTERS);
    for (uint32_t i = 0; i < list->count; i++) list->order[i] = (struct keyed){~merit(&list->adapters[i].is), i};
    sort_keyed(list->order, list->count);
    return true;
}

static struct adapter adapter_at(const struct backend *backend, const struct adapter_list *list, uint32_t rank) {
    struct adapter adapter = list->adapters[list->order[rank].index];
    adapter.is.features |= USUAL_FEATURES & ~backend->lacks;
    return adapter;
}

static bool is_wanted(const struct backend *backend, pawl_backend wanted) {
    return wanted == PAWL_BACKEND_AUTO || wanted == backend->id;
}

static pawl_status report_refusal(const char *call, const struct refusal *refusal, pawl_backend wanted) {
    CHECK(call, NULL, *refusal->reasons, DEVICE_NO_DRIVER,
          "this build of pawl has no %s back end; the CMake options PAWL_VULKAN, PAWL_WEBGPU and PAWL_SDL add them.",
          wanted == PAWL_BACKEND_AUTO ? "working" : pawl_backend_name(wanted));
    return failed(rule_report(call, NULL, refusal->rule, "no adapter will do.%s", refusal->reasons));
}

pawl_status pawl_adapter_list(pawl_backend backend, pawl_adapter *adapters, uint32_t capacity, uint32_t *count) {
    static const pawl_allocator heap = {0};
    CHECK_POINTER(__func__, NULL, count);
    *count = 0;
    if (capacity) CHECK_POINTER(__func__, NULL, adapters);
    CHECK_ENUM(__func__, NULL, backend, PAWL_BACKEND_SDL);
    struct instance_info info = {.heap = &heap, .suspension = {suspend_thread, resume_thread}};
    TRY(resolve_backend(__func__, &backend));
    TRY(resolve_fast_paths(__func__, &info.fast_paths));
    struct refusal refusal = {.rule = RULE_DEVICE_NO_DRIVER};
    for (const struct backend *const *each = backends; *each; each++) {
        struct adapter_list list = {0};
        if (!is_wanted(*each, backend) || !list_adapters(*each, &info, &list, &refusal)) continue;
        for (uint32_t i = 0; i < list.count; i++, (*count)++)
            if (*count < capacity) adapters[*count] = adapter_at(*each, &list, i).is;
        (*each)->instance_destroy(list.instance);
    }
    return *count ? PAWL_OK : report_refusal(__func__, &refusal, backend);
}

/* ---- Choosing ---- */

/* Lowers the limits to what the core's own tables hold. */
static void cap_limits(uint64_t *limits) {
    static const pawl_limit_request caps[] = {
        {PAWL_LIMIT_MAX_TEXTURE_2D, 1 << 15},
        {PAWL_LIMIT_MAX_TEXTURE_3D, 1 << 15},
        {PAWL_LIMIT_MAX_TEXTURE_LAYERS, 1 << 16},
        {PAWL_LIMIT_MAX_BUFFER_SIZE, MIN(UINT64_C(1) << 39, SIZE_MAX / 2)},
        {PAWL_LIMIT_MAX_UNIFORM_SIZE, 1 << 30},
        {PAWL_LIMIT_MAX_BINDINGS, 64},
        {PAWL_LIMIT_MAX_VERTEX_BUFFERS, PAWL_MAX_VERTEX_BUFFERS},
        {PAWL_LIMIT_MAX_ATTRIBUTES, PAWL_MAX_ATTRIBUTES},
        {PAWL_LIMIT_MAX_VERTEX_STRIDE, 1 << 16},
        {PAWL_LIMIT_MAX_VARYINGS, SPIRV_MAX_LOCATIONS},
        {PAWL_LIMIT_MAX_COLOR_TARGETS, PAWL_MAX_COLOR_TARGETS},
    };
    for (size_t i = 0; i < COUNT(caps); i++) limits[caps[i].limit] = MIN(limits[caps[i].limit], caps[i].value);
}

static bool contains_ignoring_case(const char *text, const char *part) {
    for (; strncasecmp(text, part, strlen(part)) != 0; text++)
        if (!*text) return false;
    return true;
}

static bool adapter_fits(const struct adapter *adapter, const pawl_device_desc *desc, struct refusal *refusal) {
    char *const reasons = refusal->reasons;
    const char *name = adapter->is.name;
    if (desc->adapter && !contains_ignoring_case(name, desc->adapter)) {
        text_append(reasons, REASONS_SIZE, " \"%s\" does not contain \"%.100s\".", name, desc->adapter);
        if (refusal->rule == RULE_DEVICE_NO_DRIVER) refusal->rule = RULE_DEVICE_NO_ADAPTER;
        return false;
    }
    const char *const held = desc->portable ? ", held to what is portable," : "";
    const pawl_features missing = desc->features & ~adapter->is.features;
    if (missing) {
        text_append(reasons, REASONS_SIZE, " \"%s\"%s lacks the feature %s.", name, held,
                    pawl_feature_name(bit(lowest_bit(missing))));
        refusal->rule = RULE_DEVICE_FEATURE;
        return false;
    }
    for (uint32_t i = 0; i < desc->limit_count; i++) {
        const pawl_limit_request wanted = desc->limits[i];
        const uint64_t has = adapter->limits[wanted.limit];
        const bool is_min = wanted.limit == PAWL_LIMIT_MIN_STORAGE_ALIGNMENT ||
                            wanted.limit == PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT ||
                            wanted.limit == PAWL_LIMIT_MIN_SUBGROUP_SIZE;
        if (is_min ? has <= wanted.value : has >= wanted.value) continue;
        text_append(reasons, REASONS_SIZE, " \"%s\"%s has a %s of %" PRIu64 ", not %" PRIu64 ".", name, held,
                    pawl_limit_name(wanted.limit), has, wanted.value);
        refusal->rule = RULE_DEVICE_LIMIT;
        return false;
    }
    return true;
}

/* One adapter's whole name can be part of another's, as "RTX 4060" is of "RTX 4060 Ti", and must still choose it. */
static bool is_whole_name(const struct adapter_list *list, const char *name) {
    for (uint32_t i = 0; name && i < list->count; i++)
        if (strcmp(list->adapters[i].is.name, name) == 0) return true;
    return false;
}

/* PAWL_OK with no native device means that none of the adapters would do. */
static pawl_status open_best(const char *call, struct device *d, const pawl_device_desc *desc,
                             const struct adapter_list *list, struct refusal *refusal) {
    const bool exact = is_whole_name(list, desc->adapter);
    for (uint32_t i = 0; i < list->count; i++) {
        d->adapter = adapter_at(d->backend, list, i);
        if (exact && strcmp(d->adapter.is.name, desc->adapter) != 0) continue;
        cap_limits(d->adapter.limits);
        if (d->portable) portable_narrow_adapter(&d->adapter, desc);
        if (!adapter_fits(&d->adapter, desc, refusal)) continue;
        d->adapter.is.features &= desc->features | ~PAWL_FEATURE_BUFFER_ADDRESSES; /* they weaken a promise */

        struct device_info info = {.label = d->label,
                                   .frames_in_flight = d->frames_in_flight,
                                   .jobs = d->jobs,
                                   .replay_threads = desc->replay_threads,
                                   .addresses = (desc->features & PAWL_FEATURE_BUFFER_ADDRESSES) != 0,
                                   .shared = desc->shared};
        void *cache = NULL;
        TRY(cache_load(call, d, desc->cache_folder, &info, &cache));
        struct failure failure;
        struct backend_device *native = NULL;
        const pawl_status status = d->backend->device_create(list->instance, (uint32_t)list->order[i].index, &info,
                                                             &native, &d->caps, &failure);
        mem_free(&d->heap, cache);
        /* Quietly going on to a slower adapter would hide the fault. */
        if (status != PAWL_OK) return failed(report_failure(call, NULL, NULL, d->label, status, &failure));
        d->native = native;
        if (d->portable) portable_narrow_caps(&d->caps, d->adapter.is.features);
        break;
    }
    return PAWL_OK;
}

pawl_status open_adapter(const char *call, struct device *d, const pawl_device_desc *desc, const void *adopted) {
    pawl_device_desc wanted = *desc;
    if (!wanted.adapter) wanted.adapter = process_variable("PAWL_ADAPTER");
    TRY(resolve_backend(call, &wanted.backend));
    TRY(resolve_fast_paths(call, &wanted.fast_paths));
    TRY(resolve_switch(call, "PAWL_PORTABLE", &wanted.portable));
    d->portable = wanted.portable;
    const struct instance_info info = {.heap = &d->heap,
                                       .fast_paths = wanted.fast_paths,
                                       .adopted = adopted,
                                       .suspension = {suspend_thread, resume_thread}};
    struct refusal refusal = {.rule = RULE_DEVICE_NO_DRIVER};
    for (const struct backend *const *each = backends; *each && refusal.rule != RULE_MEMORY_EXHAUSTED; each++) {
        struct adapter_list list = {0};
        if (!is_wanted(*each, wanted.backend) || !list_adapters(*each, &info, &list, &refusal)) continue;
        d->backend = *each;
        d->instance = list.instance;
        TRY(open_best(call, d, &wanted, &list, &refusal));
        if (d->native) return PAWL_OK;
        d->backend->instance_destroy(d->instance);
        d->instance = NULL;
    }
    return report_refusal(call, &refusal, wanted.backend);
}
