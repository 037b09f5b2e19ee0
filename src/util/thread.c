#define _GNU_SOURCE /* for the affinity mask and thread names */
#include "util/thread.h"

#include <stdatomic.h>
#include <string.h>

enum { NAME_SIZE = 16 }; /* all that Linux takes */

static void run_thread(struct thread *thread);
static void (*_Atomic exit_calls[4])(void);

static void make_exit_calls(void *mark) {
    if (!mark) return;
    for (size_t i = 0; i < COUNT(exit_calls) && exit_calls[i]; i++) atomic_load (&exit_calls[i])();
}

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

typedef HANDLE system_thread;

uint32_t cpu_count(void) {
    DWORD_PTR process, system;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &process, &system) || !process)
        return MAX(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
    return count_bits(process);
}

static unsigned __stdcall enter_thread(void *thread) {
    run_thread(thread);
    return 0;
}

static bool spawn(system_thread *handle, struct thread *thread) {
    *handle = (HANDLE)_beginthreadex(NULL, 0, enter_thread, thread, 0, NULL);
    return *handle != NULL;
}

static void join(system_thread handle) {
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

/* Older versions of Windows lack the function. */
static void name_this_thread(const char *name) {
    typedef HRESULT(WINAPI * describer)(HANDLE, PCWSTR);
    FARPROC found = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "SetThreadDescription");
    wchar_t wide[NAME_SIZE];
    if (found && MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, NAME_SIZE))
        ((describer)(void (*)(void))found)(GetCurrentThread(), wide);
}

static DWORD exit_key;

static void WINAPI leave_thread(void *mark) { make_exit_calls(mark); }

static BOOL CALLBACK create_exit_key(INIT_ONCE *once, void *parameter, void **context) {
    (void)once, (void)parameter, (void)context;
    HMODULE self; /* pinned, since exiting threads call into it */
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (void *)&exit_key,
                       &self);
    exit_key = FlsAlloc(leave_thread);
    return exit_key != FLS_OUT_OF_INDEXES;
}

static void watch_this_thread(void) {
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    if (InitOnceExecuteOnce(&once, create_exit_key, NULL, NULL)) FlsSetValue(exit_key, &exit_key);
}

#else

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

typedef pthread_t system_thread;

uint32_t cpu_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)MAX(online, 1);
}

static void *enter_thread(void *thread) {
    run_thread(thread);
    return NULL;
}

/* A new thread inherits the mask. Signals from its own faults stay open, so that the program's handlers see them. */
static bool spawn(system_thread *handle, struct thread *thread) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS, SIGTRAP};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT(faults); i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(handle, NULL, enter_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void join(system_thread handle) { pthread_join(handle, NULL); }

static void name_this_thread(const char *name) {
#if defined(__APPLE__)
    pthread_setname_np(name);
#elif defined(__linux__)
    pthread_setname_np(pthread_self(), name);
#else
    (void)name;
#endif
}

static pthread_key_t exit_key;
static bool has_exit_key;

static void create_exit_key(void) { has_exit_key = pthread_key_create(&exit_key, make_exit_calls) == 0; }

static void watch_this_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
    if (has_exit_key) pthread_setspecific(exit_key, &exit_key);
}

#endif

struct thread {
    system_thread handle;
    char name[NAME_SIZE];
    void (*run)(void *user);
    void *user;
};

static void run_thread(struct thread *thread) {
    name_this_thread(thread->name);
    watch_this_thread(); /* a library that it calls may keep memory for it */
    thread->run(thread->user);
}

struct thread *thread_start(const pawl_allocator *heap, const char *name, void (*run)(void *user), void *user) {
    struct thread *thread = mem_alloc(heap, 1, sizeof *thread);
    if (!thread) return NULL;
    memcpy(thread->name, name, strnlen(name, sizeof thread->name - 1));
    thread->run = run;
    thread->user = user;
    if (spawn(&thread->handle, thread)) return thread;
    mem_free(heap, thread);
    return NULL;
}

void thread_join(const pawl_allocator *heap, struct thread *thread) {
    join(thread->handle);
    mem_free(heap, thread);
}

void thread_on_exit(void (*call)(void)) {
    for (size_t i = 0; i < COUNT(exit_calls); i++) {
        void (*there)(void) = NULL;
        if (atomic_compare_exchange_strong(&exit_calls[i], &there, call) || there == call) break;
    }
    watch_this_thread();
}
