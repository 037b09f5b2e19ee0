#include "util/process.h"

#if defined(_WIN32) || defined(__EMSCRIPTEN__)
void process_on_exit(void (*call)(void)) { (void)call; }
void process_renew_exit_call(void) {}
void process_on_fork(void (*call)(void)) { (void)call; }
#else

#include "util/lock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <sys/syscall.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's own way to destroy a thread's locals */
int __cxa_thread_atexit_impl(void (*call)(void *), void *user, void *library);
extern void *__dso_handle;
/* NOLINTEND(bugprone-reserved-identifier) */

static void (*first_exit_call)(void);
static void make_first_exit_call(void *unused) {
    (void)unused;
    first_exit_call();
}

/* A library may make a global at any time, whose destructor then comes before every handler from atexit. The main
 * thread's locals end before them all. */
static void before_all_destructors(void (*call)(void)) {
    if (syscall(SYS_gettid) != getpid() || first_exit_call) return;
    first_exit_call = call;
    (void)__cxa_thread_atexit_impl(make_first_exit_call, NULL, (void *)&__dso_handle);
}
#else
static void before_all_destructors(void (*call)(void)) { (void)call; }
#endif

static void (*_Atomic exit_call)(void);

void process_on_exit(void (*call)(void)) {
    before_all_destructors(call);
    exit_call = call;
    process_renew_exit_call();
}

void process_renew_exit_call(void) {
    if (exit_call) (void)atexit(exit_call);
}

void process_on_fork(void (*call)(void)) {
    static atomic_flag is_set = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&is_set)) return;
    pthread_atfork(process_lock, process_unlock, process_unlock);
    pthread_atfork(NULL, NULL, call);
}
#endif
