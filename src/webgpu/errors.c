#include "webgpu/errors.h"

bool web_is_lost(struct backend_device *d) {
    if (UNLIKELY(d->exposed) && !events_read(d->sink).lost) runtime_probe(d);
    return events_read(d->sink).lost;
}

static pawl_status check(struct backend_device *d, bool patient, struct failure *failure) {
    const pawl_status status = runtime_check(d->handle, (struct check){patient, events_on_error(d->sink)}, failure);
    if (UNLIKELY(status != PAWL_OK)) runtime_probe(d); /* wgpu gives a device up over most of the driver's failures */
    return web_is_lost(d) ? events_explain(d->sink, failure) : status;
}

pawl_status web_check(struct backend_device *d, struct failure *failure) { return check(d, false, failure); }
pawl_status web_check_patiently(struct backend_device *d, struct failure *failure) { return check(d, true, failure); }
