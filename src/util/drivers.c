#define _GNU_SOURCE /* for dl_iterate_phdr */
#include "util/drivers.h"

#ifdef __linux__

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>

struct search {
    size_t skips;
    char path[PATH_MAX];
};

static int copy_path(struct dl_phdr_info *library, size_t size, void *user) {
    (void)size;
    struct search *search = user;
    if (search->skips--) return 0;
    snprintf(search->path, sizeof search->path, "%s", library->dlpi_name);
    return 1;
}

static void keep_if_driver(const char *path) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) return;
    const bool is_driver = dlsym(library, "vk_icdGetInstanceProcAddr");
    void *kept = is_driver ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) : NULL;
    if (kept) dlclose(kept);
    dlclose(library);
}

/* One path at a time, since to open a library during the walk would take two of libc's locks in the wrong order. */
void keep_drivers_loaded(void) {
    struct search search;
    for (size_t i = 0; search.skips = i, dl_iterate_phdr(copy_path, &search); i++)
        if (*search.path) keep_if_driver(search.path);
    (void)dlerror(); /* or the program could take a miss here for its own error */
}

#else

void keep_drivers_loaded(void) {}

#endif
