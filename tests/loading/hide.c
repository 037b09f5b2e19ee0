#define _GNU_SOURCE
#include "hide.h"

#include <dlfcn.h>
#include <string.h>

static const char *_Atomic hidden;

void hide_library(const char *start) { hidden = start; }

void *dlopen(const char *file, int mode) {
    const char *start = hidden;
    if (file && start && strncmp(file, start, strlen(start)) == 0) file = "libhidden-by-the-test.so";
    return ((__typeof__(&dlopen))dlsym(RTLD_NEXT, "dlopen"))(file, mode);
}
