/* A frame's beginning and end. */
#ifndef PAWL_CORE_FRAME_LIFE_H
#define PAWL_CORE_FRAME_LIFE_H

#include "core/record/frame.h"

pawl_frame frame_begin(const char *call, pawl_device device);
/* Ends a frame's handle, and those of its passes. */
void frame_end(struct frame *f);

#endif
