/* Stands in for a video decoder, which writes frames into the program's own memory. */
#ifndef EXAMPLES_COMPOSITOR_VIDEO_H
#define EXAMPLES_COMPOSITOR_VIDEO_H

#include <stdint.h>

enum { VIDEO_WIDTH = 3840, VIDEO_HEIGHT = 2160 };

/* Opaque RGBA8 in sRGB. */
void video_decode(uint32_t pixels[VIDEO_HEIGHT][VIDEO_WIDTH], float time);

#endif
