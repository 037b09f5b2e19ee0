#include "survey.h"
#include "util/escape.h"

#include <inttypes.h>

/* NULL is null. */
static void write_string(struct text *out, const char *before, const char *string) {
    text_add(out, "%s%s", before, string ? "\"" : "null");
    if (!string) return;
    text_add_json(out, string);
    text_add(out, "\"");
}

static void write_names(struct text *out, const char *const *names, uint32_t count) {
    text_add(out, "[");
    for (uint32_t i = 0; i < count; i++) write_string(out, i ? ", " : "", names[i]);
    text_add(out, "]");
}

static void write_limits(struct text *out, const uint64_t *limits) {
    for (pawl_limit limit = 0; limit < PAWL_LIMIT_COUNT; limit++) {
        write_string(out, limit ? ",\n    " : "\n    ", pawl_limit_name(limit));
        if (limits[limit] == PAWL_LIMIT_ABSENT) text_add(out, ": null");
        else text_add(out, ": %" PRIu64, limits[limit]);
    }
}

static void write_formats(struct text *out, const pawl_format_caps *formats) {
    const char *separator = "\n    ";
    for (pawl_format format = 0; format < PAWL_FORMAT_COUNT; format++) {
        if (!formats[format].usage) continue;
        const char *names[MAX_ABILITIES];
        write_string(out, separator, pawl_format_describe(format).name);
        text_add(out, ": {\"abilities\": ");
        write_names(out, names, ability_names(formats[format], names));
        text_add(out, ", \"samples\": [");
        write_samples(out, formats[format]);
        text_add(out, "]}");
        separator = ",\n    ";
    }
}

static void write_finding(struct text *out, const struct finding *finding) {
    const pawl_adapter *adapter = &finding->adapter;
    const bool opened = !*finding->problem;
    const char *features[FEATURE_BITS];
    write_string(out, "{\n  \"name\": ", adapter->name);
    write_string(out, ",\n  \"backend\": ", pawl_backend_name(adapter->backend));
    write_string(out, ",\n  \"kind\": ", kind_name(adapter->kind));
    write_string(out, ",\n  \"driver\": ", adapter->driver);
    write_string(out, ",\n  \"problem\": ", opened ? NULL : finding->problem);
    text_add(out, ",\n  \"presents\": %s,\n  \"features\": ", adapter->presents ? "true" : "false");
    write_names(out, features, feature_names(adapter->features, features));
    text_add(out, ",\n  \"limits\": {");
    if (opened) write_limits(out, finding->limits);
    text_add(out, "},\n  \"formats\": {");
    if (opened) write_formats(out, finding->formats);
    text_add(out, "}\n}");
}

void write_json(struct text *out, const struct survey *survey) {
    text_add(out, "{\"version\": \"");
    write_version(out);
    write_string(out, "\", \"problem\": ", survey->problem);
    text_add(out, ", \"adapters\": [");
    for (uint32_t i = 0; i < survey->count; i++) {
        if (i) text_add(out, ", ");
        write_finding(out, &survey->findings[i]);
    }
    text_add(out, "]}\n");
}
