/* Putting a submission together: the first contents of new resources, then the frame, with zeroing where it is due. */
#ifndef PAWL_CORE_SUBMIT_H
#define PAWL_CORE_SUBMIT_H

#include "core/record/frame.h"

/* A pass in a submission that is being put together. */
struct scheduled {
    const struct frame *frame;
    size_t pass;
};

static inline bool has_room(const struct device *d) { return d->submitted - d->completed < d->frames_in_flight; }
pawl_status wait_for_room(const char *call, struct device *d, uint64_t deadline);
/* Submits the first contents so far, and then `program`, which may be NULL. There is room. */
pawl_status submit_now(const char *call, struct device *d, struct frame *program, struct submission *submission);

#endif
