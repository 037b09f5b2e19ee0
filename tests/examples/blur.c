/* The blur example against the same sums on the CPU, for every kind of PNG. */
#include "support/support.h"

#include "common/output.h"
#include "picture.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

enum { MOST_WIDTH = 67, MOST_HEIGHT = 31, RADIUS = 12, SIGMA = 4 };

struct kind {
    int type, depth;
    bool interlaced, keyed; /* keyed: it has a tRNS chunk */
    double gamma;           /* 0: no gAMA chunk */
    int width, height;
};

static double light[MOST_HEIGHT][MOST_WIDTH][4]; /* what the input means, premultiplied */

static double decode(double value, double gamma) {
    return gamma > 0 ? pow(value, 1 / gamma) : value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double encode(double value, double gamma) {
    return gamma > 0 ? pow(value, gamma) : value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

static png_color palette_entry(uint32_t i) {
    return (png_color){(png_byte)(i * 151), (png_byte)(255 - i * 83), (png_byte)(i * i)};
}
static png_byte palette_alpha(uint32_t i) { return (png_byte)(i * 101); }

/* The key of a grey or RGB image is black. */
static void interpret(struct kind kind, const uint32_t samples[4], double pixel[4]) {
    const double most = (1 << kind.depth) - 1;
    const bool color = kind.type & PNG_COLOR_MASK_COLOR;
    for (int i = 0; i < 3; i++) pixel[i] = samples[color ? i : 0] / most;
    pixel[3] = kind.type & PNG_COLOR_MASK_ALPHA ? samples[color ? 3 : 1] / most
                                                : !kind.keyed || pixel[0] + pixel[1] + pixel[2] > 0;
    if (kind.type == PNG_COLOR_TYPE_PALETTE) {
        const png_color entry = palette_entry(samples[0]);
        const int bytes[4] = {entry.red, entry.green, entry.blue, kind.keyed ? palette_alpha(samples[0]) : 255};
        for (int i = 0; i < 4; i++) pixel[i] = bytes[i] / 255.0;
    }
    for (int i = 0; i < 3; i++) pixel[i] = decode(pixel[i], kind.gamma) * pixel[3];
}

static void describe(png_structp png, png_infop info, struct kind kind) {
    png_color palette[256];
    png_byte alphas[256];
    for (uint32_t i = 0; i < 256; i++) palette[i] = palette_entry(i), alphas[i] = palette_alpha(i);
    const int entries = kind.type == PNG_COLOR_TYPE_PALETTE ? 1 << kind.depth : 0;
    png_set_IHDR(png, info, (uint32_t)kind.width, (uint32_t)kind.height, kind.depth, kind.type, kind.interlaced, 0, 0);
    if (entries) png_set_PLTE(png, info, palette, entries);
    if (kind.keyed) png_set_tRNS(png, info, alphas, entries, &(png_color_16){0});
    if (kind.gamma > 0) png_set_gAMA(png, info, kind.gamma);
}

/* Noise, with a black and clear patch on the left. */
static void write_input(struct kind kind) {
    static png_byte bytes[MOST_HEIGHT][MOST_WIDTH * 8];
    png_bytep rows[MOST_HEIGHT];
    FILE *file = fopen("in.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    describe(png, info, kind);
    uint64_t seed = 5;
    for (int y = 0; y < kind.height; y++) {
        png_bytep to = rows[y] = bytes[y];
        for (int x = 0; x < kind.width; x++) {
            uint32_t samples[4] = {0};
            for (int i = 0; i < png_get_channels(png, info); i++) {
                samples[i] = x < kind.width / 3 ? 0 : random_below(&seed, 1u << kind.depth);
                if (kind.depth == 16) *to++ = (png_byte)(samples[i] >> 8);
                *to++ = (png_byte)samples[i];
            }
            interpret(kind, samples, light[y][x]);
        }
    }
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    if (file) fclose(file);
}

static int clamp(int value, int count) { return value < 0 ? 0 : value >= count ? count - 1 : value; }

static void expect(struct kind kind, int x, int y, double pixel[4]) {
    double sum[4] = {0}, total = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            const double weight = exp(-(dx * dx + dy * dy) / (double)(2 * SIGMA * SIGMA));
            for (int i = 0; i < 4; i++)
                sum[i] += weight * light[clamp(y + dy, kind.height)][clamp(x + dx, kind.width)][i];
            total += weight;
        }
    for (int i = 0; i < 3; i++) pixel[i] = sum[3] > 0 ? encode(sum[i] / sum[3], kind.gamma) : 0;
    pixel[3] = sum[3] / total;
}

static void check_samples(struct kind kind, png_bytepp rows, int channels) {
    const bool deep = kind.depth == 16, alpha = channels % 2 == 0;
    for (int y = 0; y < kind.height; y++)
        for (int x = 0; x < kind.width; x++) {
            double pixel[4];
            expect(kind, x, y, pixel);
            for (int i = 0; i < channels; i++) {
                const png_byte *sample = rows[y] + ((x * channels + i) << deep);
                const double wanted = pixel[alpha && i == channels - 1 ? 3 : i] * (deep ? 65535 : 255);
                const int got = deep ? sample[0] << 8 | sample[1] : sample[0];
                if (fabs(got - wanted) > (deep ? 8 : 0.6))
                    fail_msg("type %d at %d bits: channel %d of (%d, %d) is %d, not %.1f", kind.type, kind.depth, i, x,
                             y, got, wanted);
            }
        }
}

static void check_output(struct kind kind) {
    FILE *file = fopen("out.png", "rb");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_read_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    if (file) fclose(file);
    double gamma = 0;
    png_get_gAMA(png, info, &gamma);
    assert_double_equal(gamma, kind.gamma, 1e-5);
    assert_int_equal(png_get_image_width(png, info), kind.width);
    assert_int_equal(png_get_image_height(png, info), kind.height);
    assert_int_equal(png_get_bit_depth(png, info), kind.depth == 16 ? 16 : 8);
    assert_int_equal(png_get_color_type(png, info),
                     (kind.type & ~PNG_COLOR_MASK_PALETTE) | (kind.keyed ? PNG_COLOR_MASK_ALPHA : 0));
    check_samples(kind, png_get_rows(png, info), png_get_channels(png, info));
    png_destroy_read_struct(&png, &info, NULL);
}

#define blur(...) run_program(program, __VA_ARGS__)
static const char program[] = PROGRAMS "blur";

static void blurs_every_kind_of_png(void **state) {
    (void)state;
    static const struct kind kinds[] = {
        {PNG_COLOR_TYPE_GRAY, 1, true, false, 0, 67, 31},
        {PNG_COLOR_TYPE_GRAY, 4, false, true, 0, 65, 3},
        {PNG_COLOR_TYPE_GRAY, 16, false, false, 1, 1, 31},
        {PNG_COLOR_TYPE_GRAY_ALPHA, 8, false, false, 0.55, 67, 1},
        {PNG_COLOR_TYPE_PALETTE, 2, false, false, 0, 13, 7},
        {PNG_COLOR_TYPE_PALETTE, 8, true, true, 0, 67, 31},
        {PNG_COLOR_TYPE_RGB, 8, false, false, 0, 1, 1},
        {PNG_COLOR_TYPE_RGB, 16, false, true, 0.45455, 64, 5},
        {PNG_COLOR_TYPE_RGB_ALPHA, 8, false, false, 0, 67, 31},
        {PNG_COLOR_TYPE_RGB_ALPHA, 16, true, false, 0, 67, 31},
    };
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        write_input(kinds[i]);
        succeeds(blur("in.png", "out.png"));
        check_output(kinds[i]);
    }
    succeeds(blur("in.png", "in.png"));
    assert_int_equal(count_files(), 2);
}

static bool give_up_halfway(FILE *file, const void *user) {
    (void)user;
    fputs("half", file);
    return false;
}

static void refusals_leave_the_output_alone(void **state) {
    (void)state;
    static png_byte row[200000];
    png_image wide = {.version = PNG_IMAGE_VERSION, .width = sizeof row, .height = 1, .format = PNG_FORMAT_GRAY};
    assert_true(png_image_write_to_file(&wide, "wide.png", 0, row, 0, NULL));
    write_input((struct kind){PNG_COLOR_TYPE_RGB, 8, false, false, 0, 67, 31});
    put_bytes("cut.png", get("in.png", NULL), 1000);
    put("text.png", "This is no picture.");
    put("out.png", "precious");

    fails(blur("wide.png", "out.png"), 1, "200000 by 1 pixels, past this device's limit");
    fails(blur("text.png", "out.png"), 1, "text.png: it is not a PNG file");
    fails(blur("cut.png", "out.png"), 1, "cut.png: it is cut short");
    fails(blur("absent.png", "out.png"), 1, "Cannot read absent.png");
    fails(blur("in.png", "absent/out.png"), 1, "Cannot write absent/out.png");
    fails(blur("in.png"), 2, "Usage");
    assert_false(output_file("out.png", give_up_halfway, NULL));
    assert_string_equal(get("out.png", NULL), "precious");
    assert_int_equal(count_files(), 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {folder_test(blurs_every_kind_of_png),
                                       folder_test(refusals_leave_the_output_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
