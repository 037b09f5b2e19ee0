/* The process's environment, and calls to make when it exits or forks. */
#ifndef PAWL_UTIL_PROCESS_H
#define PAWL_UTIL_PROCESS_H

#include <stdlib.h>

/* NULL if it is empty or not set. */
static inline const char *process_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Has `call`, which is the same each time, run as the process exits, before the destructors of the libraries that are
 * loaded now, and maybe more than once. Not on Windows, which has ended the other threads by then, nor in a browser. */
void process_on_exit(void (*call)(void));
/* Puts that call before the destructors of the globals that libraries have made since. It takes memory for good. */
void process_renew_exit_call(void);
/* Has `call`, which is the same each time, run in the child of a fork. */
void process_on_fork(void (*call)(void));

#endif
