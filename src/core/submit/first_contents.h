/* The first contents of new resources, which belong to none of the program's frames. Small ones gather in the device's
 * setup frame, which goes ahead of the next submit. A large one has a frame of its own, so that other threads can go on
 * while it is copied. Where the back end has an upload queue, that frame's copies go there at once, and only the making
 * of mipmaps is left for a submit. */
#ifndef PAWL_CORE_FIRST_CONTENTS_H
#define PAWL_CORE_FIRST_CONTENTS_H

#include "core/record/frame.h"

/* A frame with a copy pass open, for this many bytes. `least_upload` is the device's cap for such a resource, or 0. */
pawl_status first_contents_begin(const char *call, struct device *d, uint64_t size, uint64_t least_upload,
                                 struct frame **f);
/* After the copies from staging, and before anything else is recorded. */
pawl_status first_contents_staged(const char *call, struct frame *f);
/* Takes the status of what was recorded, and passes it on. */
pawl_status first_contents_end(const char *call, struct frame *f, pawl_status status);

#endif
