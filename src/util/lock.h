/* Locks. */
#ifndef PAWL_UTIL_LOCK_H
#define PAWL_UTIL_LOCK_H

#include "util/clock.h"
#include "util/memory.h"

#include <stdatomic.h>

/* A lock with a condition. */
struct monitor;
struct monitor *monitor_create(const pawl_allocator *heap);
void monitor_destroy(const pawl_allocator *heap, struct monitor *monitor); /* may be NULL */
void monitor_enter(struct monitor *monitor);
bool monitor_try_enter(struct monitor *monitor); /* false if a thread is inside, even the caller */
void monitor_leave(struct monitor *monitor);
/* Returns on a wake, at `deadline` on clock_ns (UINT64_MAX: never), or for no reason. */
void monitor_wait(struct monitor *monitor, uint64_t deadline);
void monitor_wake_all(struct monitor *monitor);

/* One lock for the whole process, around calls into libraries whose global state is not safe. It does not nest. */
void process_lock(void);
void process_unlock(void);

/* A lock for a few instructions' work that is seldom contended. It is open when zeroed. */
static inline void spin_lock(atomic_bool *lock) {
    while (atomic_exchange_explicit(lock, true, memory_order_acquire)) sleep_ns(1000);
}

static inline void spin_unlock(atomic_bool *lock) { PUBLISH(*lock, false); }

#endif
