#include "util/clock.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Sleep counts in ticks of up to 16 ms, and Sleep(0) does not wait at all. A timer counts in units of 100 ns. */
void sleep_ns(uint64_t duration) {
    enum { HIGH_RESOLUTION = 2 }; /* CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which not every windows.h has */
    const LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)(duration / 100 + 1)};
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_MODIFY_STATE | SYNCHRONIZE);
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE)) WaitForSingleObject(timer, INFINITE);
    else Sleep(1);
    if (timer) CloseHandle(timer);
}

uint64_t clock_ns(void) {
    LARGE_INTEGER counter, frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)counter.QuadPart, per_second = (uint64_t)frequency.QuadPart;
    return ticks / per_second * NS_PER_SECOND + ticks % per_second * NS_PER_SECOND / per_second;
}

#else

#include <time.h>

void sleep_ns(uint64_t duration) {
#ifdef __EMSCRIPTEN__
    (void)duration;
#else
    nanosleep(&(struct timespec){(time_t)(duration / NS_PER_SECOND), (long)(duration % NS_PER_SECOND)}, NULL);
#endif
}

uint64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const uint64_t time = (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
#ifdef __EMSCRIPTEN__
    /* A browser's clock is coarse, and what is timed must still keep its order. */
    static _Thread_local uint64_t last;
    return last = MAX(time, last + 1);
#else
    return time;
#endif
}

#endif
