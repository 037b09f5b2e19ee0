/* What happens when a back end fails, or the device is lost. */
#ifndef PAWL_CORE_LOSS_H
#define PAWL_CORE_LOSS_H

#include "core/base/lock.h"

/* Reports a back end's failure, and loses `device` if that is what it was. `label` is that of the object that was to be
 * made. All but `failure` may be NULL. */
COLD pawl_status report_failure(const char *call, struct frame *frame, struct device *device, const char *label,
                                pawl_status status, const struct failure *failure);

/* Calls a function of the back end, whose last argument is left out here. One that makes a resource runs outside the
 * lock if both caller and back end allow. */
#define TRY_CREATE(call, frame, device, label, locking, function, ...)                     \
    do {                                                                                   \
        struct failure failure_;                                                           \
        pawl_status status_;                                                               \
        CALL_BACKEND(status_, device, locking, function, __VA_ARGS__, &failure_);          \
        if (UNLIKELY(status_ != PAWL_OK))                                                  \
            return failed(report_failure(call, frame, device, label, status_, &failure_)); \
    } while (0)
#define CALL_BACKEND(status, device, locking, function, ...)                                                  \
    do {                                                                                                      \
        const bool out_ = (locking) == MAY_STEP_OUT && (device)->caps.creates_on_threads && step_out(device); \
        (status) = (device)->backend->function((device)->native, __VA_ARGS__);                                \
        if (out_) step_in(device, true);                                                                      \
    } while (0)
#define TRY_BACKEND(call, frame, device, label, ...) TRY_CREATE(call, frame, device, label, KEEP_LOCK, __VA_ARGS__)

void lose_device(struct device *d, pawl_lost_reason reason, const char *message);

#endif
