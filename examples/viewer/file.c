#include "file.h"

#include <SDL3/SDL.h>
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* assimp refuses a text that starts with a byte order mark, and takes a buffer's URI for its name, %20 and all. So it
 * reads through these functions, which show it spaces for the mark, and decode URIs. */
static const char *reading;

struct stream {
    struct aiFile calls;
    SDL_IOStream *io;
    bool is_text;
};

static SDL_IOStream *io_of(struct aiFile *file) { return ((struct stream *)file)->io; }
static size_t tell(struct aiFile *file) { return (size_t)SDL_TellIO(io_of(file)); }
static size_t measure(struct aiFile *file) { return (size_t)SDL_GetIOSize(io_of(file)); }

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    return SDL_SeekIO(io_of(file), (Sint64)offset, (SDL_IOWhence)origin) < 0 ? aiReturn_FAILURE : aiReturn_SUCCESS;
}

static size_t read_stream(struct aiFile *file, char *to, size_t size, size_t count) {
    const bool starts_text = ((struct stream *)file)->is_text && tell(file) == 0;
    const size_t got = SDL_ReadIO(io_of(file), to, size * count);
    if (starts_text && got >= 3 && memcmp(to, "\xef\xbb\xbf", 3) == 0) memset(to, ' ', 3);
    return size ? got / size : 0;
}

static int folder_length(const char *path) {
    int length = (int)strlen(path);
    while (length && path[length - 1] != '/' && path[length - 1] != '\\') length--;
    return length;
}

static SDL_IOStream *open_file(const char *path) {
    SDL_IOStream *io = SDL_IOFromFile(path, "rb");
    const size_t folder = (size_t)folder_length(reading);
    if (io || strncmp(path, reading, folder) != 0) return io;
    char *decoded = file_beside(reading, path + folder);
    io = SDL_IOFromFile(decoded, "rb");
    SDL_free(decoded);
    return io;
}

static struct aiFile *open_stream(struct aiFileIO *system, const char *path, const char *mode) {
    (void)system, (void)mode;
    struct stream *stream = malloc(sizeof *stream);
    SDL_IOStream *io = stream ? open_file(path) : NULL;
    if (!io) {
        free(stream);
        return NULL;
    }
    const char *extension = strrchr(path, '.');
    *stream = (struct stream){{.ReadProc = read_stream, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek},
                              io,
                              extension && SDL_strcasecmp(extension, ".gltf") == 0};
    return &stream->calls;
}

static void close_stream(struct aiFileIO *system, struct aiFile *file) {
    (void)system;
    SDL_CloseIO(io_of(file));
    free(file);
}

const struct aiScene *file_read(const char *path) {
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_LimitBoneWeights;
    reading = path;
    const struct aiScene *scene = aiImportFileEx(path, steps, &(struct aiFileIO){open_stream, close_stream, NULL});
    if (scene) return scene;
    const char *why = aiGetErrorString();
    if (strstr(why, "No suitable reader")) why = "it is damaged, or is not glTF.";
    fprintf(stderr, "Cannot load %s: %s\n", path, why);
    return NULL;
}

char *file_beside(const char *path, const char *uri) {
    const int folder = folder_length(path);
    char *joined;
    if (SDL_asprintf(&joined, "%.*s%s", folder, path, uri) < 0) return NULL;
    char *to = joined + folder;
    for (; *uri; uri++) { /* a URI has %20 for a space */
        const bool escaped = uri[0] == '%' && SDL_isxdigit(uri[1]) && SDL_isxdigit(uri[2]);
        *to++ = (char)(escaped ? strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri);
        if (escaped) uri += 2;
    }
    *to = 0;
    return joined;
}
