/* Runs programs as a user does, in the working folder of a folder_test. */
#ifndef PAWL_TESTS_SUPPORT_PROGRAM_H
#define PAWL_TESTS_SUPPORT_PROGRAM_H

#include "support/folder.h"

#include <sys/types.h>

struct run {
    int status;
    const char *out, *errors;
    long peak_kib; /* of resident memory */
};

/* What it prints goes to the files .out and .errors. `arguments` ends with NULL. */
pid_t start_program(const char *const *arguments);
/* Fails the test if the program crashed, or if Vulkan's validation layer spoke in it. */
struct run await_program(pid_t child);
#define run_arguments(...) await_program(start_program(__VA_ARGS__))
#define run_program(...) run_arguments((const char *[]){__VA_ARGS__, NULL})

/* Returns what it printed. */
const char *succeeds(struct run run);
void fails(struct run run, int status, const char *message);

#endif
