/* The process's devices, and which thread owns each. */
#ifndef PAWL_CORE_REGISTRY_H
#define PAWL_CORE_REGISTRY_H

#include "core/base/handle.h"
#include "core/base/thread.h"

#include <stdatomic.h>

enum {
    OWNER_VACANT,
    OWNER_DETACHED,
    OWNER_SHARED,  /* by all threads; the one that locks it is its owner meanwhile */
    OWNER_RETIRED, /* it is never used again */
    OWNER_PARENT,  /* the process that this one was forked from */
    OWNER_FIRST_THREAD
};

/* A device's entry in the registry. It is never freed, so any thread may read the atomics for any handle. */
struct registration {
    _Atomic uint64_t owner;
    _Atomic uint32_t floor; /* handles of lower generations belonged to earlier devices */
    atomic_bool shared;
    atomic_bool visited;      /* a lock that keeps `device` from changing */
    struct device *device;    /* for the owner, and for a thread that visits */
    struct monitor *monitor;  /* the lock of shared devices; the first one here makes it */
    struct device *abandoned; /* at the process's exit; here, leak checkers still reach it */
};

extern struct registration registry[PAWL_MAX_DEVICES];

static inline struct registration *registration_of(uint64_t id) { return &registry[id >> DEVICE_SHIFT]; }

static inline uint64_t make_id(const struct registration *registration, enum type type, uint32_t generation,
                               uint32_t index) {
    return (uint64_t)(registration - registry) << DEVICE_SHIFT | (uint64_t)type << TYPE_SHIFT |
           (uint64_t)generation << INDEX_BITS | index;
}

/* Gives the calling thread an id, if it has none. */
void identify_thread(void);
/* Takes one whose owner is `from` for the calling thread. */
bool registration_claim(struct registration *registration, uint64_t from);
/* For its owner. */
void registration_fill(struct registration *registration, struct device *device);
/* Lets any thread read the atomics of its device, until it leaves. NULL, with nothing to leave, if there is none.
 */
struct device *registration_visit(struct registration *registration);
void registration_leave(struct registration *registration);

/* The two halves of the seam's struct suspension. */
uint64_t suspend_thread(void);
void resume_thread(uint64_t suspension);

/* The device that an id names, if this thread owns it. The id itself may be stale. */
static inline struct device *owned_device(uint64_t id) {
    struct registration *registration = registration_of(id);
    return LIKELY(atomic_load_explicit(&registration->owner, memory_order_relaxed) == this_thread.id)
               ? registration->device
               : NULL;
}

#endif
