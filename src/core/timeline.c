/* Following submissions to their end, and what happens when the device is lost. */
#include "core/readback.h"
#include "util/clock.h"
#include "util/thread.h"

#include <stdio.h>

/* A sleeping thread takes some tens of microseconds to wake, about as long as a small frame takes in all. */
enum { SPIN_NS = 80 * 1000 };

static void complete_up_to(struct device *d, uint64_t serial) {
    if (serial <= d->completed) return;
    while (d->completed < serial) {
        struct flight *flight = flight_of(d, ++d->completed);
        staging_recycle(d, flight->chunks);
        flight->chunks = NULL;
        watches_make_due(&flight->results);
        while (flight->ended) {
            struct object *object = flight->ended;
            flight->ended = object->next;
            object_finish(object);
        }
    }
    if (d->behind) catch_up_hosts(d);
}

static pawl_status ask_backend(struct device *d, uint64_t serial, uint64_t timeout) {
    uint64_t completed = d->completed;
    struct failure failure;
    if (UNLIKELY(d->backend->wait(d->native, serial, timeout, &completed, &failure) != PAWL_OK)) {
        lose_device(d, PAWL_LOST_DRIVER, failure.text);
        return PAWL_ERROR_LOST;
    }
    complete_up_to(d, completed);
    return completed >= serial ? PAWL_OK : PAWL_PENDING;
}

uint64_t deadline_after(uint64_t timeout) {
    return timeout == PAWL_FOREVER ? UINT64_MAX : add_saturating(clock_ns(), timeout);
}

pawl_status timeline_wait(struct device *d, uint64_t serial, uint64_t timeout) {
    if (d->lost) return PAWL_ERROR_LOST;
    if (serial <= d->completed && !d->caps.hears_of_loss) return PAWL_OK;
    pawl_status status = ask_backend(d, serial, PAWL_NOW);
    if (status != PAWL_PENDING || timeout == PAWL_NOW) return status;
    const uint64_t start = clock_ns();
    for (uint64_t waited = 0; status == PAWL_PENDING && waited < timeout; waited = clock_ns() - start) {
        const bool spin = d->caps.spins && waited < SPIN_NS;
        if (spin) cpu_relax();
        status = ask_backend(d, serial, spin ? PAWL_NOW : timeout == PAWL_FOREVER ? PAWL_FOREVER : timeout - waited);
    }
    return status;
}

pawl_status wait_for_serial(const char *call, struct device *d, uint64_t serial, uint64_t timeout) {
    const pawl_status status = timeline_wait(d, serial, timeout);
    CHECK_ALIVE(call, NULL, d);
    return status;
}

void timeline_poll(struct device *d) {
    if (UNLIKELY(d->busy)) objects_finish_busy(d, false);
    if (!d->lost && (d->completed < d->submitted || d->caps.hears_of_loss))
        (void)ask_backend(d, d->submitted, PAWL_NOW);
}

pawl_status pawl_fence_wait(pawl_fence fence, uint64_t timeout) {
    struct device *d = owned_device(fence.id);
    const uint64_t serial = d ? fence.id - make_fence(d, 0).id : 0;
    if (serial == 0 || serial > d->submitted) return BAD_HANDLE(__func__, NULL, NULL, FENCE, fence);
    return wait_for_serial(__func__, d, serial, timeout);
}

void lose_device(struct device *d, pawl_lost_reason reason, const char *message) {
    if (d->lost) return;
    /* Everything is about to count as complete, so it must be. A device that is really lost returns at once. */
    struct failure failure;
    uint64_t completed = d->completed;
    while (completed < d->submitted &&
           d->backend->wait(d->native, d->submitted, PAWL_FOREVER, &completed, &failure) == PAWL_OK) {
    }
    complete_up_to(d, completed);

    d->lost = true;
    d->lost_reason = reason;
    snprintf(d->lost_message.text, sizeof d->lost_message.text, "%s", message);
    frames_spoil_all(d);
    readback_fail_all(d);
    complete_up_to(d, d->submitted);
    watches_make_due(&d->observers);
}
