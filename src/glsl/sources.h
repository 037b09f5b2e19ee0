/* The files that one compilation reads: finding them, and turning their bytes into text that the compiler takes. */
#ifndef PAWL_GLSL_SOURCES_H
#define PAWL_GLSL_SOURCES_H

#include "util/text.h"

enum { SOURCE_MAX_BYTES = 16 << 20 };

/* A file as it was when it was read. One that was not found is kept too, since making it would change the result. */
struct source {
    char *path;
    char *bytes; /* NULL when it could not be read */
    size_t size;
    int error; /* errno, when it could not be read */
};

struct sources {
    const pawl_allocator *heap;
    VEC(struct source) files;
};

bool ends_with(const char *string, const char *ending); /* in any case of ASCII */
const char *path_file_name(const char *path);           /* what follows the last separator */

/* Each path is read once. The result lasts until the next call, and is NULL when memory ran out. */
const struct source *sources_read(struct sources *sources, const char *path);
/* Looks beside the file `neighbour`, unless that is NULL, and then in each folder. A file that is nowhere has the
 * error ENOENT. */
const struct source *sources_find(struct sources *sources, const char *name, const char *neighbour,
                                  const char *const *folders, size_t folder_count);
bool sources_changed(const struct sources *sources);
void sources_free(struct sources *sources);

/* Why a file could not be read. */
const char *source_problem(const struct source *source);
/* Adds the bytes to `out` with no byte-order mark and with every line ended by LF. Returns NULL, or a clause that
 * says why they are not text. */
const char *source_text(const char *bytes, size_t size, struct text *out);
/* The number of the first line with a character that only a comment may hold, else 0. `text` is from source_text. */
size_t source_stray_line(const char *text);

#endif
