/* The thread that follows a shared device's submissions, and tells the program when a poll has work to do. */
#ifndef PAWL_CORE_WAKER_H
#define PAWL_CORE_WAKER_H

#include "core/base/device_state.h"

/* Under the lock. The thread counts as stepped out until the device is closing. False if none can be started. */
bool waker_start(struct device *d);

#endif
