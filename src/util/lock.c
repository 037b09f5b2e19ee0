#include "util/lock.h"

#include "util/clock.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

struct monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
};

static struct monitor process_monitor = {SRWLOCK_INIT, CONDITION_VARIABLE_INIT};

static bool open_monitor(struct monitor *monitor) {
    InitializeSRWLock(&monitor->lock);
    InitializeConditionVariable(&monitor->condition);
    return true;
}

static void close_monitor(struct monitor *monitor) { (void)monitor; }
void monitor_enter(struct monitor *monitor) { AcquireSRWLockExclusive(&monitor->lock); }
bool monitor_try_enter(struct monitor *monitor) { return TryAcquireSRWLockExclusive(&monitor->lock); }
void monitor_leave(struct monitor *monitor) { ReleaseSRWLockExclusive(&monitor->lock); }
void monitor_wake_all(struct monitor *monitor) { WakeAllConditionVariable(&monitor->condition); }

void monitor_wait(struct monitor *monitor, uint64_t deadline) {
    uint64_t now = clock_ns();
    if (deadline <= now) return;
    DWORD ms = deadline == UINT64_MAX ? INFINITE : (DWORD)MIN((deadline - now) / NS_PER_MS + 1, INFINITE - 1);
    SleepConditionVariableSRW(&monitor->condition, &monitor->lock, ms, 0);
}

#else

#include <pthread.h>
#include <time.h>

struct monitor {
    pthread_mutex_t lock;
    pthread_cond_t condition;
};

static struct monitor process_monitor = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static bool open_monitor(struct monitor *monitor) {
    monitor->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0) return false;
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    bool opened = pthread_cond_init(&monitor->condition, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    return opened;
}

static void close_monitor(struct monitor *monitor) {
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->lock);
}

void monitor_enter(struct monitor *monitor) { pthread_mutex_lock(&monitor->lock); }
bool monitor_try_enter(struct monitor *monitor) { return pthread_mutex_trylock(&monitor->lock) == 0; }
void monitor_leave(struct monitor *monitor) { pthread_mutex_unlock(&monitor->lock); }
void monitor_wake_all(struct monitor *monitor) { pthread_cond_broadcast(&monitor->condition); }

static struct timespec as_timespec(uint64_t ns) {
    return (struct timespec){.tv_sec = (time_t)MIN(ns / NS_PER_SECOND, INT32_MAX),
                             .tv_nsec = (long)(ns % NS_PER_SECOND)};
}

void monitor_wait(struct monitor *monitor, uint64_t deadline) {
    if (deadline == UINT64_MAX) {
        pthread_cond_wait(&monitor->condition, &monitor->lock);
        return;
    }
#ifdef __APPLE__
    uint64_t now = clock_ns();
    struct timespec left = as_timespec(MAX(deadline, now) - now);
    pthread_cond_timedwait_relative_np(&monitor->condition, &monitor->lock, &left);
#else
    struct timespec end = as_timespec(deadline);
    pthread_cond_timedwait(&monitor->condition, &monitor->lock, &end);
#endif
}

#endif

struct monitor *monitor_create(const pawl_allocator *heap) {
    struct monitor *monitor = mem_alloc(heap, 1, sizeof *monitor);
    if (monitor && open_monitor(monitor)) return monitor;
    mem_free(heap, monitor);
    return NULL;
}

void monitor_destroy(const pawl_allocator *heap, struct monitor *monitor) {
    if (monitor) close_monitor(monitor);
    mem_free(heap, monitor);
}

void process_lock(void) { monitor_enter(&process_monitor); }
void process_unlock(void) { monitor_leave(&process_monitor); }
