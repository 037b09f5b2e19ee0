#define _GNU_SOURCE /* for dl_iterate_phdr */
#include "util/drivers.h"

#ifdef __linux__

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>

/* The paths of as many loaded libraries as fit, each with its terminator. */
struct paths {
    size_t seen, listed, used; /* libraries in this walk and in all so far, and bytes */
    char text[4 * PATH_MAX];
};

static int copy_path(struct dl_phdr_info *library, size_t size, void *user) {
    (void)size;
    struct paths *paths = user;
    if (paths->seen++ < paths->listed) return 0;
    const size_t length = strlen(library->dlpi_name) + 1;
    if (length > sizeof paths->text - paths->used) return 1;
    memcpy(paths->text + paths->used, library->dlpi_name, length);
    paths->used += length;
    paths->listed++;
    return 0;
}

static void keep_if_driver(const char *path) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) return;
    const bool is_driver = dlsym(library, "vk_icdGetInstanceProcAddr");
    void *kept = is_driver ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) : NULL;
    if (kept) dlclose(kept);
    dlclose(library);
}

/* Opening a library during the walk would take two of libc's locks in the wrong order, so the paths are copied first.
 */
void keep_drivers_loaded(void) {
    struct paths paths = {0};
    for (bool has_more = true; has_more;) {
        paths.seen = paths.used = 0;
        has_more = dl_iterate_phdr(copy_path, &paths) && paths.used;
        for (const char *path = paths.text; path != paths.text + paths.used; path += strlen(path) + 1)
            if (*path) keep_if_driver(path);
    }
    (void)dlerror(); /* or the program could take a miss here for its own error */
}

#else

void keep_drivers_loaded(void) {}

#endif
