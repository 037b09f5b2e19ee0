/* Keeping objects alive for frames that take no hold on them.
 *
 * A bind only looks its object up and lists it in the frame, so it writes nothing that threads share. Holds are taken
 * late: when an object's last hold goes, each open frame first holds what it has listed. A frame that another thread is
 * recording into cannot be read just then, so that thread pins it. The object then waits in limbo until the frames that
 * were pinned at the time are no longer. */
#ifndef PAWL_CORE_RECORDERS_H
#define PAWL_CORE_RECORDERS_H

#include "core/base/spoil.h"
#include "core/base/thread.h"

/* Before a frame that is not pinned lists a use. */
void note_unheld_uses(struct frame *f);
/* For a frame that ends, or whose uses are held for good. */
void forget_unheld_uses(struct frame *f);
/* For an object with no holds. True if it may be in use after all, and so has a hold again. */
bool is_still_used(struct object *object);

/* Under the lock: the calling thread's next calls find the frame without it. It is recording into no other. */
void start_recording(struct frame *f);
void unpin_frame(void);
/* Not under another device's lock. It may free the frame, and its device if that has been destroyed. */
static inline void stop_recording(void) {
    forget_recording();
    if (UNLIKELY(this_thread.pinned)) unpin_frame();
}

#endif
