#define _XOPEN_SOURCE 700
#include "support/folder.h"

#include "util/file.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const pawl_allocator heap;
static struct arena contents;
static char folder[32];

int folder_enter(void **state) {
    (void)state;
    strcpy(folder, "scratch caf\xc3\xa9 XXXXXX");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

int folder_leave(void **state) {
    (void)state;
    arena_free(&heap, &contents);
    return chdir("..") == 0 ? nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
}

void put_bytes(const char *path, const void *bytes, size_t size) {
    assert_true(file_replace(&heap, path, bytes, size));
}

void put(const char *path, const char *text) { put_bytes(path, text, strlen(text)); }

const char *get(const char *path, size_t *size) {
    size_t length = 0;
    char *bytes = file_read(&heap, path, MIB, &length);
    char *copy = bytes ? arena_alloc(&heap, &contents, length + 1) : NULL;
    if (copy) {
        memcpy(copy, bytes, length);
        copy[length] = '\0';
    }
    mem_free(&heap, bytes);
    if (!copy) fail_msg("cannot read %s", path);
    if (size) *size = length;
    return copy;
}

size_t count_files(void) {
    size_t count = 0;
    DIR *here = opendir(".");
    for (const struct dirent *entry; here && (entry = readdir(here));) count += entry->d_name[0] != '.';
    if (here) closedir(here);
    return count;
}
