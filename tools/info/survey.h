/* What pawl-info has found, and what it does with that. */
#ifndef PAWL_INFO_SURVEY_H
#define PAWL_INFO_SURVEY_H

#include "util/text.h"

#include <pawl/device.h>
#include <pawl/texture.h>

enum { FEATURE_BITS = 64, MAX_SAMPLES = 64, MAX_ABILITIES = 5 };

struct finding {
    pawl_adapter adapter;
    char problem[2048]; /* why no device opened on it; while this is empty, what follows is filled in */
    uint64_t limits[PAWL_LIMIT_COUNT];
    pawl_format_caps formats[PAWL_FORMAT_COUNT];
};

struct survey {
    struct finding *findings;
    uint32_t count;
    const char *problem; /* why there are none, else NULL */
};

const char *kind_name(pawl_adapter_kind kind);
/* Each gives how many names it has put in `names`. */
uint32_t feature_names(pawl_features features, const char *names[FEATURE_BITS]);
uint32_t ability_names(pawl_format_caps caps, const char *names[MAX_ABILITIES]);
void write_samples(struct text *out, pawl_format_caps caps); /* as "1, 4" */
void write_version(struct text *out);

void write_summary(struct text *out, const struct survey *survey); /* the version, and a line for each adapter */
void write_adapter(struct text *out, const pawl_adapter *adapter);
void write_plain(struct text *out, const struct survey *survey);
void write_json(struct text *out, const struct survey *survey);
/* True if there are adapters and all pass. It prints most of its report itself, and leaves the end in `out`. */
bool check_adapters(struct text *out, const struct survey *survey);

#endif
