#define _POSIX_C_SOURCE 200809L
#include "naga.h"

#include "util/platform.h"
#include "util/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WGSL_BYTES = 64 << 20, NOT_STARTED = -1 };

#ifdef _WIN32

#include <direct.h>
#include <io.h>
#include <process.h>

static const char *temporary_root(void) { return getenv("TEMP"); }
static bool make_folder(char *pattern) { return _mktemp(pattern) && _mkdir(pattern) == 0; }

/* The arguments are joined into one line, so paths need quotes. */
static int run(const pawl_allocator *heap, const char *const *arguments) {
    struct text from = {.heap = heap}, to = {.heap = heap};
    text_add(&from, "\"%s\"", arguments[2]);
    text_add(&to, "\"%s\"", arguments[3]);
    const intptr_t status =
        _spawnlp(_P_WAIT, arguments[0], "naga", arguments[1], text_string(&from), text_string(&to), NULL);
    text_free(&from);
    text_free(&to);
    return (int)status;
}

#else

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static const char *temporary_root(void) { return getenv("TMPDIR"); }
static bool make_folder(char *pattern) { return mkdtemp(pattern) != NULL; }

/* Returns 0 for success, or NOT_STARTED with the cause in errno. */
static int run(const pawl_allocator *heap, const char *const *arguments) {
    (void)heap;
    pid_t child = 0;
    int status = 0;
    errno = posix_spawnp(&child, arguments[0], NULL, NULL, (char *const *)arguments, environ);
    return errno || waitpid(child, &status, 0) < 0 ? NOT_STARTED : status != 0;
}

#endif

static char *translate_files(const pawl_allocator *heap, const char *program, const char *from, const char *to,
                             struct spirv_error *error) {
    const int status = run(heap, (const char *[]){program, "--keep-coordinate-space", from, to, NULL});
    if (status == NOT_STARTED) {
        spirv_fail(error, SPIRV_UNSUPPORTED, "cannot run \"%s\", which makes the WGSL: %s. Name naga with --naga",
                   program, strerror(errno));
        return NULL;
    }
    size_t size = 0;
    char *bytes = status == 0 ? file_read(heap, to, MAX_WGSL_BYTES, &size) : NULL;
    char *text = bytes ? mem_alloc(heap, size + 1, 1) : NULL;
    if (text) memcpy(text, bytes, size);
    else spirv_fail(error, SPIRV_UNSUPPORTED, "naga cannot translate it to WGSL");
    mem_free(heap, bytes);
    return text;
}

static char *translate_in(const pawl_allocator *heap, const char *folder, const char *program, struct spirv_code code,
                          struct spirv_error *error) {
    struct text from = {.heap = heap}, to = {.heap = heap};
    text_add(&from, "%s/shader.spv", folder);
    text_add(&to, "%s/shader.wgsl", folder);
    char *text = NULL;
    if (from.failed || to.failed) spirv_fail(error, SPIRV_NO_MEMORY, "there is not enough memory");
    else if (!file_replace(heap, text_string(&from), code.words, code.count * sizeof *code.words))
        spirv_fail(error, SPIRV_UNSUPPORTED, "cannot write %s: %s", text_string(&from), strerror(errno));
    else text = translate_files(heap, program, text_string(&from), text_string(&to), error);
    (void)remove(text_string(&from));
    (void)remove(text_string(&to));
    text_free(&from);
    text_free(&to);
    return text;
}

char *naga_translate(const pawl_allocator *heap, const char *program, struct spirv_code code,
                     struct spirv_error *error) {
    const char *root = temporary_root();
    struct text folder = {.heap = heap};
    text_add(&folder, "%s/pawl-shader-XXXXXX", root && *root ? root : "/tmp");
    char *text = NULL;
    if (!folder.failed && make_folder(folder.chars.items)) {
        text = translate_in(heap, text_string(&folder), program, code, error);
        (void)rmdir(text_string(&folder));
    } else {
        spirv_fail(error, SPIRV_UNSUPPORTED, "cannot make the folder %s: %s", text_string(&folder), strerror(errno));
    }
    text_free(&folder);
    return text;
}
