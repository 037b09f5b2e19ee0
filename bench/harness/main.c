/* The command line of every peer. */
#include "harness/measure.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

static const char usage[] =
    "usage: PEER --list | --info | --idle | [--scale F] [--quick] [--shared] [--frames N] WORKLOAD[.METHOD]\n"
    "Prints the seconds that one unit takes: on the wall, on the calling thread, on all threads, and to record;\n"
    "then those of the worst frame, of the 99th percentile, and of loading a gigabyte.";

static void list_methods(void) {
    for (const struct method *const *list = peer_methods; *list; list++)
        for (const struct method *m = *list; m->name; m++)
            printf("%d %d %s.%s\n", m->workload, m->role, workloads[m->workload].name, m->name);
}

/* A workload's name alone means its first method. */
static const struct method *find_method(const char *name) {
    for (const struct method *const *list = peer_methods; *list; list++) {
        for (const struct method *m = *list; m->name; m++) {
            char full[64];
            snprintf(full, sizeof full, "%s.%s", workloads[m->workload].name, m->name);
            if (strcmp(name, full) == 0 || strcmp(name, workloads[m->workload].name) == 0) return m;
        }
    }
    fail("this peer has no \"%s\": --list shows what it has", name);
}

static double resident_bytes(void) {
    char text[128];
    double pages[2];
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(text, sizeof text, file) || !parse_numbers(text, pages, 2))
        fail("cannot read the resident size");
    fclose(file);
    return pages[1] * (double)sysconf(_SC_PAGESIZE);
}

/* Prints the resident bytes, and the CPU seconds in one second, of a device that has run a few frames and now rests. */
static void report_idle(void) {
    run_briefly(find_method("submit_empty"));
    double used = process_time();
    nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
    used = process_time() - used;
    printf("%.0f %g\n", resident_bytes(), used);
}

static void report_times(const char *name, struct settings settings, double born) {
    const struct method *method = find_method(name);
    struct times times;
    if (born > 0) times = measure_first_frame(method, settings, born);
    else if (workloads[method->workload].timing == TIME_FIRST_FRAME && !settings.frames)
        times = measure_fresh(method, name, settings);
    else times = measure_steady(method, settings);
    for (int i = 0; i < MEASURES; i++) printf("%g%c", times.seconds[i], i + 1 < MEASURES ? ' ' : '\n');
}

static void run(const char *command, struct settings settings, double born) {
    if (strcmp(command, "--list") == 0) {
        list_methods();
    } else if (strcmp(command, "--info") == 0) {
        peer_open();
        peer_describe();
    } else if (strcmp(command, "--idle") == 0) {
        report_idle();
    } else if (command[0] == '-') {
        fail("%s", usage);
    } else {
        report_times(command, settings, born);
    }
}

int main(int argc, char **argv) {
    struct settings settings = {.scale = 1};
    double born = 0;
    int i = 1;
    for (; i < argc - 1; i++) {
        const char *option = argv[i];
        if (strcmp(option, "--quick") == 0) settings.quick = true;
        else if (strcmp(option, "--shared") == 0) settings.shared = true;
        else if (strcmp(option, "--scale") == 0) settings.scale = parse_option(option, argv[++i], 1);
        else if (strcmp(option, "--frames") == 0)
            settings.frames = (uint32_t)ceil(parse_option(option, argv[++i], 1e9));
        else if (strcmp(option, "--first-frame") == 0) born = parse_option(option, argv[++i], INFINITY);
        else fail("%s", usage);
    }
    if (i != argc - 1) fail("%s", usage);
    run(argv[i], settings, born);
    fflush(stdout);
    _exit(EXIT_SUCCESS); /* a driver's exit handlers would run beside its live threads */
}
