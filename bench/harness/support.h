/* Small things that every program of the benchmark needs. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { EXIT_UNSUPPORTED = 77 };

/* Ends a peer's description when its driver runs on the CPU. */
#define SOFTWARE_MARK ", in software"

__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);
/* Ends a case that this device cannot run. That is not a failure. */
_Noreturn void unsupported(const char *why);
/* The pages are touched, so that no measurement pays for their faults. */
void *allocate(size_t size);
pthread_t start_thread(void *(*run)(void *), void *user);

double now(void);                                                /* seconds, on a clock that all processes share */
double process_time(void);                                       /* CPU seconds of all this process's threads */
double thread_time(pthread_t thread);                            /* and of one */
double percentile(double *values, size_t count, size_t percent); /* sorts them */
double median(double *values, size_t count);

/* About three significant digits, or all the whole ones. */
struct figure {
    char text[32];
};
struct figure format_number(double value, const char *unit);
struct figure format_time(double seconds);
/* Prints a cell of a Markdown table, aligned to the right. */
void print_cell(const char *text, int width);

/* Reads an option's value, which must be above 0 and at most `most`. */
double parse_option(const char *option, const char *text, double most);
/* Reads `count` numbers with white space between them. */
bool parse_numbers(const char *text, double *numbers, size_t count);

#endif
