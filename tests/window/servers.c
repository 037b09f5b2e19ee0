#define _GNU_SOURCE
#include "window/servers.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77 };

static pid_t servers[2];
static size_t server_count;

bool start_server(char *const *arguments, char *line, size_t size) {
    int ends[2];
    if (server_count == LENGTH(servers) || pipe(ends) != 0) return false;
    if ((servers[server_count++] = fork()) == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(ends[1], 3);
        execvp(arguments[0], arguments);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    size_t length = 0;
    while (length + 1 < size && read(ends[0], &line[length], 1) == 1 && line[length] != '\n') length++;
    line[length] = '\0';
    close(ends[0]);
    return length > 0;
}

static void end_servers(void) {
    while (server_count) {
        const pid_t server = servers[--server_count];
        if (server > 0 && kill(server, SIGTERM) == 0) waitpid(server, NULL, 0);
    }
}

/* Only a window can be lost, so the test that every rule is provoked must do without this one. */
static void excuse_rule(void) {
    const char *path = getenv("PAWL_RULE_LOG");
    FILE *log = path ? fopen(path, "w") : NULL;
    if (!log) return;
    fputs("skipped:surface.lost\n", log);
    fclose(log);
}

static int give_up(void) {
    const bool skips = !getenv("PAWL_TEST_NO_SKIPS");
    if (skips) excuse_rule();
    printf("%s: these tests need %s.\n", skips ? "Skipped" : "Failed", desktop_needs);
    return skips ? EXIT_SKIPPED : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    char folder[] = "/tmp/pawl-screen-XXXXXX";
    if (!mkdtemp(folder)) return EXIT_FAILURE;
    const int status = desktop_start(folder) ? run_on_desktop(argc, argv) : give_up();
    end_servers();
    rmdir(folder);
    return status;
}
