/* A window with a surface, and a picture of four colours to draw on it. */
#ifndef PAWL_TESTS_WINDOW_VIEW_H
#define PAWL_TESTS_WINDOW_VIEW_H

#include "support/until.h"
#include "window/toolkit.h"

enum { WIDTH = 96, HEIGHT = 64 };

struct view {
    pawl_device gpu;
    void *window;
    pawl_surface surface;
    pawl_pipeline pipeline;
    pawl_texture palette;
    uint32_t colors[4]; /* of the quarters, row by row, as RGBA bytes on the screen */
};

/* `desc` may be NULL. Windows in different columns do not overlap. */
struct view open_view(pawl_device gpu, const pawl_surface_desc *desc, int column);
void close_view(struct view *view);
/* Gives the picture colours that no picture has had. */
void recolor(struct view *view);

/* Handles events and tries again until there is a texture. */
pawl_texture acquire(const struct view *view, pawl_frame frame);
void draw_picture(const struct view *view, pawl_frame frame, pawl_texture target);
/* One turn of a program's loop. It returns the status of the acquire. */
pawl_status show_frame(const struct view *view);

/* Submits the frame, and gives what it left in `texture` as RGBA bytes in scratch memory. */
const uint32_t *submit_and_read(pawl_frame frame, pawl_texture texture);
/* Whether the pixels are those of the picture, at a size whose sides are even. */
bool is_picture(const struct view *view, const uint32_t *pixels, uint32_t width, uint32_t height);
/* Draws a frame, and reads the picture back from it. */
void assert_draws(const struct view *view);

#endif
