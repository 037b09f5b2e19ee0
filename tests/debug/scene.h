/* A device that debugs shaders, and what it has said. */
#ifndef PAWL_TESTS_DEBUG_SCENE_H
#define PAWL_TESTS_DEBUG_SCENE_H

#include "support/support.h"

/* It lasts as long as the program. */
pawl_device debugging_device(void);

/* Submits the frame and waits. Errors of `rule` are kept for `heard`, and others go to the fixture. Returns how many.
 */
unsigned finish_and_hear(pawl_frame frame, const char *rule);
/* Fails unless the kept message of that number, which is below 8, holds `part`. */
void assert_heard(unsigned number, const char *part);
/* Submits the frame and waits, and leaves all errors to the fixture. */
void finish_loudly(pawl_frame frame);

/* Each of 64 invocations in a workgroup prints its id, and adds 1 to `total`. */
pawl_frame print_ids(pawl_device gpu, pawl_buffer total, uint32_t workgroups);

enum recording { DIRECT, BUNDLED, SPLIT };
/* Two instances of corners.vert and palette.frag, which index their array of two colours as asked: one at vertex 2 of
 * instance 1, the other at pixel (3, 1). */
pawl_frame draw_palette(pawl_device gpu, pawl_texture target, enum recording how, int vertex_index, int pixel_index);

#endif
