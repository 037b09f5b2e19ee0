/* Lays textures, in premultiplied alpha, over a pass. */
#ifndef EXAMPLES_LAYER_H
#define EXAMPLES_LAYER_H

#include <pawl/pawl.h>

struct layer {
    pawl_texture texture;
    float x, y;          /* in pixels from the top left */
    float width, height; /* 0: the texture's */
    float radius;        /* of its corners */
};

pawl_pipeline layer_pipeline(pawl_device gpu, pawl_format format);
void layer_draw(pawl_pass pass, pawl_pipeline pipeline, struct layer layer);

#endif
