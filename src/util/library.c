#include "util/library.h"

#include "util/base.h"
#include "util/lock.h"

#include <stdio.h>
#include <string.h>

enum { CAUSE_SIZE = 160 };

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* A plain LoadLibrary would also run a file of this name that lies in the working folder. */
static void *open_file(const char *file, char cause[CAUSE_SIZE]) {
    const HMODULE handle = LoadLibraryExA(file, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!handle) snprintf(cause, CAUSE_SIZE, "error %lu", GetLastError());
    return handle;
}

library_fn *library_find(const struct library *library, const char *name) {
    return (library_fn *)GetProcAddress(library->handle, name);
}

#else

#include <dlfcn.h>

#ifdef __APPLE__
/* Given a plain name, macOS would also look in the working folder. */
static const char *const folders[] = {"@rpath/", "@loader_path/", "/opt/homebrew/lib/", "/usr/local/lib/"};
#else
static const char *const folders[] = {""};
#endif

static void *open_file(const char *file, char cause[CAUSE_SIZE]) {
    for (size_t i = 0; i < COUNT(folders); i++) {
        char path[128];
        snprintf(path, sizeof path, "%s%s", folders[i], file);
        void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        if (handle) return handle;
        const char *error = dlerror();
        snprintf(cause, CAUSE_SIZE, "%s", error ? error : "no reason was given");
    }
    return NULL;
}

library_fn *library_find(const struct library *library, const char *name) {
    library_fn *function = (library_fn *)dlsym(library->handle, name);
    if (!function) (void)dlerror(); /* or the program could take it for its own error */
    return function;
}

#endif

/* The name of the first function that is missing, or NULL. */
static const char *fill_table(const struct library *library) {
    char *entry = library->table;
    for (const char *const *name = library->functions; *name; name++, entry += sizeof(library_fn *)) {
        library_fn *function;
        if (library->handle) function = library_find(library, *name);
        else memcpy((void *)&function, entry, sizeof function);
        if (!function) return *name;
        memcpy(entry, (const void *)&function, sizeof function);
    }
    return NULL;
}

static bool is_linked(const struct library *library) {
    library_fn *first;
    memcpy((void *)&first, library->table, sizeof first);
    return first && !library->handle;
}

static bool load(struct library *library, char *why, size_t size) {
    if (!library->handle && !is_linked(library)) {
        char cause[CAUSE_SIZE], ignored[CAUSE_SIZE];
        library->handle = open_file(library->files[0], cause);
        if (!library->handle && library->files[1]) library->handle = open_file(library->files[1], ignored);
        if (!library->handle) {
            snprintf(why, size, "%s could not be loaded (%s). %s", library->files[0], cause, library->advice);
            return false;
        }
    }
    const char *missing = fill_table(library);
    if (missing)
        snprintf(why, size, "%s lacks %s. %s", library->handle ? library->files[0] : "The library in this program",
                 missing, library->advice);
    return !missing;
}

bool library_load(struct library *library, char *why, size_t size) {
    if (library->is_loaded) return true;
    process_lock();
    const bool is_loaded = library->is_loaded || load(library, why, size);
    library->is_loaded = is_loaded;
    process_unlock();
    return is_loaded;
}
