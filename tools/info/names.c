#include "survey.h"

#include <inttypes.h>

const char *kind_name(pawl_adapter_kind kind) {
    static const char *const names[] = {[PAWL_ADAPTER_SOFTWARE] = "software",
                                        [PAWL_ADAPTER_OTHER] = "other",
                                        [PAWL_ADAPTER_INTEGRATED] = "integrated",
                                        [PAWL_ADAPTER_DISCRETE] = "discrete"};
    return names[kind];
}

uint32_t feature_names(pawl_features features, const char *names[FEATURE_BITS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < FEATURE_BITS; i++) {
        const char *name = pawl_feature_name(features & UINT64_C(1) << i);
        if (name) names[count++] = name;
    }
    return count;
}

uint32_t ability_names(pawl_format_caps caps, const char *names[MAX_ABILITIES]) {
    uint32_t count = 0;
    if (caps.usage & PAWL_TEXTURE_SAMPLED) names[count++] = "sampled";
    if (caps.filters) names[count++] = "filters";
    if (caps.usage & PAWL_TEXTURE_TARGET) names[count++] = "target";
    if (caps.blends) names[count++] = "blends";
    if (caps.usage & PAWL_TEXTURE_STORAGE) names[count++] = "storage";
    return count;
}

void write_samples(struct text *out, pawl_format_caps caps) {
    for (uint32_t count = 1; count <= MAX_SAMPLES; count *= 2)
        if (caps.samples & count) text_add(out, "%s%" PRIu32, caps.samples & (count - 1) ? ", " : "", count);
}

void write_version(struct text *out) {
    const uint32_t version = pawl_version();
    text_add(out, "%" PRIu32 ".%" PRIu32 ".%" PRIu32, version / 1000000, version / 1000 % 1000, version % 1000);
}
