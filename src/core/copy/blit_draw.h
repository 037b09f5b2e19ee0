/* Blits by drawing. Each slice is a render pass of its own, between two parts of the program's copy pass. A texture
 * that cannot be sampled, or drawn into, takes part through a copy. */
#ifndef PAWL_CORE_BLIT_DRAW_H
#define PAWL_CORE_BLIT_DRAW_H

#include "core/copy/region.h"

/* Whether each side is kept or halved. A linear filter's weights are then 0, 1/2 and 1, which every GPU has exactly. */
bool at_most_halves(const struct box *to, const struct box *from);
/* `how` has the filter and the flips. */
pawl_status record_drawn_blit(const char *call, struct frame *f, const struct region *to, const struct region *from,
                              struct texture_pair how);
/* Starts compiling the pipeline for such blits to a format, unless there is one. */
pawl_status start_blit_pipeline(const char *call, struct device *d, bool from_3d, pawl_format format);
/* Waits for that pipeline, outside the lock. */
pawl_status prepare_drawn_blit(const char *call, const struct texture *to, const struct texture *from);

#endif
