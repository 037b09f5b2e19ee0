/* How threads share a device. Each shared device has one lock, and the thread that has it counts as the device's owner,
 * so the rest of the core runs as it does for a confined one. Commands in a pass are recorded without it (recorders.h),
 * and whatever is slow steps out of it. On a confined device, all of this does nothing. */
#ifndef PAWL_CORE_LOCK_H
#define PAWL_CORE_LOCK_H

#include "core/base/device_state.h"
#include "core/base/registry.h"

struct registration *lock_if_shared(struct registration *registration);
void unlock_shared(struct registration *registration);

/* Locks the device that an id names. NULL if that is not shared, or this thread has its lock already. A thread never
 * has the locks of two. */
static inline struct registration *lock_device(uint64_t id) {
    struct registration *registration = registration_of(id);
    const bool is_owner = atomic_load_explicit(&registration->owner, memory_order_relaxed) == this_thread.id;
    return LIKELY(is_owner) ? NULL : lock_if_shared(registration);
}

static inline void unlock_device(struct registration *locked) {
    if (UNLIKELY(locked)) unlock_shared(locked);
}

/* For the start of a function, where `call` calls that function again with the same arguments. So the body runs under
 * the lock, and may return anywhere. */
#define LOCKED(type, id, call)                                \
    do {                                                      \
        struct registration *const locked_ = lock_device(id); \
        if (UNLIKELY(locked_)) {                              \
            type result_ = call;                              \
            unlock_shared(locked_);                           \
            return result_;                                   \
        }                                                     \
    } while (0)

/* Lets other threads in until step_in, which takes what this returns. The device lasts meanwhile, but all else may
 * change: hold what is needed, or look it up again. */
bool step_out(struct device *d);
void step_in(struct device *d, bool stepped_out);
/* What the caller of a slow function allows it. */
enum locking { KEEP_LOCK, MAY_STEP_OUT };
/* Sleeps outside the lock. */
void nap(struct device *d, uint64_t duration);

/* Steps out of a shared device until wake_sleepers, `deadline` on clock_ns, or for no reason. */
void sleep_on_device(struct device *d, uint64_t deadline);
/* While this is false the waker's thread stays asleep, since waking it for each frame would slow small ones. */
static inline bool needs_waker(const struct device *d) {
    return d->pools[TYPE_WATCH].handles || d->debugs_shaders || d->closing;
}
void wake_sleepers_now(struct device *d);
/* After any change that a thread may be waiting for. */
static inline void wake_sleepers(struct device *d) {
    if (UNLIKELY(d->sleepers)) wake_sleepers_now(d);
}
/* Sleeps likewise, for what only another thread can bring about. False if there seems to be none that could. */
bool await_other_threads(struct device *d, uint64_t deadline);

/* For the thread that has made the device, which gets its lock. NULL when the heap has no room. */
struct registration *share_device(struct device *d);

#endif
