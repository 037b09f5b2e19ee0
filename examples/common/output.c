#include "common/output.h"

#include <errno.h>
#include <png.h>
#include <string.h>
#include <sys/stat.h>

static bool fill_and_close(FILE *file, output_fn *fill, const void *user) {
    if (!file) return false;
    const bool filled = fill(file, user);
    return fclose(file) == 0 && filled;
}

static bool replace(const char *path, output_fn *fill, const void *user) {
    char draft[FILENAME_MAX];
    FILE *file = NULL;
    for (int attempt = 0; !file; attempt++) {
        errno = ENAMETOOLONG;
        if (snprintf(draft, sizeof draft, "%s.part%d", path, attempt) >= (int)sizeof draft) return false;
        file = fopen(draft, "wbx");
        if (!file && errno != EEXIST) return false;
    }
    errno = 0;
    if (fill_and_close(file, fill, user) && rename(draft, path) == 0) return true;
    const int cause = errno;
    remove(draft);
    errno = cause;
    return false;
}

bool output_file(const char *path, output_fn *fill, const void *user) {
    struct stat status;
    const bool stream = stat(path, &status) == 0 && !S_ISREG(status.st_mode); /* a pipe or device must stay one */
    if (stream ? fill_and_close(fopen(path, "wb"), fill, user) : replace(path, fill, user)) return true;
    fprintf(stderr, "Cannot write %s: %s.\n", path, errno ? strerror(errno) : "it could not be encoded");
    return false;
}

struct picture {
    png_image png;
    const void *texels;
};

static bool encode(FILE *file, const void *user) {
    struct picture picture = *(const struct picture *)user;
    return png_image_write_to_stdio(&picture.png, file, 0, picture.texels, 0, NULL);
}

bool output_png(const char *path, const void *texels, pawl_format format, uint32_t width, uint32_t height) {
    const bool bgra = format == PAWL_FORMAT_BGRA8_UNORM || format == PAWL_FORMAT_BGRA8_SRGB;
    const png_image png = {.version = PNG_IMAGE_VERSION,
                           .width = width,
                           .height = height,
                           .format = bgra ? PNG_FORMAT_BGRA : PNG_FORMAT_RGBA};
    return output_file(path, encode, &(struct picture){png, texels});
}
