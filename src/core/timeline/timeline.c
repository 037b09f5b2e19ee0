#include "core/timeline/timeline.h"

#include "core/base/lookup.h"
#include "core/timeline/loss.h"
#include "core/timeline/staging.h"
#include "core/timeline/uploads.h"
#include "core/timeline/watch.h"
#include "util/thread.h"

#include <pawl/frame.h>

/* A sleeping thread takes some tens of microseconds to wake, about as long as a small frame takes in all. */
enum { SPIN_NS = 80 * 1000 };
enum { POLL_NS = 100 * 1000 }; /* between polls, where the back end cannot be waited for outside the lock */

void complete_up_to(struct device *d, uint64_t serial) {
    if (serial <= d->completed) return;
    while (d->completed < serial) {
        struct retirement *retirement = retirement_of(d, ++d->completed);
        /* First, while the pipelines that it names are still there. */
        if (UNLIKELY(retirement->shader_log)) d->report_shader_log(retirement->shader_log);
        retirement->shader_log = NULL;
        staging_recycle(d, retirement->chunks);
        retirement->chunks = NULL;
        watches_make_due(&retirement->results);
        for (struct object *f; (f = retirement->frames); object_release(f)) retirement->frames = f->next;
        while (retirement->ended) {
            struct object *object = retirement->ended;
            retirement->ended = object->next;
            object_finish(object);
        }
    }
    for (struct follow_up **link = &d->follow_ups; *link;) {
        if ((*link)->run(*link)) *link = (*link)->next;
        else link = &(*link)->next;
    }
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

/* With a timeout of 0, it is one step of a spin. */
static pawl_status wait_once(struct device *d, uint64_t serial, uint64_t timeout) {
    const bool stepped_out = step_out(d);
    if (timeout == PAWL_NOW) cpu_relax();
    else if (stepped_out && d->backend->sleep_until) d->backend->sleep_until(d->native, serial, timeout);
    else if (stepped_out) sleep_ns(MIN(timeout, POLL_NS));
    step_in(d, stepped_out);
    return d->lost ? PAWL_ERROR_LOST : ask_backend(d, serial, stepped_out ? PAWL_NOW : timeout);
}

pawl_status timeline_wait(struct device *d, uint64_t serial, uint64_t timeout) {
    if (d->lost) return PAWL_ERROR_LOST;
    if (serial <= d->completed && !d->caps.hears_of_loss) return PAWL_OK;
    pawl_status status = ask_backend(d, serial, PAWL_NOW);
    if (status != PAWL_PENDING || timeout == PAWL_NOW) return status;
    const uint64_t start = clock_ns();
    for (uint64_t waited = 0; status == PAWL_PENDING && waited < timeout; waited = clock_ns() - start) {
        const bool spin = d->caps.spins && waited < SPIN_NS;
        status = wait_once(d, serial, spin ? PAWL_NOW : timeout == PAWL_FOREVER ? PAWL_FOREVER : timeout - waited);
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
    if (UNLIKELY(d->running_uploads.list)) uploads_poll(d);
    if (!d->lost && (d->completed < d->submitted || d->caps.hears_of_loss))
        (void)ask_backend(d, d->submitted, PAWL_NOW);
}

pawl_status pawl_fence_wait(pawl_fence fence, uint64_t timeout) {
    LOCKED(pawl_status, fence.id, pawl_fence_wait(fence, timeout));
    struct device *d = owned_device(fence.id);
    const uint64_t serial = d ? fence.id - make_fence(d, 0).id : 0;
    if (serial == 0 || serial > d->submitted) return BAD_HANDLE(__func__, NULL, NULL, FENCE, fence);
    return wait_for_serial(__func__, d, serial, timeout);
}

pawl_status pawl_device_poll(pawl_device device) {
    LOCKED(pawl_status, device.id, pawl_device_poll(device));
    struct device *d = find_device(device);
    if (!d) return BAD_HANDLE(__func__, NULL, NULL, DEVICE, device);
    TRY(check_not_in_callback(__func__, d));
    timeline_poll(d);
    staging_trim_idle(d);
    run_callbacks(d);
    return PAWL_OK;
}

/* ---- The waker ---- */

/* While it waits for the GPU, it learns only this often of callbacks that come due for other reasons. */
enum { GPU_WAIT_NS = 4 * 1000 * 1000 };

static void follow_device(void *user) {
    struct device *d = user;
    step_in(d, true);
    for (uint64_t announced = 0; !d->closing;) {
        if (this_thread.unheard) { /* this thread never unlocks, which is where others tell them */
            const bool stepped_out = step_out(d);
            errors_tell_unheard();
            step_in(d, stepped_out);
        } else if (!link_is_alone(&d->due) && d->due_count > d->polled_count && announced <= d->polled_count) {
            announced = d->due_count;
            struct callback waking = {0}; /* exit does not wait for it: a runtime that is ending may never return */
            callback_begin(d, &waking);
            call_shut_out(d->waker.call, d->waker.user);
            callback_end(d, &waking);
        } else if (d->completed < d->submitted && needs_waker(d)) {
            (void)timeline_wait(d, d->completed + 1, GPU_WAIT_NS);
        } else {
            d->waker_sleeps = true;
            sleep_on_device(d, UINT64_MAX);
            d->waker_sleeps = false;
        }
    }
    unlock_shared(registration_of(d->id));
}

bool waker_start(struct device *d) {
    d->waker_thread = thread_start(&d->heap, "pawl-waker", follow_device, d);
    d->stepped_out += d->waker_thread != NULL;
    return d->waker_thread != NULL;
}
