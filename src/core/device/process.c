#include "core/device/process.h"

#include "core/base/lock.h"
#include "core/base/spoil.h"
#include "core/device/cache.h"
#include "core/device/device.h"
#include "core/timeline/uploads.h"
#include "core/timeline/watch.h"
#include "util/clock.h"
#include "util/process.h"

/* A GPU that hangs must not keep the process from ending. */
#define EXIT_WAIT_NS UINT64_C(10000000000)
#define RECHECK_NS UINT64_C(1000000)

/* Threads that have stepped out may be in the driver, unless they sleep or run the program's code. */
static bool others_are_at_work(const struct device *d) {
    uint32_t elsewhere = d->sleepers;
    for (const struct callback *c = d->running; c; c = c->next) elsewhere++;
    return d->stepped_out > elsewhere;
}

static void stop_other_threads(struct device *d) {
    for (uint32_t i = 0; i < d->pools[TYPE_FRAME].count; i++) end_live_pass(frame_at(d, i));
    for (const uint64_t end = clock_ns() + EXIT_WAIT_NS; others_are_at_work(d) && clock_ns() < end;)
        sleep_on_device(d, clock_ns() + RECHECK_NS);
}

/* A driver's destructors pull the ground from under its threads, and from under any later call. So its work is waited
 * for and the device is left as it is, with its handles ended: a program's own destructor then finds nothing to do. */
static void abandon(struct device *d) {
    struct registration *registration = registration_of(d->id);
    unregister_device(d);
    d->closing = this_thread.id;
    if (d->shared) stop_other_threads(d);
    struct failure ignored;
    uint64_t completed = d->completed, uploaded = 0;
    if (d->running_uploads.list)
        (void)d->backend->upload_wait(d->native, uploads_latest(d), EXIT_WAIT_NS, &uploaded, &ignored);
    if (!d->lost && completed < d->submitted)
        (void)d->backend->wait(d->native, d->submitted, EXIT_WAIT_NS, &completed, &ignored);
    jobs_drain(d->jobs);                                             /* last, since a replay starts some */
    if (!d->lost && !d->heap.resize) (void)cache_store(d, &ignored); /* the program's allocator may be gone */
    if (!d->shared) atomic_store(&registration->owner, OWNER_RETIRED);
    registration->abandoned = d;
}

/* The device's own thread may be in the middle of a call, so this does only what any thread may. */
static void wait_for_confined(struct registration *registration) {
    struct device *d = registration_visit(registration);
    if (!d) return;
    const uint64_t submitted = d->submitted;
    if (submitted && !d->adopted && d->backend->sleep_at_exit)
        d->backend->sleep_at_exit(d->native, submitted, EXIT_WAIT_NS);
    if (!d->adopted) jobs_stop(d->jobs, clock_ns() + EXIT_WAIT_NS);
    registration_leave(registration);
}

/* An adopted device's driver is the program's to look after. */
static void on_exit_process(void) {
    forget_recording();
    let_in(false); /* an error handler may be what ends the process */
    for (struct registration *registration = registry; registration < registry + COUNT(registry); registration++) {
        struct registration *locked = lock_if_shared(registration);
        const bool owned = registration->owner == this_thread.id || registration_claim(registration, OWNER_DETACHED);
        if (owned && registration->device && registration->device->native && !registration->device->adopted)
            abandon(registration->device);
        else if (!owned && registration->owner >= OWNER_FIRST_THREAD) wait_for_confined(registration);
        unlock_device(locked);
    }
}

/* The child has none of the driver's threads, and a lock that another thread held stays locked. */
static void on_fork(void) {
    this_thread.frame = this_thread.pinned = NULL;
    for (struct registration *registration = registry; registration < registry + COUNT(registry); registration++) {
        registration->shared = registration->visited = false;
        registration->monitor = NULL;
        if (registration->owner != OWNER_VACANT && registration->owner != OWNER_RETIRED)
            registration->owner = OWNER_PARENT;
    }
}

void watch_process(void) {
    process_on_exit(on_exit_process);
    process_on_fork(on_fork);
}
