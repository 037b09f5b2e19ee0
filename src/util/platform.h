/* What the library needs from the operating system. platform.c is the only file that differs between systems. */
#ifndef PAWL_UTIL_PLATFORM_H
#define PAWL_UTIL_PLATFORM_H

#include "util/memory.h"

uint64_t clock_ns(void);          /* monotonic */
void cpu_relax(void);             /* one step of a spin */
void sleep_ns(uint64_t duration); /* may end early, and at once in a browser */
uint32_t cpu_count(void);         /* that this process may run on */

/* A lock with a condition. */
struct monitor;
struct monitor *monitor_create(const pawl_allocator *heap);
void monitor_destroy(const pawl_allocator *heap, struct monitor *monitor); /* may be NULL */
void monitor_enter(struct monitor *monitor);
void monitor_leave(struct monitor *monitor);
/* Returns on a wake, at `deadline` on clock_ns (UINT64_MAX: never), or for no reason. */
void monitor_wait(struct monitor *monitor, uint64_t deadline);
void monitor_wake_all(struct monitor *monitor);
/* In the child of a fork, where the thread that was inside may be gone. */
void monitor_reset(struct monitor *monitor);

/* One lock for the whole process, around calls into libraries whose global state is not safe. It does not nest. */
void process_lock(void);
void process_unlock(void);

/* The thread takes no signals. NULL when none can be started, as in a wasm build. */
struct thread;
struct thread *thread_start(const pawl_allocator *heap, const char *name, void (*run)(void *user), void *user);
void thread_join(const pawl_allocator *heap, struct thread *thread);
/* As the calling thread exits, it runs each function that any thread has passed here. There are three at most. */
void thread_on_exit(void (*call)(void));
/* Has `call` run as the process exits, before the destructors of the libraries that are loaded now, and maybe more than
 * once. Not on Windows, which has ended the other threads by then, nor in a browser. */
void process_on_exit(void (*call)(void));
/* Has `call`, which is the same each time, run in the child of a fork. */
void process_on_fork(void (*call)(void));

/* Paths are UTF-8. NULL when it is no plain file, cannot be read or is longer than `limit`; errno has the cause. */
void *file_read(const pawl_allocator *heap, const char *path, size_t limit, size_t *size);
/* Readers see the old file or the whole new one, whoever else writes it. Makes the folders that are missing. On
 * failure errno has the cause. */
bool file_replace(const pawl_allocator *heap, const char *path, const void *bytes, size_t size);

#endif
