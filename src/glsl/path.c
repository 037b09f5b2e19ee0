#include "glsl/path.h"

#include <string.h>
#include <strings.h>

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
