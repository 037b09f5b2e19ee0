/* On a device that debugs shaders, the back end gets copies of a pipeline's shaders that write the device's log. The
 * program's calls are still checked against its own shaders. */
#ifndef PAWL_CORE_INSTRUMENTED_H
#define PAWL_CORE_INSTRUMENTED_H

#include "core/pipeline/pipeline.h"
#include "spirv/debug/instrument.h"

/* Of the log's element. No call can bind anything there. */
#define LOG_SLOT (PAWL_SLOT_NONE - 1)

/* The device has a map of these, and has a log while it has any. */
struct instrumented {
    const struct pipeline *pipeline;
    struct {
        struct spirv_code code;
        struct spirv_interface interface;
    } stages[3]; /* by spirv_stage */
    struct spirv_sites sites;
};

/* For a pipeline that is built and not yet compiled. Its records have its index in the pool as their owner. A stage
 * that cannot be instrumented is reported, and runs as it is. */
pawl_status instrument_pipeline(const char *call, struct pipeline *p);
struct instrumented *find_instrumented(const struct device *d, uint32_t owner); /* or NULL */
void free_instrumented(struct pipeline *p);

#endif
