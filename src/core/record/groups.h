/* Debug groups, as far as they are timed. A frame may ask for that after it has recorded them, so it only notes where
 * they open and close, and submit puts the timestamps there. */
#ifndef PAWL_CORE_GROUPS_H
#define PAWL_CORE_GROUPS_H

#include "core/record/frame.h"

/* Where a group opens or closes. */
struct group_border {
    const struct group_border *earlier;
    const struct group_border *outer; /* at an opening: that of the group around it, or NULL */
    const char *name;                 /* at an opening; else NULL */
    uint32_t group;                   /* they are numbered in the order that they open */
    size_t pass, cmd;                 /* it comes before this command */
};

/* Group n gets the two timestamps from `first_query + 2 * n`. No pass is open. */
pawl_status insert_group_timestamps(const char *call, struct frame *f, uint32_t first_query);

#endif
