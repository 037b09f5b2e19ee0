/* Following submissions to their end. */
#ifndef PAWL_CORE_TIMELINE_H
#define PAWL_CORE_TIMELINE_H

#include "core/base/device_state.h"
#include "util/clock.h"

/* PAWL_OK, PAWL_PENDING or PAWL_ERROR_LOST, which it does not report. It may step out of the lock. */
pawl_status timeline_wait(struct device *d, uint64_t serial, uint64_t timeout);
/* The same, with the report. */
pawl_status wait_for_serial(const char *call, struct device *d, uint64_t serial, uint64_t timeout);
/* Retires all that waited for the submissions up to `serial`. */
void complete_up_to(struct device *d, uint64_t serial);
/* Takes in whatever has completed. */
void timeline_poll(struct device *d);
/* Under the lock: starts the thread that follows a shared device's submissions, and tells the program when a poll has
 * work to do. It counts as stepped out until the device is closing. False if none can be started. */
bool waker_start(struct device *d);

#endif
