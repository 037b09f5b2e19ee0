#include "vulkan/device/backlog.h"

#include "util/lock.h"
#include "util/thread.h"

static bool has_work(const struct backlog *b) { return b->done != b->added && !b->is_busy; }

/* Called, and returns, inside the monitor. */
static void replay_oldest(struct backend_device *d) {
    struct backlog *b = d->backlog;
    const struct submission *submission = &b->entries[(b->done + 1) % COUNT(b->entries)];
    b->is_busy = true;
    monitor_leave(b->monitor);
    const VkResult result = b->failure < 0 ? b->failure : b->replay(d, submission);
    monitor_enter(b->monitor);
    b->is_busy = false;
    b->failure = result;
    b->done++;
    monitor_wake_all(b->monitor);
}

static void serve(void *user) {
    struct backend_device *d = user;
    struct backlog *b = d->backlog;
    monitor_enter(b->monitor);
    while (!b->is_closing) {
        if (has_work(b)) replay_oldest(d);
        else monitor_wait(b->monitor, UINT64_MAX);
    }
    monitor_leave(b->monitor);
}

bool vk_backlog_start(struct backend_device *d, backlog_replay *replay) {
    struct backlog *b = d->backlog;
    if (!b->thread && !b->is_closing) {
        b->replay = replay;
        b->thread = thread_start(d->heap, "pawl-submit", serve, d);
    }
    return b->thread != NULL;
}

void vk_backlog_add(struct backend_device *d, const struct submission *submission) {
    struct backlog *b = d->backlog;
    const uint64_t serial = submission->serial;
    monitor_enter(b->monitor);
    b->entries[serial % COUNT(b->entries)] = *submission;
    if (b->done == b->added) b->done = serial - 1;
    b->added = serial;
    monitor_leave(b->monitor);
    monitor_wake_all(b->monitor);
}

bool vk_backlog_wait(struct backend_device *d, uint64_t serial, uint64_t deadline) {
    struct backlog *b = d->backlog;
    const uint64_t added = b->added;
    serial = MIN(serial, added);
    if (b->done >= serial || !deadline) return b->done >= serial;
    monitor_enter(b->monitor);
    while (b->done < serial && clock_ns() < deadline) {
        if (deadline == UINT64_MAX && has_work(b)) replay_oldest(d);
        else monitor_wait(b->monitor, deadline);
    }
    monitor_leave(b->monitor);
    return b->done >= serial;
}

void vk_backlog_finish(struct backend_device *d) { (void)vk_backlog_wait(d, UINT64_MAX, UINT64_MAX); }

uint64_t vk_backlog_released(const struct backend_device *d, uint64_t serial) {
    const uint64_t done = d->backlog->done;
    return done == d->backlog->added ? serial : MIN(serial, done);
}

void vk_backlog_close(struct backend_device *d) {
    struct backlog *b = d->backlog;
    vk_backlog_finish(d);
    monitor_enter(b->monitor);
    b->is_closing = true;
    monitor_leave(b->monitor);
    monitor_wake_all(b->monitor);
    if (b->thread) thread_join(d->heap, b->thread);
    b->thread = NULL;
}
