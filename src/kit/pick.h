/* What point and rectangle picks share. */
#ifndef PAWL_KIT_PICK_H
#define PAWL_KIT_PICK_H

#include "kit/kit.h"

/* Checks a pick texture, and gives the part of `rect` that lies in it: perhaps an empty region. */
pawl_status pick_region(const char *call, pawl_frame frame, pawl_texture texture, pawl_rect rect, pawl_region *region);

#endif
