/* The first contents of new resources, which belong to none of the program's frames and go ahead of the next submit.
 * Small ones gather in the device's setup frame. A large one has a frame of its own, so that other threads can go on
 * while it is copied. */
#ifndef PAWL_CORE_FIRST_CONTENTS_H
#define PAWL_CORE_FIRST_CONTENTS_H

#include "core/record/frame.h"

/* A frame with a copy pass open, for this many bytes. */
pawl_status first_contents_begin(const char *call, struct device *d, uint64_t size, struct frame **f);
/* Takes the status of what was recorded, and passes it on. */
pawl_status first_contents_end(const char *call, struct frame *f, pawl_status status);
/* Submits them now, waiting for room as any submit does. */
pawl_status first_contents_submit(const char *call, struct device *d);

#endif
