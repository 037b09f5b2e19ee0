#include "survey.h"

#include <inttypes.h>

enum { FEATURES_A_LINE = 5 };

static void write_features(struct text *out, pawl_features features) {
    const char *names[FEATURE_BITS];
    const uint32_t count = feature_names(features, names);
    text_add(out, "  features:%s", count ? "" : " none");
    for (uint32_t i = 0; i < count; i++) text_add(out, "%s%s", i % FEATURES_A_LINE ? " " : "\n    ", names[i]);
    text_add(out, "\n");
}

static void write_limits(struct text *out, const uint64_t *limits) {
    text_add(out, "  limits:\n");
    for (pawl_limit limit = 0; limit < PAWL_LIMIT_COUNT; limit++) {
        text_add(out, "    %-27s", pawl_limit_name(limit));
        if (limits[limit] == PAWL_LIMIT_ABSENT) text_add(out, "absent\n");
        else text_add(out, "%" PRIu64 "\n", limits[limit]);
    }
}

static void write_formats(struct text *out, const pawl_format_caps *formats) {
    text_add(out, "  formats:\n");
    for (pawl_format format = 0; format < PAWL_FORMAT_COUNT; format++) {
        if (!formats[format].usage) continue;
        const char *names[MAX_ABILITIES];
        const uint32_t count = ability_names(formats[format], names);
        text_add(out, "    %-26s", pawl_format_describe(format).name);
        for (uint32_t i = 0; i < count; i++) text_add(out, " %s", names[i]);
        if (formats[format].samples > 1) {
            text_add(out, "; samples ");
            write_samples(out, formats[format]);
        }
        text_add(out, "\n");
    }
}

static void write_heading(struct text *out, const pawl_adapter *adapter) {
    text_add(out, "%s: %s (%s)\n", pawl_backend_name(adapter->backend), adapter->name, kind_name(adapter->kind));
}

void write_adapter(struct text *out, const pawl_adapter *adapter) {
    text_add(out, "\n");
    write_heading(out, adapter);
    text_add(out, "  driver: %s\n  presents: %s\n", *adapter->driver ? adapter->driver : "unknown",
             adapter->presents ? "yes" : "no");
    write_features(out, adapter->features);
}

static void write_finding(struct text *out, const struct finding *finding) {
    write_adapter(out, &finding->adapter);
    if (*finding->problem) {
        text_add(out, "  problem: %s\n", finding->problem);
        return;
    }
    write_limits(out, finding->limits);
    write_formats(out, finding->formats);
}

void write_summary(struct text *out, const struct survey *survey) {
    text_add(out, "pawl ");
    write_version(out);
    text_add(out, " has %" PRIu32 " adapter%s.\n", survey->count, survey->count == 1 ? "" : "s");
    if (survey->problem) text_add(out, "%s\n", survey->problem);
    for (uint32_t i = 0; i < survey->count; i++) {
        text_add(out, "  ");
        write_heading(out, &survey->findings[i].adapter);
    }
}

void write_plain(struct text *out, const struct survey *survey) {
    write_summary(out, survey);
    for (uint32_t i = 0; i < survey->count; i++) write_finding(out, &survey->findings[i]);
}
