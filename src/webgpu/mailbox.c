#include "webgpu/mailbox.h"

#include "util/thread.h"
#include "webgpu/device.h"

#include <stdatomic.h>
#include <stdio.h>

struct mailbox {
    atomic_bool busy; /* guards the rest, for a few instructions at a time */
    bool taken;
    char *lease; /* a count, in the type that callbacks carry */
    struct news news;
    char message[256];
};

static struct mailbox boxes[PAWL_MAX_DEVICES];

static void lock(struct mailbox *box) {
    while (atomic_exchange_explicit(&box->busy, true, memory_order_acquire)) cpu_relax();
}

static void unlock(struct mailbox *box) { atomic_store_explicit(&box->busy, false, memory_order_release); }

struct mailbox *mailbox_open(void) {
    for (struct mailbox *box = boxes; box != boxes + COUNT(boxes); box++) {
        lock(box);
        const bool was_free = !box->taken;
        box->taken = true;
        unlock(box);
        if (was_free) return box;
    }
    return NULL;
}

void mailbox_close(struct mailbox *box) {
    lock(box);
    box->taken = false;
    box->lease = (char *)((uintptr_t)box->lease + 1); // NOLINT(performance-no-int-to-ptr)
    box->news = (struct news){0};
    unlock(box);
}

struct news mailbox_read(struct mailbox *box) {
    lock(box);
    const struct news news = box->news;
    unlock(box);
    return news;
}

pawl_status mailbox_explain(struct mailbox *box, struct failure *failure) {
    return backend_fail(failure, PAWL_ERROR_LOST, "WebGPU says: %s", box->message);
}

static void post(struct mailbox *box, const void *lease, struct news news, WGPUStringView message) {
    lock(box);
    if (box->lease == lease) {
        if (news.lost && !box->news.lost)
            snprintf(box->message, sizeof box->message, "%.*s", (int)MIN(web_length(message), sizeof box->message),
                     web_chars(message));
        box->news.submissions += news.submissions;
        box->news.maps += news.maps;
        box->news.lost |= news.lost;
    }
    unlock(box);
}

static void on_loss(const WGPUDevice *device, WGPUDeviceLostReason reason, WGPUStringView message, void *box,
                    void *lease) {
    (void)device, (void)reason;
    post(box, lease, (struct news){.lost = true}, message);
}

/* After an error that no scope caught, no result can be trusted. */
static void on_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message, void *box, void *lease) {
    (void)device, (void)type;
    post(box, lease, (struct news){.lost = true}, message);
}

static void on_work_done(WGPUQueueWorkDoneStatus status, void *box, void *lease) {
    post(box, lease, (struct news){.submissions = 1, .lost = status != WGPUQueueWorkDoneStatus_Success},
         web_text("a submission failed"));
}

/* A map is aborted when a later submission needs the buffer, which is then mapped again. */
static void on_map(WGPUMapAsyncStatus status, WGPUStringView message, void *box, void *lease) {
    const bool failed = status != WGPUMapAsyncStatus_Success && status != WGPUMapAsyncStatus_Aborted;
    post(box, lease, (struct news){.maps = 1, .lost = failed}, message);
}

#define TO(box, function) .callback = (function), .userdata1 = (box), .userdata2 = (box)->lease

WGPUDeviceLostCallbackInfo mailbox_on_loss(struct mailbox *box) {
    return (WGPUDeviceLostCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous, TO(box, on_loss)};
}

WGPUUncapturedErrorCallbackInfo mailbox_on_error(struct mailbox *box) {
    return (WGPUUncapturedErrorCallbackInfo){TO(box, on_error)};
}

WGPUQueueWorkDoneCallbackInfo mailbox_on_work_done(struct mailbox *box) {
    return (WGPUQueueWorkDoneCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous, TO(box, on_work_done)};
}

WGPUBufferMapCallbackInfo mailbox_on_map(struct mailbox *box) {
    return (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous, TO(box, on_map)};
}
