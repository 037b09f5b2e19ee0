/* Each system supplies the same few primitives. What is built on them follows, written once. */
#define _GNU_SOURCE /* for the affinity mask and thread names */
#include "util/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NS_PER_MS = 1000000, NS_PER_SECOND = 1000000000, MAX_TRANSFER = 1 << 30 };

static void run_thread(struct thread *thread);
static void (*_Atomic exit_calls[3])(void);

static void make_exit_calls(void) {
    for (size_t i = 0; i < COUNT(exit_calls) && exit_calls[i]; i++) atomic_load (&exit_calls[i])();
}

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <io.h>
#include <process.h>
#include <windows.h>

enum { MAX_WIDE_PATH = 4096 };

typedef HANDLE system_thread;
typedef struct _stat64 file_status;
#define read_status _fstat64
#define flush_file _commit

struct monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
};

static struct monitor process_monitor = {SRWLOCK_INIT, CONDITION_VARIABLE_INIT};

void sleep_ns(uint64_t duration) { Sleep((DWORD)MIN(duration / 1000000, INFINITE - 1)); }

uint64_t clock_ns(void) {
    LARGE_INTEGER counter, frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)counter.QuadPart, per_second = (uint64_t)frequency.QuadPart;
    return ticks / per_second * NS_PER_SECOND + ticks % per_second * NS_PER_SECOND / per_second;
}

uint32_t cpu_count(void) {
    DWORD_PTR process, system;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &process, &system) || !process)
        return MAX(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
    return (uint32_t)__builtin_popcountll(process);
}

static bool open_monitor(struct monitor *monitor) {
    InitializeSRWLock(&monitor->lock);
    InitializeConditionVariable(&monitor->condition);
    return true;
}

static void close_monitor(struct monitor *monitor) { (void)monitor; }
void monitor_enter(struct monitor *monitor) { AcquireSRWLockExclusive(&monitor->lock); }
void monitor_leave(struct monitor *monitor) { ReleaseSRWLockExclusive(&monitor->lock); }
void monitor_wake_all(struct monitor *monitor) { WakeAllConditionVariable(&monitor->condition); }

void monitor_wait(struct monitor *monitor, uint64_t deadline) {
    uint64_t now = clock_ns();
    if (deadline <= now) return;
    DWORD ms = deadline == UINT64_MAX ? INFINITE : (DWORD)MIN((deadline - now) / NS_PER_MS + 1, INFINITE - 1);
    SleepConditionVariableSRW(&monitor->condition, &monitor->lock, ms, 0);
}

static bool widen(const char *text, wchar_t wide[MAX_WIDE_PATH]) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, MAX_WIDE_PATH)) return true;
    errno = GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    return false;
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
    wchar_t wide[MAX_WIDE_PATH];
    if (found && widen(name, wide)) ((describer)(void (*)(void))found)(GetCurrentThread(), wide);
}

static DWORD exit_key;

static void WINAPI leave_thread(void *mark) {
    if (mark) make_exit_calls();
}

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

static bool is_separator(char c) { return c == '/' || c == '\\'; }

static int open_file(const char *path, int flags) {
    wchar_t wide[MAX_WIDE_PATH];
    return widen(path, wide) ? _wopen(wide, flags | O_BINARY | O_NOINHERIT, S_IREAD | S_IWRITE) : -1;
}

static void make_folder(const char *path) {
    wchar_t wide[MAX_WIDE_PATH];
    if (widen(path, wide)) _wmkdir(wide);
}

static void remove_file(const char *path) {
    wchar_t wide[MAX_WIDE_PATH];
    if (widen(path, wide)) _wunlink(wide);
}

static bool move_file(const char *from, const char *to) {
    wchar_t wide_from[MAX_WIDE_PATH], wide_to[MAX_WIDE_PATH];
    if (!widen(from, wide_from) || !widen(to, wide_to)) return false;
    if (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING)) return true;
    DWORD error = GetLastError();
    errno = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION ? EACCES : EIO;
    return false;
}

#else

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>

typedef pthread_t system_thread;
typedef struct stat file_status;
#define read_status fstat
#define flush_file fsync

struct monitor {
    pthread_mutex_t lock;
    pthread_cond_t condition;
};

static struct monitor process_monitor = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

void sleep_ns(uint64_t duration) {
#ifdef __EMSCRIPTEN__
    (void)duration;
#else
    nanosleep(&(struct timespec){(time_t)(duration / 1000000000), (long)(duration % 1000000000)}, NULL);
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

uint32_t cpu_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)MAX(online, 1);
}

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

static void leave_thread(void *mark) {
    if (mark) make_exit_calls();
}

static void create_exit_key(void) { has_exit_key = pthread_key_create(&exit_key, leave_thread) == 0; }

static void watch_this_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
    if (has_exit_key) pthread_setspecific(exit_key, &exit_key);
}

static bool is_separator(char c) { return c == '/'; }
/* Without O_NONBLOCK, opening a pipe would wait for its other end. */
static int open_file(const char *path, int flags) { return open(path, flags | O_CLOEXEC | O_NONBLOCK, 0666); }
static void make_folder(const char *path) { mkdir(path, 0777); }
static void remove_file(const char *path) { unlink(path); }
static bool move_file(const char *from, const char *to) { return rename(from, to) == 0; }

#endif

void cpu_relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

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

void monitor_reset(struct monitor *monitor) { (void)open_monitor(monitor); }

void process_lock(void) { monitor_enter(&process_monitor); }
void process_unlock(void) { monitor_leave(&process_monitor); }

struct thread {
    system_thread handle;
    char name[16]; /* all that Linux takes */
    void (*run)(void *user);
    void *user;
};

static void run_thread(struct thread *thread) {
    name_this_thread(thread->name);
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

#if defined(_WIN32) || defined(__EMSCRIPTEN__)
void process_on_exit(void (*call)(void)) { (void)call; }
void process_on_fork(void (*call)(void)) { (void)call; }
#else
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

void process_on_exit(void (*call)(void)) {
    before_all_destructors(call);
    (void)atexit(call);
}

void process_on_fork(void (*call)(void)) {
    static atomic_flag is_set = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&is_set)) return;
    pthread_atfork(process_lock, process_unlock, process_unlock);
    pthread_atfork(NULL, NULL, call);
}
#endif

/* Returns 0 or the errno of what failed, as does the next. */
static int read_all(int file, char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = read(file, bytes + done, (unsigned)MIN(size - done, MAX_TRANSFER));
        if (count > 0) done += (size_t)count;
        else if (count == 0) return EIO; /* it shrank meanwhile */
        else if (errno != EINTR) return errno;
    }
    return 0;
}

static int read_open_file(const pawl_allocator *heap, int file, size_t limit, char **bytes, size_t *size) {
    file_status status;
    if (read_status(file, &status) != 0) return errno;
    if (!S_ISREG(status.st_mode)) return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    if ((uint64_t)status.st_size > limit) return EFBIG;
    *size = (size_t)status.st_size;
    *bytes = mem_alloc(heap, *size, 1);
    return *bytes ? read_all(file, *bytes, *size) : ENOMEM;
}

void *file_read(const pawl_allocator *heap, const char *path, size_t limit, size_t *size) {
    int file = open_file(path, O_RDONLY);
    if (file < 0) return NULL;
    char *bytes = NULL;
    int error = read_open_file(heap, file, limit, &bytes, size);
    close(file);
    if (!error) return bytes;
    mem_free(heap, bytes);
    errno = error;
    return NULL;
}

static bool write_all(int file, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, bytes + done, (unsigned)MIN(size - done, MAX_TRANSFER));
        if (count >= 0) done += (size_t)count;
        else if (errno != EINTR) return false;
    }
    return true;
}

/* Returns the file, or -1. A folder that cannot be made shows in the errno of the last attempt. */
static int create_with_folders(char *path) {
    const int flags = O_WRONLY | O_CREAT | O_EXCL;
    int file = open_file(path, flags);
    if (file >= 0 || errno != ENOENT) return file;
    for (char *end = path + 1; *end; end++) {
        const char separator = *end;
        if (!is_separator(separator)) continue;
        *end = '\0';
        make_folder(path);
        *end = separator;
    }
    return open_file(path, flags);
}

/* Returns 0 or the errno of what failed. */
static int replace_through(char *draft, const char *path, const void *bytes, size_t size) {
    int file = create_with_folders(draft);
    if (file < 0) return errno;
    int error = write_all(file, bytes, size) && flush_file(file) == 0 ? 0 : errno;
    if (close(file) != 0 && !error) error = errno;
    if (!error && !move_file(draft, path)) error = errno;
    if (error) remove_file(draft);
    return error;
}

bool file_replace(const pawl_allocator *heap, const char *path, const void *bytes, size_t size) {
    static atomic_uint drafts;
    const size_t capacity = strlen(path) + sizeof ".12345678-12345678-1234567812345678.tmp";
    char *draft = mem_alloc(heap, capacity, 1);
    int error = ENOMEM;
    if (draft) {
        /* The clock tells apart processes in containers, whose ids may be equal. */
        (void)snprintf(draft, capacity, "%s.%x-%x-%" PRIx64 ".tmp", path, (unsigned)getpid(), drafts++, clock_ns());
        error = replace_through(draft, path, bytes, size);
    }
    mem_free(heap, draft);
    errno = error;
    return !error;
}
