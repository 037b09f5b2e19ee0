/* The passes that cover their whole target: those that prepare the sky's light, and those that finish the picture. */
#ifndef VIEWER_EFFECTS_H
#define VIEWER_EFFECTS_H

#include <pawl/pawl.h>

#define LIGHT_FORMAT PAWL_FORMAT_RGBA16_FLOAT

/* See shaders/environment.frag. */
struct environment {
    pawl_texture cube, reflectance;
};
struct environment environment_create(pawl_device gpu);

enum { BLOOM_LEVELS = 5 };
struct finish {
    pawl_pipeline down, up, tone;
    pawl_framebuffer levels[BLOOM_LEVELS]; /* from half the screen's size down */
};
struct finish finish_create(pawl_device gpu, pawl_format screen);
/* Adds bloom to `light`, and maps its tones to the screen. */
void finish_draw(const struct finish *finish, pawl_frame frame, pawl_texture light, pawl_texture screen);

#endif
