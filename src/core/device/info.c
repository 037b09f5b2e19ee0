/* Questions about a device. */
#include "core/base/lookup.h"
#include "core/timeline/timeline.h"

#include <pawl/extend.h>

pawl_device pawl_device_borrow(pawl_device device) {
    LOCKED(pawl_device, device.id, pawl_device_borrow(device));
    const struct device *d = asked_device(__func__, device);
    return d ? borrowed_device(d) : (pawl_device){0};
}

pawl_adapter pawl_device_adapter(pawl_device device) {
    LOCKED(pawl_adapter, device.id, pawl_device_adapter(device));
    const struct device *d = asked_device(__func__, device);
    return d ? d->adapter.is : (pawl_adapter){0};
}

pawl_features pawl_device_features(pawl_device device) {
    LOCKED(pawl_features, device.id, pawl_device_features(device));
    const struct device *d = asked_device(__func__, device);
    return d ? d->adapter.is.features : 0;
}

pawl_allocator pawl_device_allocator(pawl_device device) {
    LOCKED(pawl_allocator, device.id, pawl_device_allocator(device));
    const struct device *d = asked_device(__func__, device);
    return d ? d->heap : (pawl_allocator){0};
}

static pawl_status check_question(const char *call, pawl_limit limit, pawl_format format) {
    CHECK_ENUM(call, NULL, limit, PAWL_LIMIT_COUNT - 1);
    CHECK_ENUM(call, NULL, format, PAWL_FORMAT_COUNT - 1);
    return PAWL_OK;
}

uint64_t pawl_device_limit(pawl_device device, pawl_limit limit) {
    LOCKED(uint64_t, device.id, pawl_device_limit(device, limit));
    const struct device *d = asked_device(__func__, device);
    return d && check_question(__func__, limit, 0) == PAWL_OK ? limit_of(d, limit) : 0;
}

pawl_format_caps pawl_device_format(pawl_device device, pawl_format format) {
    LOCKED(pawl_format_caps, device.id, pawl_device_format(device, format));
    const struct device *d = asked_device(__func__, device);
    return d && check_question(__func__, 0, format) == PAWL_OK ? d->caps.formats[format] : (pawl_format_caps){0};
}

pawl_matrix_shape pawl_device_matrix_shape(pawl_device device, uint32_t index) {
    LOCKED(pawl_matrix_shape, device.id, pawl_device_matrix_shape(device, index));
    const struct device *d = asked_device(__func__, device);
    return d && index < d->adapter.shape_count ? d->adapter.shapes[index] : (pawl_matrix_shape){0};
}

pawl_stats pawl_device_stats(pawl_device device) {
    LOCKED(pawl_stats, device.id, pawl_device_stats(device));
    struct device *d = asked_device(__func__, device);
    if (!d) return (pawl_stats){0};
    timeline_poll(d);
    pawl_stats stats = {
        .buffers = d->pools[TYPE_BUFFER].handles,
        .textures = d->pools[TYPE_TEXTURE].handles,
        .samplers = d->pools[TYPE_SAMPLER].handles,
        .shaders = d->pools[TYPE_SHADER].handles,
        .pipelines = d->pools[TYPE_PIPELINE].handles,
        .bundles = d->pools[TYPE_BUNDLE].handles,
        .tickets = d->pools[TYPE_TICKET].handles,
        .rings = d->pools[TYPE_RING].handles,
        .frames_open = d->pools[TYPE_FRAME].handles,
        .frames_in_flight = (uint32_t)(d->submitted - d->completed),
        .buffer_bytes = d->buffer_bytes,
        .texture_bytes = d->texture_bytes,
        .staging_bytes = d->staging.bytes,
        .compile_stalls = jobs_stalls(d->jobs),
    };
    d->backend->device_stats(d->native, &stats);
    return stats;
}
