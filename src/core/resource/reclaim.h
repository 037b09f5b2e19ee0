/* When the GPU has no room for a resource, what is kept only for reuse makes way. */
#ifndef PAWL_CORE_RECLAIM_H
#define PAWL_CORE_RECLAIM_H

#include "core/resource/spare_textures.h"
#include "core/timeline/loss.h"
#include "core/timeline/staging.h"

static inline void reclaim_memory(struct device *d) {
    spare_textures_free(d);
    staging_trim(d, UINT64_MAX);
    if (d->backend->device_trim) d->backend->device_trim(d->native);
}

/* TRY_CREATE, with a second try after reclaim_memory. */
#define TRY_ALLOCATE(call, frame, device, label, locking, function, ...)                                             \
    do {                                                                                                             \
        struct failure first_;                                                                                       \
        pawl_status tried_;                                                                                          \
        CALL_BACKEND(tried_, device, locking, function, __VA_ARGS__, &first_);                                       \
        if (LIKELY(tried_ == PAWL_OK)) break;                                                                        \
        if (tried_ != PAWL_ERROR_MEMORY) return failed(report_failure(call, frame, device, label, tried_, &first_)); \
        reclaim_memory(device);                                                                                      \
        TRY_CREATE(call, frame, device, label, locking, function, __VA_ARGS__);                                      \
    } while (0)

#endif
