/* Surfaces. A surface keeps a texture for each image that the back end hands out, or one stand-in where it hands out
 * none, and gives it a new handle for each frame. */
#ifndef PAWL_CORE_SURFACE_H
#define PAWL_CORE_SURFACE_H

#include "core/present/wayland.h"
#include "core/record/frame.h"
#include "core/resource/texture.h"

struct surface {
    struct object object;
    struct backend_surface *native; /* NULL if headless */
    pawl_window window;             /* whose selector is a copy */
    struct surface_config config;
    struct surface_offer offer;
    struct pacer pacer;
    uint32_t width, height; /* of the latest texture */
    bool minimised;
    struct texture *images[MAX_SURFACE_IMAGES]; /* each held */
    uint64_t presents;
    uint64_t serials[PAWL_MAX_SURFACE_FRAMES]; /* of the latest presents, in a ring of `frames_in_flight` */

    /* From an acquire to the end of its frame: */
    struct frame *frame;
    struct surface *next_in_frame;
    struct texture *lent;
};

void drop_images(struct surface *s);
/* From the frame that has acquired it. */
void surface_take_back(struct surface *s);
/* NULL if that one has no handle. */
struct surface *live_surface_at(const struct device *d, uint32_t index);
pawl_status check_surface_size(const char *call, struct frame *f, const struct device *d, const char *label,
                               uint32_t width, uint32_t height);
/* The program's function may call pawl, so no caller keeps a pointer across this. */
void measure_surface(pawl_surface surface);

#endif
