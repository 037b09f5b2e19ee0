#include "core/timeline/waker.h"

#include "core/base/lock.h"
#include "core/timeline/timeline.h"
#include "core/timeline/watch.h"
#include "util/thread.h"

/* While it waits for the GPU, it learns only this often of callbacks that come due for other reasons. */
enum { GPU_WAIT_NS = 4 * 1000 * 1000 };

static void wake_program(struct device *d) {
    const bool stepped_out = step_out(d), was_out = shut_out();
    d->waker.call(d->waker.user);
    let_in(was_out);
    step_in(d, stepped_out);
}

static void follow_device(void *user) {
    struct device *d = user;
    step_in(d, true);
    for (uint64_t announced = 0; !d->closing;) {
        if (first_watch(&d->due) && d->due_count > d->polled_count && announced <= d->polled_count) {
            announced = d->due_count;
            wake_program(d);
        } else if (d->completed < d->submitted) {
            (void)timeline_wait(d, d->completed + 1, GPU_WAIT_NS);
        } else {
            sleep_on_device(d, UINT64_MAX);
        }
    }
    unlock_shared(registration_of(d->id));
}

bool waker_start(struct device *d) {
    d->waker_thread = thread_start(&d->heap, "pawl-waker", follow_device, d);
    d->stepped_out += d->waker_thread != NULL;
    return d->waker_thread != NULL;
}
