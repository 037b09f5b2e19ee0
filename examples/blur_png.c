#include "blur_png.h"

#include "common/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The chunks that say how to show the samples. They stay true of the blurred image, so they are copied unread. */
static const png_byte kept[][5] = {"sRGB", "gAMA", "cHRM", "iCCP", "cICP", "pHYs", "eXIf"};

static void keep_chunks(png_structp png) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep)kept, sizeof kept / sizeof *kept);
}

static void fail(png_structp png, const char *message) {
    const char *path = png_get_error_ptr(png);
    if (path) fprintf(stderr, "Cannot read %s: %s.\n", path, message);
    png_longjmp(png, 1);
}

/* gAMA counts only when no newer chunk describes the colours. A profile's curve is taken to be sRGB's. */
static float find_gamma(const struct image *image) {
    png_unknown_chunkp chunks;
    float gamma = 0;
    for (int i = png_get_unknown_chunks(image->reader, image->info, &chunks) - 1; i >= 0; i--) {
        const char *name = (const char *)chunks[i].name;
        if (strcmp(name, "sRGB") == 0 || strcmp(name, "iCCP") == 0 || strcmp(name, "cICP") == 0) return 0;
        const png_uint_32 stored =
            strcmp(name, "gAMA") == 0 && chunks[i].size == 4 ? png_get_uint_32(chunks[i].data) : 0;
        if (stored) gamma = 100000 / (float)stored;
    }
    return gamma;
}

static void read_header(struct image *image, uint64_t most_side, uint64_t most_bytes) {
    png_set_user_limits(image->reader, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* the device's are tighter */
    keep_chunks(image->reader);
    png_read_info(image->reader, image->info);
    const int type = png_get_color_type(image->reader, image->info);
    image->width = png_get_image_width(image->reader, image->info);
    image->height = png_get_image_height(image->reader, image->info);
    image->color = type & PNG_COLOR_MASK_COLOR;
    image->alpha = (type & PNG_COLOR_MASK_ALPHA) || png_get_valid(image->reader, image->info, PNG_INFO_tRNS);
    image->deep = png_get_bit_depth(image->reader, image->info) == 16;
    image->gamma = find_gamma(image);

    const uint64_t most_pixels = most_bytes / sizeof *image->pixels;
    if (image->width <= most_side && image->height <= most_side &&
        (uint64_t)image->width * image->height <= most_pixels)
        return;
    char message[160];
    snprintf(message, sizeof message, "it is %u by %u pixels, past this device's limit of %llu a side and %llu in all",
             image->width, image->height, (unsigned long long)most_side, (unsigned long long)most_pixels);
    png_error(image->reader, message);
}

static void read_pixels(struct image *image) {
    png_set_expand_16(image->reader);
    png_set_gray_to_rgb(image->reader);
    png_set_add_alpha(image->reader, 0xffff, PNG_FILLER_AFTER);
    png_set_swap(image->reader); /* GPUs are little-endian */
    const int passes = png_set_interlace_handling(image->reader);
    png_read_update_info(image->reader, image->info);
    image->pixels = malloc(image_size(image));
    if (!image->pixels) png_error(image->reader, "there is no memory for it");
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < image->height; y++)
            png_read_row(image->reader, (png_bytep)image->pixels[y * image->width], NULL);
    png_read_end(image->reader, NULL);
}

static void read_bytes(png_structp png, png_bytep to, size_t size) {
    FILE *file = png_get_io_ptr(png);
    if (fread(to, 1, size, file) != size) png_error(png, ferror(file) ? strerror(errno) : "it is cut short");
}

static bool decode(struct image *image, FILE *file, uint64_t most_side, uint64_t most_bytes) {
    if (setjmp(png_jmpbuf(image->reader))) return false; // NOLINT(cert-err52-cpp): libpng's way
    png_byte signature[8];
    if (!file) png_error(image->reader, strerror(errno));
    if (fread(signature, sizeof signature, 1, file) != 1 || png_sig_cmp(signature, 0, sizeof signature))
        png_error(image->reader, ferror(file) ? strerror(errno) : "it is not a PNG file");
    png_set_read_fn(image->reader, file, read_bytes);
    png_set_sig_bytes(image->reader, sizeof signature);
    read_header(image, most_side, most_bytes);
    read_pixels(image);
    return true;
}

bool image_read(struct image *image, const char *path, uint64_t most_side, uint64_t most_bytes) {
    *image = (struct image){.reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)path, fail, NULL)};
    image->info = png_create_info_struct(image->reader);
    if (!image->info) {
        perror(path);
        return false;
    }
    FILE *file = fopen(path, "rb");
    const bool decoded = decode(image, file, most_side, most_bytes);
    if (file) fclose(file);
    return decoded;
}

static void pack_row(const struct image *image, size_t y, png_bytep to) {
    for (size_t x = 0; x < image->width; x++)
        for (int channel = 0; channel < 4; channel++) {
            if (channel == 3 ? !image->alpha : channel > 0 && !image->color) continue;
            const uint16_t sample = image->pixels[y * image->width + x][channel];
            *to++ = (png_byte)(image->deep ? sample >> 8 : (sample + 128) / 257);
            if (image->deep) *to++ = (png_byte)sample;
        }
}

static bool write_rows(const struct image *image, png_structp png, png_infop info, png_bytep row) {
    if (setjmp(png_jmpbuf(png))) return false; // NOLINT(cert-err52-cpp): libpng's way
    png_set_IHDR(png, info, image->width, image->height, image->deep ? 16 : 8,
                 (image->color ? PNG_COLOR_MASK_COLOR : 0) | (image->alpha ? PNG_COLOR_MASK_ALPHA : 0),
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_unknown_chunkp chunks = NULL;
    const int count = png_get_unknown_chunks(image->reader, image->info, &chunks);
    keep_chunks(png);
    png_set_unknown_chunks(png, info, chunks, count);
    png_write_info(png, info);
    for (size_t y = 0; y < image->height; y++) {
        pack_row(image, y, row);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    return true;
}

static bool encode(FILE *file, const void *user) {
    const struct image *image = user;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail, NULL);
    png_infop info = png_create_info_struct(png);
    png_bytep row = malloc(image_size(image) / image->height);
    png_init_io(png, file);
    const bool written = info && row && write_rows(image, png, info, row);
    free(row);
    png_destroy_write_struct(&png, &info);
    return written;
}

bool image_write(const struct image *image, const char *path) { return output_file(path, encode, image); }

void image_free(struct image *image) {
    png_destroy_read_struct(&image->reader, &image->info, NULL);
    free(image->pixels);
}
