/* Reads any PNG as 16-bit RGBA, and writes it back in the manner that it came in. Both say why, if they fail. */
#ifndef EXAMPLES_BLUR_PNG_H
#define EXAMPLES_BLUR_PNG_H

#include <png.h>
#include <stdbool.h>
#include <stdint.h>

struct image {
    uint32_t width, height;
    uint16_t (*pixels)[4]; /* as the file encodes them, with straight alpha */
    float gamma;           /* the power that turns a sample into light; 0 for the sRGB curve */
    bool color, alpha, deep;
    png_structp reader; /* these two hold the chunks that pass to the output */
    png_infop info;
};

/* Refuses an image past either bound before it takes memory for it. Free `image` after a failure too. */
bool image_read(struct image *image, const char *path, uint64_t most_side, uint64_t most_bytes);
bool image_write(const struct image *image, const char *path);
void image_free(struct image *image);

static inline size_t image_size(const struct image *image) {
    return (size_t)image->width * image->height * sizeof *image->pixels;
}

#endif
