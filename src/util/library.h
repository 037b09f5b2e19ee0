/* Shared libraries that are loaded at run time, so that a program starts without them. */
#ifndef PAWL_UTIL_LIBRARY_H
#define PAWL_UTIL_LIBRARY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* A library's file, by the name that a program on this system would link. */
#if defined(_WIN32)
#define LIBRARY_FILE(elf, apple, windows) windows
#elif defined(__APPLE__)
#define LIBRARY_FILE(elf, apple, windows) apple
#else
#define LIBRARY_FILE(elf, apple, windows) elf
#endif

/* Each is a static variable. Once loaded, it stays so until the process ends. */
struct library {
    const char *files[2];         /* the second, if any, is tried when the first is missing */
    const char *advice;           /* what to install: a sentence without its full stop */
    const char *const *functions; /* their names, and then NULL */
    /* A struct with a pointer to each of them, in order. If the first is set from the start, the program has linked the
     * library, and no file is opened. */
    void *table;

    void *handle;
    atomic_bool is_loaded;
};

/* Fills in the table, from the copy that the process has loaded if there is one. Any thread may call it, any number of
 * times. False if the library or one of the functions is missing, and then `why` says so and gives the advice. */
bool library_load(struct library *library, char *why, size_t size);

typedef void library_fn(void);
/* Any function of a library whose file has been loaded, or NULL. */
library_fn *library_find(const struct library *library, const char *name);

#endif
