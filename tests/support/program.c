#define _DEFAULT_SOURCE
#include "support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

extern char **environ;

pid_t start_program(const char *const *arguments) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, ".out", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, ".errors", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    assert_int_equal(posix_spawn(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

struct run await_program(pid_t child) {
    int status;
    struct rusage usage;
    assert_int_equal(wait4(child, &status, 0, &usage), child);
    const struct run run = {WEXITSTATUS(status), get(".out", NULL), get(".errors", NULL), usage.ru_maxrss};
    if (!WIFEXITED(status) || strstr(run.out, "Validation ") || strstr(run.errors, "Validation "))
        fail_msg("It crashed, or the validation layer objected:\n%s%s", run.out, run.errors);
    return run;
}

const char *succeeds(struct run run) {
    assert_string_equal(run.errors, "");
    assert_int_equal(run.status, 0);
    return run.out;
}

void fails(struct run run, int status, const char *message) {
    assert_contains(run.errors, message);
    assert_int_equal(run.status, status);
}
