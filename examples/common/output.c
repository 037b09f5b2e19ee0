#include "common/output.h"

#include <errno.h>
#include <png.h>
#include <string.h>
#include <sys/stat.h>

/* These two return 0 or an errno value. */
static int fill_and_close(FILE *file, output_fn *fill, const void *user) {
    if (!file) return errno;
    errno = 0; /* and so it stays if the encoder fails by itself */
    const int error = fill(file, user) ? 0 : errno ? errno : EIO;
    return fclose(file) != 0 && !error ? errno : error;
}

static int replace(const char *path, output_fn *fill, const void *user) {
    char draft[FILENAME_MAX];
    FILE *file = NULL;
    for (int attempt = 0; !file; attempt++) {
        if (snprintf(draft, sizeof draft, "%s.part%d", path, attempt) >= (int)sizeof draft) return ENAMETOOLONG;
        file = fopen(draft, "wbx");
        if (!file && errno != EEXIST) return errno;
    }
    int error = fill_and_close(file, fill, user);
    if (!error && rename(draft, path) != 0) error = errno;
    if (error) remove(draft);
    return error;
}

bool output_file(const char *path, output_fn *fill, const void *user) {
    struct stat status;
    const bool stream = stat(path, &status) == 0 && !S_ISREG(status.st_mode); /* a pipe or device must stay one */
    const int error = stream ? fill_and_close(fopen(path, "wb"), fill, user) : replace(path, fill, user);
    if (error) fprintf(stderr, "Cannot write %s: %s.\n", path, strerror(error));
    return !error;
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
