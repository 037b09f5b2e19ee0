/* Samplers. */
#ifndef PAWL_CORE_SAMPLER_H
#define PAWL_CORE_SAMPLER_H

#include "core/base/device_state.h"

enum { SAMPLER_COMPARES = 1 << 0, SAMPLER_PLAIN = 1 << 1, SAMPLER_NEEDS_NO_FILTERING = 1 << 2 };

/* Drivers allow only a few thousand samplers, so equal ones share the first one's native. */
struct sampler {
    struct object object;
    struct backend_sampler *native;
    uint32_t traits;
    struct sampler *original; /* NULL in the first */
    pawl_sampler_desc desc;
};

static inline bool has_border(const pawl_sampler_desc *desc) {
    return desc->wrap_u == PAWL_WRAP_BORDER || desc->wrap_v == PAWL_WRAP_BORDER || desc->wrap_w == PAWL_WRAP_BORDER;
}

static inline struct sampler *find_sampler(const struct device *d, pawl_sampler sampler) {
    return pool_find(&d->pools[TYPE_SAMPLER], sampler.id);
}

static inline enum default_sampler default_sampler_for(bool compares, bool filters) {
    return compares ? DEFAULT_COMPARING : filters ? DEFAULT_LINEAR : DEFAULT_NEAREST;
}
/* Under the lock. `f` may be NULL. */
pawl_status need_default_sampler(const char *call, struct frame *f, struct device *d, enum default_sampler which);
pawl_status make_default_sampler(const char *call, struct frame *f, enum default_sampler which);

#endif
