#define _POSIX_C_SOURCE 200809L
#include "subprocess.h"

#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 64 << 20 };

#ifdef _WIN32

#include <direct.h>
#include <io.h>
#include <process.h>
#include <sys/stat.h>

static const char *temporary_root(void) { return getenv("TEMP"); }
static bool make_folder(char *pattern) { return _mktemp(pattern) && _mkdir(pattern) == 0; }

/* The arguments are joined into one line, in which backslashes count double only before a quotation mark. */
static const char *quote_argument(struct strings *strings, const char *argument) {
    struct text text = {.heap = strings->heap};
    for (const char *at = argument; *at; at++) {
        const char after = at[strspn(at, "\\")];
        text_add(&text, "%s%c", after == '"' || !after ? "\\" : "", *at);
    }
    const char *quoted = print(strings, "\"%s\"", text_string(&text));
    strings->failed |= text.failed;
    text_free(&text);
    return quoted;
}

static enum process_result spawn(struct process *p, const char *log) {
    const char **quoted = arena_alloc(p->strings.heap, &p->strings.memory, p->arguments.count * sizeof *quoted);
    for (size_t i = 0; quoted && i < p->arguments.count; i++)
        quoted[i] = p->arguments.items[i] ? quote_argument(&p->strings, p->arguments.items[i]) : NULL;
    const int file = quoted && !p->strings.failed ? _open(log, _O_WRONLY | _O_CREAT | _O_TRUNC, _S_IWRITE) : -1;
    if (file < 0) return PROCESS_NOT_STARTED;
    const int out = _dup(1), errors = _dup(2);
    _dup2(file, 1);
    _dup2(file, 2);
    errno = 0;
    const intptr_t status = _spawnvp(_P_WAIT, p->arguments.items[0], quoted);
    const int cause = errno;
    _dup2(out, 1);
    _dup2(errors, 2);
    _close(out);
    _close(errors);
    _close(file);
    errno = cause;
    if (status == -1 && cause) return PROCESS_NOT_STARTED;
    return status ? PROCESS_FAILED : PROCESS_SUCCEEDED;
}

#else

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static const char *temporary_root(void) { return getenv("TMPDIR"); }
static bool make_folder(char *pattern) { return mkdtemp(pattern) != NULL; }

static enum process_result spawn(struct process *p, const char *log) {
    posix_spawn_file_actions_t actions;
    errno = posix_spawn_file_actions_init(&actions);
    if (errno) return PROCESS_NOT_STARTED;
    pid_t child = 0;
    int cause = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (!cause) cause = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    if (!cause)
        cause = posix_spawnp(&child, p->arguments.items[0], &actions, NULL, (char *const *)p->arguments.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = cause;
    int status = 0;
    if (cause || waitpid(child, &status, 0) < 0) return PROCESS_NOT_STARTED;
    return status ? PROCESS_FAILED : PROCESS_SUCCEEDED;
}

#endif

bool process_open(struct process *p, const pawl_allocator *heap, struct spirv_error *error) {
    *p = (struct process){.strings.heap = heap};
    const char *root = temporary_root();
    char *folder = (char *)print(&p->strings, "%s/pawl-shader-XXXXXX", root && *root ? root : "/tmp");
    if (p->strings.failed) return spirv_fail(error, SPIRV_NO_MEMORY, "there is not enough memory");
    if (!make_folder(folder))
        return spirv_fail(error, SPIRV_UNSUPPORTED, "cannot make the folder %s: %s", folder, strerror(errno));
    p->folder = folder;
    return true;
}

void process_close(struct process *p) {
    for (size_t i = 0; i < p->files.count; i++) (void)remove(p->files.items[i]);
    if (p->folder) (void)rmdir(p->folder);
    vec_free(p->strings.heap, &p->files);
    vec_free(p->strings.heap, &p->arguments);
    arena_free(p->strings.heap, &p->strings.memory);
}

const char *process_file(struct process *p, const char *name) {
    const char *path = print(&p->strings, "%s/%s", p->folder, name);
    if (vec_reserve(p->strings.heap, &p->files, 1)) p->files.items[p->files.count++] = path;
    else p->strings.failed = true;
    return path;
}

void process_add_list(struct process *p, const char *const *arguments, size_t count) {
    p->strings.failed |= !vec_reserve(p->strings.heap, &p->arguments, count);
    for (size_t i = 0; i < count && !p->strings.failed; i++) p->arguments.items[p->arguments.count++] = arguments[i];
}

enum process_result process_run(struct process *p, struct text *said) {
    const char *log = process_file(p, "log");
    process_add(p, NULL);
    errno = ENOMEM;
    if (p->strings.failed) return PROCESS_NOT_STARTED;
    const enum process_result result = spawn(p, log);
    p->arguments.count--;
    const char *text = said && result != PROCESS_NOT_STARTED ? process_read(p, log, NULL) : NULL;
    if (text && *text) text_add(said, "%s%s", text, text[strlen(text) - 1] == '\n' ? "" : "\n");
    return result;
}

char *process_read(struct process *p, const char *path, size_t *size) {
    size_t length = 0;
    char *bytes = file_read(p->strings.heap, path, MAX_FILE_BYTES, &length);
    char *kept = bytes ? arena_alloc(p->strings.heap, &p->strings.memory, length + 1) : NULL;
    if (kept) {
        memcpy(kept, bytes, length);
        kept[length] = '\0';
    }
    if (size) *size = length;
    mem_free(p->strings.heap, bytes);
    return kept;
}
