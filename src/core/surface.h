/* What frames need to know of the surfaces that they have acquired from. */
#ifndef PAWL_CORE_SURFACE_H
#define PAWL_CORE_SURFACE_H

#include "core/frame.h"

/* `use` is of a surface's texture. */
pawl_status check_borrowed_use(const char *call, struct frame *f, const struct use *use);
/* Ends the frame with a pass that has its surfaces' textures zeroed where need be, and lists them in `submission`. */
pawl_status record_presents(const char *call, struct frame *f, struct submission *submission);
void surfaces_submitted(struct frame *f, uint64_t serial);
/* Takes their textures back from a frame that ends. */
void surfaces_take_back(struct frame *f);

#endif
