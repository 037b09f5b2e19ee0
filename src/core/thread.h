/* Which thread owns which device, and the little that each thread keeps. */
#ifndef PAWL_CORE_THREAD_H
#define PAWL_CORE_THREAD_H

#include "util/base.h"

#include <pawl/device.h>
#include <stdatomic.h>

#define NO_THREAD UINT64_MAX

struct thread_state {
    /* The pass that this thread last recorded into, while it is open and unspoiled. */
    uint64_t pass_id;
    struct frame *frame;
    uint64_t id; /* NO_THREAD until it first owns a device, and while its error handler runs */
    /* The frame whose pass could not begin, so that calls on the resulting none stay quiet. */
    uint64_t failed_frame;
    bool in_handler;
    pawl_error_handler handler;
    pawl_error error;
    char *message;
};

/* glibc keeps room for a block this small even in a library that is loaded late, which saves a call on every access. */
#ifdef __GLIBC__
#define FAST_TLS __attribute__((tls_model("initial-exec")))
#else
#define FAST_TLS
#endif
extern _Thread_local struct thread_state this_thread FAST_TLS;

static inline void forget_recording(void) {
    this_thread.pass_id = 0;
    this_thread.frame = NULL;
}

/* Around a function of the program's that runs in the middle of a call. The thread owns nothing meanwhile, so that no
 * call of that function's can reach a half-done one. */
struct shutout {
    uint64_t id;
    bool in_handler;
};

static inline struct shutout shut_out(void) {
    const struct shutout before = {this_thread.id, this_thread.in_handler};
    forget_recording();
    this_thread.id = NO_THREAD;
    this_thread.in_handler = true;
    return before;
}

static inline void let_in(struct shutout before) {
    this_thread.id = before.id;
    this_thread.in_handler = before.in_handler;
}

/* Has this thread's exit free its message and detach its devices. */
void watch_thread(void);

enum { OWNER_VACANT, OWNER_DETACHED, OWNER_RETIRED, OWNER_FIRST_THREAD };

/* A device's place in the process. Places are never freed, so any thread may read the atomics for any handle. */
struct place {
    _Atomic uint64_t owner;
    _Atomic uint32_t floor; /* handles of lower generations belonged to earlier devices */
    struct device *device;  /* only for the owner to read */
};

extern struct place places[PAWL_MAX_DEVICES];

/* Takes a place whose owner is `from` for the calling thread. */
bool place_claim(struct place *place, uint64_t from);

#endif
