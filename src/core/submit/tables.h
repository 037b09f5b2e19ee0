/* Ordering, zeroing and updating tables at a submit, in time that follows what has changed.
 *
 * A table's unsettled members are listed in a pass of the core's own, ahead of the one that binds it. So they are
 * zeroed and laid out like any use, and a barrier ends that pass. No back end knows which members a shader then reads,
 * so another barrier comes before the next pass that changes one. */
#ifndef PAWL_CORE_SUBMIT_TABLES_H
#define PAWL_CORE_SUBMIT_TABLES_H

#include "core/record/frame.h"

/* Refuses a frame with a pass that writes a member of a table that it binds. Its parts have been joined. */
pawl_status check_tables(const char *call, struct frame *f);
/* In place of zero_for_pass, on a device that has had tables. */
pawl_status ready_with_tables(const char *call, const struct frame *f, const struct recorded_pass *pass,
                              struct frame **zeroing);

#endif
