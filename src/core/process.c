/* What becomes of devices when the process exits or forks. */
#include "util/process.h"
#include "core/device.h"
#include "util/lock.h"

/* A GPU that hangs must not keep the process from ending. */
#define EXIT_WAIT_NS UINT64_C(10000000000)

/* A driver's destructors pull the ground from under its threads, and from under any later call. So its work is waited
 * for and the device is left as it is, with its handles ended: a program's own destructor then finds nothing to do. */
static void abandon(struct device *d) {
    struct place *place = id_place(d->id);
    struct failure ignored;
    uint64_t completed = d->completed;
    jobs_drain(d->jobs);
    if (!d->lost && completed < d->submitted)
        (void)d->backend->wait(d->native, d->submitted, EXIT_WAIT_NS, &completed, &ignored);
    if (!d->lost && !d->heap.resize) (void)cache_store(d, &ignored); /* the program's allocator may be gone */
    unplace_device(d);
    atomic_store(&place->owner, OWNER_RETIRED);
    place->abandoned = d;
}

/* An adopted device's driver is the program's to look after. */
static void on_exit_process(void) {
    forget_recording();
    let_in(false); /* an error handler may be what ends the process */
    for (struct place *place = places; place < places + COUNT(places); place++) {
        const bool owned = place->owner == this_thread.id || place_claim(place, OWNER_DETACHED);
        if (owned && place->device && place->device->native && !place->device->adopted) abandon(place->device);
    }
}

/* The child has none of the driver's threads, and a lock that another thread held stays locked. */
static void on_fork(void) {
    forget_recording();
    for (struct place *place = places; place < places + COUNT(places); place++) {
        if (place->monitor) monitor_reset(place->monitor);
        if (place->owner != OWNER_VACANT && place->owner != OWNER_RETIRED) place->owner = OWNER_PARENT;
    }
}

void watch_process(void) {
    process_on_exit(on_exit_process);
    process_on_fork(on_fork);
}
