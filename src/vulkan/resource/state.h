/* What a buffer or texture remembers from one command to the next. */
#ifndef PAWL_VULKAN_RESOURCE_STATE_H
#define PAWL_VULKAN_RESOURCE_STATE_H

#include "vulkan/device/result.h"

/* The accesses that later ones may need a barrier after: see barrier.h. Zeroed, there are none. */
struct history {
    uint64_t latest_step, write_step, read_step;
    uint32_t latest;        /* the kinds of access in the latest step */
    uint32_t writes, reads; /* the kinds of the last write before that step, and of the reads since that write */
    uint16_t ranges;        /* a range tree of what the latest step accessed, or 0 if that is not known */
};

/* The layout and queue family in which a resource that the program shares is left between submissions. */
struct external_state {
    VkImageLayout layout;
    uint32_t family;
    bool is_set;      /* if not, the resource stays as pawl uses it */
    bool is_acquired; /* by the submission that is being recorded */
};

#endif
