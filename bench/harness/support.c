#include "harness/support.h"

#include <stdarg.h>
#include <time.h>
#include <unistd.h>

void fail(const char *format, ...) {
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    _exit(EXIT_FAILURE);
}

void unsupported(const char *why) {
    fprintf(stderr, "unsupported: %s\n", why);
    _exit(EXIT_UNSUPPORTED);
}

void *allocate(size_t size) {
    void *memory = malloc(size);
    if (!memory) fail("out of memory");
    return memset(memory, 0xa5, size);
}

pthread_t start_thread(void *(*run)(void *), void *user) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, user)) fail("cannot start a thread");
    return thread;
}

static double read_clock(clockid_t clock) {
    struct timespec t;
    clock_gettime(clock, &t);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

double now(void) { return read_clock(CLOCK_MONOTONIC); }
double process_time(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

double thread_time(pthread_t thread) {
    clockid_t clock;
    if (pthread_getcpuclockid(thread, &clock)) fail("cannot find a thread's clock");
    return read_clock(clock);
}

static int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double percentile(double *values, size_t count, size_t percent) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count * percent / 100];
}

double median(double *values, size_t count) { return percentile(values, count, 50); }

struct figure format_number(double value, const char *unit) {
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f%s",
             (value < 99.95) + (value < 9.995) + (value > 0 && value < 0.0995), value, unit);
    return figure;
}

struct figure format_time(double seconds) {
    if (seconds < 1e-6) return format_number(seconds * 1e9, " ns");
    if (seconds < 1e-3) return format_number(seconds * 1e6, " µs");
    return format_number(seconds * 1e3, " ms");
}

void print_cell(const char *text, int width) {
    for (const char *c = text; *c; c++) width += (*c & 0xc0) == 0x80; /* printf counts bytes, not characters */
    printf(" %*s |", width, text);
}

double parse_option(const char *option, const char *text, double most) {
    char *end;
    double value = strtod(text, &end);
    if (*end || !(value > 0 && value <= most))
        fail("%s must be above 0 and at most %g, not \"%s\"", option, most, text);
    return value;
}

bool parse_numbers(const char *text, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text) return false;
        text = end;
    }
    return true;
}
