/* The little that each thread keeps. */
#ifndef PAWL_CORE_THREAD_H
#define PAWL_CORE_THREAD_H

#include "util/base.h"

#include <pawl/error.h>

#define NO_THREAD UINT64_MAX

struct thread_state {
    struct frame *frame;       /* that it last recorded into, or NULL; see recorders.h */
    struct frame *pinned;      /* the same, on a shared device, until it has told the device that it has stopped */
    struct registration *lock; /* of the shared device that it has locked, or NULL */
    uint64_t id;               /* `own_id`, but NO_THREAD while it is shut out */
    uint64_t own_id;           /* NO_THREAD until it first owns a device */
    /* The frame whose pass could not begin, so that calls on the resulting none stay quiet. */
    uint64_t failed_frame;
    bool in_handler;
    uint32_t entered; /* objects of shared devices that it is in, by pawl_object_enter */
    pawl_error_handler handler;
    struct error *error;   /* its latest, or NULL */
    struct error *unheard; /* those that the handler hears of once it holds no lock, the latest first */
};

extern _Thread_local struct thread_state this_thread FAST_TLS;

static inline void forget_recording(void) { this_thread.frame = NULL; }

/* Around a function of the program's that runs in the middle of a call. The thread owns nothing meanwhile, so that no
 * call of that function's can reach a half-done one. */
static inline bool shut_out(void) {
    const bool was_out = this_thread.in_handler;
    forget_recording();
    this_thread.id = NO_THREAD;
    this_thread.in_handler = true;
    return was_out;
}

static inline void let_in(bool was_out) {
    this_thread.id = was_out ? NO_THREAD : this_thread.own_id;
    this_thread.in_handler = was_out;
}

/* `call` may be NULL. */
static inline void call_shut_out(void (*call)(void *user), void *user) {
    if (!call) return;
    const bool was_out = shut_out();
    call(user);
    let_in(was_out);
}

#endif
