/* An image that the CPU paints, and a texture that is kept equal to it by uploading only what changed. */
#ifndef EXAMPLES_CANVAS_H
#define EXAMPLES_CANVAS_H

#include <pawl/pawl.h>

enum { CANVAS_MAX_DAMAGE = 64 };

struct canvas {
    int width, height;
    uint8_t (*pixels)[4]; /* premultiplied in linear light, then encoded as sRGB */
    pawl_texture texture;
    pawl_rect damage[CANVAS_MAX_DAMAGE];
    uint32_t damage_count;
};

/* It starts clear. Says why, if it fails. */
bool canvas_create(struct canvas *canvas, pawl_device gpu, int width, int height);
/* Frees the pixels. The texture goes with its device. */
void canvas_free(struct canvas *canvas);

/* Colours are 0xRRGGBBAA, in sRGB with straight alpha. A fill replaces what was there, and the others go over it. */
void canvas_fill(struct canvas *canvas, pawl_rect rect, uint32_t color);
void canvas_box(struct canvas *canvas, pawl_rect rect, float radius, uint32_t color);
/* From `x` along the baseline `y`, with digits `size` pixels tall. */
void canvas_text(struct canvas *canvas, int x, int y, float size, uint32_t color, const char *text);

/* Uploads what was painted since the last call, between passes, and returns how many bytes that was. */
size_t canvas_upload(struct canvas *canvas, pawl_frame frame);

#endif
