/* Putting a submission together: the first contents of new resources, then the frame, with zeroing where it is due. */
#ifndef PAWL_CORE_SUBMIT_H
#define PAWL_CORE_SUBMIT_H

#include "core/record/frame.h"

/* A pass in a submission that is being put together. */
struct scheduled {
    const struct frame *frame;
    size_t pass;
};

/* The device's own open copy pass, for the first contents of new resources. */
pawl_status setup_frame(const char *call, struct device *d, struct frame **setup);
/* Submits it now, waiting for room as any submit does. */
pawl_status submit_setup(const char *call, struct device *d);

#endif
