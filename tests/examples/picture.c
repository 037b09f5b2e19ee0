#include "picture.h"

#include <png.h>
#include <stdlib.h>

struct picture load_picture(const char *path) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path)) fail_msg("%s: %s", path, png.message);
    png.format = PNG_FORMAT_RGBA;
    const struct picture picture = {(int)png.width, (int)png.height, malloc((size_t)png.width * png.height * 4)};
    assert_true(png_image_finish_read(&png, NULL, picture.pixels, 0, NULL));
    return picture;
}

const char *kept_path(const char *backend, const char *example) {
    static char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s%s.%s.png", PICTURES, example, backend);
    return path;
}

int distance_from(const uint8_t pixel[4], uint32_t color) {
    int most = 0;
    for (int i = 0; i < 3; i++) {
        const int difference = abs(pixel[i] - (int)(color >> (16 - 8 * i) & 0xff));
        if (difference > most) most = difference;
    }
    return most;
}
