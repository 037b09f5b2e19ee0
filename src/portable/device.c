#include "portable/portable.h"
#include "portable/sdl.h"
#include "portable/webgpu.h"

static bool is_alignment(pawl_limit limit) {
    return limit == PAWL_LIMIT_MIN_STORAGE_ALIGNMENT || limit == PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT;
}

static uint64_t browser_limit(pawl_limit limit, const pawl_device_desc *desc) {
    uint64_t value = webgpu_limits[limit];
    for (uint32_t i = 0; limit <= PAWL_LIMIT_MAX_WORKGROUPS && i < desc->limit_count; i++) {
        const uint64_t required = desc->limits[i].value;
        if (desc->limits[i].limit != limit) continue;
        value = is_alignment(limit) ? MIN(value, bit(highest_bit(required | 1))) : MAX(value, required);
    }
    return value;
}

void portable_narrow_adapter(struct adapter *adapter, const pawl_device_desc *desc) {
#define OR(name, feature) | (feature)
    const pawl_features optional = 0 WEBGPU_OPTIONAL_FEATURES(OR);
    adapter->is.features &= (SDL_PLAIN_FEATURES | SDL_ASKED_FEATURES) & (WEBGPU_FEATURES | (optional & desc->features));
    adapter->shape_count = 0;
    sdl_narrow_limits(adapter->limits);
    for (pawl_limit limit = 0; limit < PAWL_LIMIT_COUNT; limit++) {
        const uint64_t own = adapter->limits[limit], browser = browser_limit(limit, desc);
        adapter->limits[limit] = is_alignment(limit) ? MAX(own, browser) : MIN(own, browser);
    }
}

void portable_narrow_caps(struct device_caps *caps, pawl_features features) {
    for (pawl_format format = PAWL_FORMAT_NONE + 1; format < PAWL_FORMAT_COUNT; format++) {
        const pawl_format_caps web = webgpu_format_caps(format, &(struct webgpu_options){.compressions = features});
        pawl_format_caps *own = &caps->formats[format];
        *own = sdl_narrow_format(format, (pawl_format_caps){.usage = own->usage & web.usage,
                                                            .samples = own->samples & web.samples,
                                                            .filters = own->filters && web.filters,
                                                            .blends = own->blends && web.blends});
    }
    caps->vertex_formats = sdl_narrow_vertex_formats(caps->vertex_formats);
}
