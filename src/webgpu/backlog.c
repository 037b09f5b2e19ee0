#include "webgpu/backlog.h"

#include "util/clock.h"
#include "util/lock.h"
#include "util/thread.h"
#include "webgpu/queue.h"

enum { NAP_NS = 200 * 1000 };

struct backlog {
    struct backend_device *d;
    struct thread *thread;
    struct monitor *monitor; /* guards the rest */
    bool closing;
    uint64_t next, end; /* the serials that are held */
    WGPUCommandBuffer held[PAWL_MAX_FRAMES_IN_FLIGHT];
};

void backlog_pause(struct backlog *b) {
    if (b) monitor_enter(b->monitor);
}

void backlog_resume(struct backlog *b) {
    if (b) monitor_leave(b->monitor);
}

void backlog_advance(struct backlog *b, uint64_t serial) {
    for (; b && b->next < b->end; b->next++) {
        const struct events events = events_read(b->d->sink);
        if (!events.lost && b->next > serial && events.submissions + 1 < b->next) return;
        WGPUCommandBuffer commands = b->held[b->next % COUNT(b->held)];
        if (events.lost) {
            wgpu.CommandBufferRelease(commands);
        } else {
            web_send_commands(b->d, commands);
            web_end_submission(b->d, b->next);
        }
    }
}

void backlog_flush(struct backlog *b) {
    backlog_pause(b);
    backlog_advance(b, UINT64_MAX);
    backlog_resume(b);
}

static void catch_up(struct backlog *b) {
    if (!events_read(b->d->sink).lost) runtime_poll(b->d->handle);
    backlog_advance(b, 0);
}

bool backlog_hold(struct backlog *b, WGPUCommandBuffer commands) {
    if (!b) return false;
    const uint64_t serial = b->d->submitted + 1;
    monitor_enter(b->monitor);
    catch_up(b);
    const bool holds = events_read(b->d->sink).submissions + 1 < serial;
    if (holds) {
        if (b->next == b->end) b->next = serial;
        b->end = serial + 1;
        b->held[serial % COUNT(b->held)] = commands;
        monitor_wake_all(b->monitor);
    }
    monitor_leave(b->monitor);
    return holds;
}

void backlog_sleep(struct backend_device *d, uint64_t serial, uint64_t timeout) {
    struct backlog *b = d->backlog;
    for (const uint64_t end = clock_ns() + timeout; b && clock_ns() < end; sleep_ns(NAP_NS)) {
        monitor_enter(b->monitor);
        catch_up(b);
        monitor_leave(b->monitor);
        const struct events events = events_read(d->sink);
        if (events.lost || events.submissions >= serial) return;
    }
}

static void run(void *backlog) {
    struct backlog *b = backlog;
    monitor_enter(b->monitor);
    while (!b->closing) {
        monitor_wait(b->monitor, b->next < b->end ? clock_ns() + NAP_NS : UINT64_MAX);
        if (b->next < b->end) catch_up(b);
    }
    monitor_leave(b->monitor);
}

struct backlog *backlog_create(struct backend_device *d) {
    struct backlog *b = mem_alloc(d->heap, 1, sizeof *b);
    if (!b) return NULL;
    b->d = d;
    b->monitor = monitor_create(d->heap);
    if (b->monitor && (b->thread = thread_start(d->heap, "pawl submit", run, b))) return b;
    monitor_destroy(d->heap, b->monitor);
    mem_free(d->heap, b);
    return NULL;
}

void backlog_destroy(struct backlog *b) {
    if (!b) return;
    monitor_enter(b->monitor);
    backlog_advance(b, UINT64_MAX); /* of what a loss has left */
    b->closing = true;
    monitor_wake_all(b->monitor);
    monitor_leave(b->monitor);
    thread_join(b->d->heap, b->thread);
    monitor_destroy(b->d->heap, b->monitor);
    mem_free(b->d->heap, b);
}
