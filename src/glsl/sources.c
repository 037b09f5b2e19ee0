#include "glsl/sources.h"

#include "util/file.h"

#include <errno.h>
#include <string.h>

const struct source *sources_read(struct sources *sources, const char *path) {
    VEC_EACH(file, sources->files) {
        if (strcmp(file->path, path) == 0) return file;
    }
    if (!vec_reserve(sources->heap, &sources->files, 1)) return NULL;
    struct source file = {.path = mem_copy(sources->heap, path, strlen(path) + 1)};
    if (!file.path) return NULL;
    file.bytes = file_read(sources->heap, path, SOURCE_MAX_BYTES, &file.size);
    if (!file.bytes) file.error = errno == ENOTDIR ? ENOENT : errno;
    struct source *kept = &sources->files.items[sources->files.count++];
    *kept = file;
    return file.error == ENOMEM ? NULL : kept;
}

bool ends_with(const char *string, const char *ending) {
    const size_t length = strlen(string), tail = strlen(ending);
    return length >= tail && strcasecmp(string + length - tail, ending) == 0;
}

const char *path_file_name(const char *path) {
#ifdef _WIN32
    const char *const separators = "/\\:";
#else
    const char *const separators = "/";
#endif
    for (const char *next; (next = strpbrk(path, separators));) path = next + 1;
    return path;
}

static bool is_absolute(const char *path) {
#ifdef _WIN32
    if (path[0] == '\\' || (path[0] && path[1] == ':')) return true;
#endif
    return path[0] == '/';
}

static const struct source *read_in(struct sources *sources, const char *folder, size_t length, const char *name) {
    struct text path = {.heap = sources->heap};
    text_add(&path, "%.*s%s%s", (int)length, folder, length && folder[length - 1] != '/' ? "/" : "", name);
    const struct source *file = path.failed ? NULL : sources_read(sources, text_string(&path));
    text_free(&path);
    return file;
}

const struct source *sources_find(struct sources *sources, const char *name, const char *neighbour,
                                  const char *const *folders, size_t folder_count) {
    static const struct source nowhere = {.error = ENOENT};
    if (is_absolute(name)) return sources_read(sources, name);
    const struct source *file = &nowhere;
    if (neighbour) file = read_in(sources, neighbour, (size_t)(path_file_name(neighbour) - neighbour), name);
    for (size_t i = 0; i < folder_count && file && file->error == ENOENT; i++)
        file = read_in(sources, folders[i], strlen(folders[i]), name);
    return file;
}

/* Contents are compared, and not times: two saves can fall within one tick of a file system's clock. */
static bool source_changed(const pawl_allocator *heap, const struct source *file) {
    size_t size = 0;
    char *bytes = file_read(heap, file->path, SOURCE_MAX_BYTES, &size);
    const bool same =
        bytes && file->bytes ? size == file->size && !memcmp(bytes, file->bytes, size) : bytes == file->bytes;
    mem_free(heap, bytes);
    return !same;
}

bool sources_changed(const struct sources *sources) {
    for (size_t i = 0; i < sources->files.count; i++)
        if (source_changed(sources->heap, &sources->files.items[i])) return true;
    return false;
}

void sources_free(struct sources *sources) {
    VEC_EACH(file, sources->files) {
        mem_free(sources->heap, file->path);
        mem_free(sources->heap, file->bytes);
    }
    vec_free(sources->heap, &sources->files);
}

const char *source_problem(const struct source *source) {
    return source->error == EFBIG ? "it is larger than 16 MiB" : strerror(source->error);
}

const char *source_text(const char *bytes, size_t size, struct text *out) {
    if (memchr(bytes, 0, size)) return "it has zero bytes, as UTF-16 and binary files do; save it as UTF-8";
    if (!vec_reserve(out->heap, &out->chars, size + 2)) {
        out->failed = true;
        return "there is not enough memory";
    }
    char *to = out->chars.items + out->chars.count;
    const char *const end = bytes + size;
    if (size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0) bytes += 3;
    for (; bytes != end; bytes++) {
        if (*bytes != '\r') *to++ = *bytes;
        else if (bytes + 1 == end || bytes[1] != '\n') *to++ = '\n';
    }
    if (to == out->chars.items || to[-1] != '\n') *to++ = '\n';
    *to = '\0';
    out->chars.count = (size_t)(to - out->chars.items);
    return NULL;
}

static const char *skip_comments_and_strings(const char *text) {
    for (;;) {
        if (text[0] == '"') {
            text += 1 + strcspn(text + 1, "\"\n");
            text += *text == '"';
        } else if (strncmp(text, "//", 2) == 0) {
            text += strcspn(text, "\n");
        } else if (strncmp(text, "/*", 2) == 0) {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : text + strlen(text);
        } else {
            return text;
        }
    }
}

size_t source_stray_line(const char *text) {
    const char *at = text;
    for (; *(at = skip_comments_and_strings(at)); at++) {
        const unsigned char byte = (unsigned char)*at;
        if (byte > '~' || (byte < ' ' && !strchr("\t\n\v\f", byte))) break;
    }
    size_t line = *at != '\0';
    for (; line && text != at; text++) line += *text == '\n';
    return line;
}
