/* Opening, finding and closing passes. */
#ifndef PAWL_CORE_PASS_H
#define PAWL_CORE_PASS_H

#include "core/record/frame.h"

/* The frame of the pass, if that is the one that this thread recorded into last and is open and unspoiled. */
static ALWAYS_INLINE struct frame *last_recording(pawl_pass pass) {
    struct frame *f = this_thread.frame;
    return LIKELY(f && atomic_load_explicit(&f->head.live_pass, memory_order_relaxed) == pass.id) ? f : NULL;
}

struct frame *find_recording(pawl_pass pass);

/* NULL for another thread, an ended pass, one of another kind, or a spoiled frame. */
static ALWAYS_INLINE struct frame *recording(pawl_pass pass, uint32_t kinds) {
    struct frame *f = last_recording(pass);
    if (UNLIKELY(!f)) f = find_recording(pass);
    return LIKELY(f && f->takes & kinds) ? f : NULL;
}

COLD pawl_status explain_pass(const char *call, pawl_pass pass, uint32_t kinds);

/* Declares `f`, or returns the reason why the pass cannot take this call. */
#define RECORDING(f, pass, kinds)                   \
    struct frame *const f = recording(pass, kinds); \
    if (UNLIKELY(!f)) return failed(explain_pass(__func__, pass, kinds))

/* The frame of an open pass, spoiled or not, whichever thread it belongs to. */
struct frame *frame_of_pass(pawl_pass pass);
pawl_status open_pass(const char *call, struct frame *f, enum pass_kind kind, const char *label);
pawl_status close_pass(const char *call, struct frame *f);
/* Makes the open pass one of the program's. */
pawl_status count_pass(const char *call, struct frame *f);
/* Gives the open pass a handle. */
pawl_pass name_pass(struct frame *f);
/* Ends the handle of the open pass, and any thread's claim to it. */
void unname_pass(struct frame *f);
/* Counts and names the open pass, for the calling thread, which has called stop_recording. If it could not open, calls
 * on the none that this returns will stay quiet. */
pawl_pass publish_pass(const char *call, struct frame *f, pawl_status opened);

#endif
