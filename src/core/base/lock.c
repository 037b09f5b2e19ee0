#include "core/base/lock.h"

#include "util/clock.h"
#include "util/lock.h"
#include "util/thread.h"

/* The lock is mostly held for less time than a thread takes to fall asleep and wake. */
enum { SPIN_NS = 20000 };
/* How long a thread that has been alone on a device waits for a second one to turn up. */
#define ALONE_NS UINT64_C(1000000000)

static void enter(struct monitor *monitor) {
    if (monitor_try_enter(monitor)) return;
    for (const uint64_t deadline = clock_ns() + SPIN_NS; clock_ns() < deadline;) {
        for (int i = 0; i < 16; i++) cpu_relax();
        if (monitor_try_enter(monitor)) return;
    }
    monitor_enter(monitor);
}

static void become_owner(struct registration *registration) {
    identify_thread();
    PUBLISH(registration->owner, this_thread.own_id);
    this_thread.lock = registration;
}

/* If the device has been freed, it has another owner already. */
static void cease_to_own(struct registration *registration) {
    if (registration->shared) PUBLISH(registration->owner, OWNER_SHARED);
    this_thread.lock = NULL;
}

struct registration *lock_if_shared(struct registration *registration) {
    if (!registration->shared || this_thread.in_handler || this_thread.lock) return NULL;
    enter(registration->monitor);
    if (!registration->shared) {
        monitor_leave(registration->monitor);
        return NULL;
    }
    become_owner(registration);
    struct device *d = registration->device;
    if (d && d->only_caller && d->only_caller != this_thread.id) {
        d->only_caller = 0;
        wake_sleepers(d);
    }
    return registration;
}

void unlock_shared(struct registration *registration) {
    cease_to_own(registration);
    monitor_leave(registration->monitor);
    if (this_thread.unheard && !this_thread.entered) errors_tell_unheard();
}

bool step_out(struct device *d) {
    struct registration *registration = registration_of(d->id);
    if (this_thread.lock != registration) return false;
    d->stepped_out++;
    cease_to_own(registration);
    monitor_leave(registration->monitor);
    return true;
}

static void come_back(struct device *d) {
    become_owner(registration_of(d->id));
    if (--d->stepped_out == 0 && d->closing) wake_sleepers(d);
}

void step_in(struct device *d, bool stepped_out) {
    if (!stepped_out) return;
    enter(registration_of(d->id)->monitor);
    come_back(d);
}

void nap(struct device *d, uint64_t duration) {
    const bool stepped_out = step_out(d);
    sleep_ns(duration);
    step_in(d, stepped_out);
}

/* The thread that closes the device sleeps until all others have come back, so it does not count itself. */
void sleep_on_device(struct device *d, uint64_t deadline) {
    struct registration *registration = registration_of(d->id);
    const bool counts = d->closing != this_thread.id;
    d->stepped_out += counts;
    d->sleepers++;
    cease_to_own(registration);
    monitor_wait(registration->monitor, deadline);
    d->sleepers--;
    if (counts) come_back(d);
    else become_owner(registration);
}

void wake_sleepers_now(struct device *d) {
    if (d->sleepers > d->waker_sleeps || needs_waker(d)) monitor_wake_all(registration_of(d->id)->monitor);
}

bool await_other_threads(struct device *d, uint64_t deadline) {
    if (!d->shared || clock_ns() >= deadline) return false;
    if (!d->only_caller) sleep_on_device(d, deadline);
    for (const uint64_t end = MIN(deadline, clock_ns() + ALONE_NS); d->only_caller && clock_ns() < end;)
        sleep_on_device(d, end);
    return !d->only_caller;
}

struct registration *share_device(struct device *d) {
    struct registration *registration = registration_of(d->id);
    if (!registration->monitor) registration->monitor = monitor_create(&(pawl_allocator){0});
    if (!registration->monitor) return NULL;
    monitor_enter(registration->monitor);
    d->shared = registration->shared = true;
    d->only_caller = this_thread.id;
    return this_thread.lock = registration;
}
