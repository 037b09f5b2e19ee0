/* New and discarded contents read as zeros. Nothing is zeroed until a submit finds that it would be read, since only
 * then is the order of the frames known. */
#ifndef PAWL_CORE_ZEROING_H
#define PAWL_CORE_ZEROING_H

#include "core/record/frame.h"

/* Zeroes what those of `uses` that are of shared textures have discarded, since the program may look at any time. */
pawl_status zero_shared(const char *call, struct device *d, const struct use *uses, size_t count,
                        struct frame **zeroing);
/* Goes through a pass's uses. What they would read stale is zeroed by new passes of `*zeroing`, which is made on first
 * need. What they write whole stops being stale, and what they discard becomes so. */
pawl_status zero_for_pass(const char *call, struct device *d, const struct use *uses, size_t count,
                          struct frame **zeroing);

#endif
