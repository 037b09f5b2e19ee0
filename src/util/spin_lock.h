/* A lock for a few instructions' work that is seldom contended. It is open when zeroed. */
#ifndef PAWL_UTIL_SPIN_LOCK_H
#define PAWL_UTIL_SPIN_LOCK_H

#include "util/base.h"
#include "util/clock.h"

#include <stdatomic.h>

static inline void spin_lock(atomic_bool *lock) {
    while (atomic_exchange_explicit(lock, true, memory_order_acquire)) sleep_ns(1000);
}

static inline void spin_unlock(atomic_bool *lock) { PUBLISH(*lock, false); }

#endif
