#include "harness/cache_folder.h"

#include "harness/process.h"
#include "harness/support.h"

#include <ftw.h>

static const char *const variables[] = {"BENCH_CACHE_FOLDER", "XDG_CACHE_HOME", "MESA_SHADER_CACHE_DIR",
                                        "__GL_SHADER_DISK_CACHE_PATH"};
static struct path folder;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

void remove_cache_folder(void) {
    if (folder.text[0] && nftw(folder.text, remove_entry, 8, FTW_DEPTH | FTW_PHYS))
        fail("cannot remove %s", folder.text);
    folder.text[0] = 0;
}

void renew_cache_folder(void) {
    remove_cache_folder();
    const char *parent = getenv("TMPDIR");
    snprintf(folder.text, sizeof folder.text, "%s/pawl-bench-XXXXXX", parent ? parent : P_tmpdir);
    if (!mkdtemp(folder.text)) fail("cannot make %s", folder.text);
    for (size_t i = 0; i < COUNT(variables); i++) setenv(variables[i], folder.text, true);
}

const char *given_cache_folder(void) { return getenv(variables[0]); }
