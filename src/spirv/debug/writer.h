/* The code by which a shader writes the log. */
#ifndef PAWL_SPIRV_DEBUG_WRITER_H
#define PAWL_SPIRV_DEBUG_WRITER_H

#include "spirv/debug/instrument.h"
#include "spirv/ir/edit.h"

struct log_writer {
    struct module *m;
    const struct entry *entry;
    const struct spirv_instrumenting *how;
    uint32_t log, check, reserve; /* a variable and two functions, each made on first need */
};

/* How a value is logged. No components for one that is neither a scalar nor a vector. */
struct spirv_logged logged_form(struct module *m, uint32_t value);
/* These add code ahead of `before`. `site` is a number; `index`, `bound` and `values` are ids. */
void log_if_outside(struct log_writer *w, struct inst *before, uint32_t site, uint32_t index, uint32_t bound);
void log_values(struct log_writer *w, struct inst *before, uint32_t site, struct words values);

#endif
