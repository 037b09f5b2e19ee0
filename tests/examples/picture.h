/* The pictures that examples write. */
#ifndef PAWL_TESTS_EXAMPLES_PICTURE_H
#define PAWL_TESTS_EXAMPLES_PICTURE_H

#include "support/program.h"

struct picture {
    int width, height;
    uint8_t (*pixels)[4];
};

/* The caller frees the pixels. */
struct picture load_picture(const char *path);
/* Where a back end's picture from an example is kept for comparing. It lasts until the next call. */
const char *kept_path(const char *backend, const char *example);
/* The largest difference in any channel between a pixel and 0xRRGGBB. */
int distance_from(const uint8_t pixel[4], uint32_t color);

#endif
