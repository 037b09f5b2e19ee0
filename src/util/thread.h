/* Threads, and the processors that run them. */
#ifndef PAWL_UTIL_THREAD_H
#define PAWL_UTIL_THREAD_H

#include "util/memory.h"

uint32_t cpu_count(void); /* that this process may run on */

/* The thread takes no signals. NULL when none can be started, as in a wasm build. */
struct thread;
struct thread *thread_start(const pawl_allocator *heap, const char *name, void (*run)(void *user), void *user);
void thread_join(const pawl_allocator *heap, struct thread *thread);
/* As the calling thread exits, it runs each function that any thread has passed here. There are four at most. */
void thread_on_exit(void (*call)(void));

#endif
