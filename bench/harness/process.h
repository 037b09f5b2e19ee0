/* Running the programs that lie beside this one. */
#ifndef BENCH_PROCESS_H
#define BENCH_PROCESS_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/* From the most to the least welcome. */
enum ending { ENDED_WELL, ENDED_UNSUPPORTED, ENDED_BADLY, ENDED_LATE };

struct output {
    enum ending ending;
    char text[8192];
};
struct path {
    char text[PATH_MAX];
};

struct path own_path(void);
struct path sibling_path(const char *name);
/* Waits for the result of a fork. A child that SIGALRM ended was late. */
enum ending await_child(pid_t child, const char *name);
/* Runs argv[0], kills it after `limit` seconds, and returns what it printed. Its stderr is this process's. */
struct output run_program(const char *const *argv, unsigned limit);

#endif
