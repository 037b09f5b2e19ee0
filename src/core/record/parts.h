/* Parts of a render pass, which threads fill at once. Each is a frame of its own, whose commands stay where they are:
 * one command in its parent stands for them. */
#ifndef PAWL_CORE_PARTS_H
#define PAWL_CORE_PARTS_H

#include "core/record/frame.h"

#define EACH_PART(part, f) for (struct frame *part = (f)->head.last_part; part; part = part->head.earlier_part)

/* As the open pass closes, checks that its parts have ended and takes in what they do. */
pawl_status close_parts(const char *call, struct frame *f);
/* Between passes, adds the parts' uses to those of their passes. That is a copy, so it waits until they are needed. */
pawl_status join_parts(const char *call, struct frame *f);

#endif
