#include "harness/process.h"

#include "harness/support.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

struct path own_path(void) {
    struct path path = {0};
    if (readlink("/proc/self/exe", path.text, sizeof path.text - 1) <= 0) fail("cannot find this program's file");
    return path;
}

struct path sibling_path(const char *name) {
    struct path path = own_path();
    char *file = strrchr(path.text, '/') + 1;
    snprintf(file, sizeof path.text - (size_t)(file - path.text), "%s", name);
    return path;
}

/* What does not fit is read and dropped, so that the writer never blocks. */
static void read_to_end(int from, char *text, size_t capacity) {
    char dropped[256];
    size_t size = 0;
    for (ssize_t got = 1; got > 0;) {
        bool full = size == capacity;
        got = full ? read(from, dropped, sizeof dropped) : read(from, text + size, capacity - size);
        if (got > 0 && !full) size += (size_t)got;
    }
}

enum ending await_child(pid_t child, const char *name) {
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) fail("cannot run %s", name);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_UNSUPPORTED) return ENDED_UNSUPPORTED;
    if (!WIFSIGNALED(status)) return status ? ENDED_BADLY : ENDED_WELL;
    if (WTERMSIG(status) == SIGALRM) return ENDED_LATE;
    fprintf(stderr, "%s: %s\n", name, strsignal(WTERMSIG(status)));
    return ENDED_BADLY;
}

struct output run_program(const char *const *argv, unsigned limit) {
    int ends[2];
    if (pipe(ends)) fail("cannot make a pipe");
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        close(ends[0]);
        close(ends[1]);
        alarm(limit); /* it outlasts exec, and ends the child even if this process is gone by then */
        execv(argv[0], (char *const *)argv);
        fail("cannot run %s: %s", argv[0], strerror(errno));
    }
    struct output output = {0};
    close(ends[1]);
    read_to_end(ends[0], output.text, sizeof output.text - 1);
    close(ends[0]);
    output.ending = await_child(child, argv[0]);
    return output;
}
