/* A failed creation returns none, which in some places also means "not given": the default sampler, no fragment shader,
 * no resolve. So that one check of submit is enough, a device remembers each type's failure until the program shows
 * that it knows, and meanwhile takes a none of that type for it. On a shared device only the thread that failed does,
 * since no other can know in time. */
#ifndef PAWL_CORE_FAILED_CREATION_H
#define PAWL_CORE_FAILED_CREATION_H

#include "core/base/error.h"
#include "core/base/handle.h"

struct device;
struct frame;

struct failed_creation {
    struct error *error; /* NULL: there is none */
    uint64_t label_hash;
    _Atomic uint64_t thread;
    bool was_optional; /* none could pass for it */
};

struct failed_creations {
    _Atomic uint32_t types; /* a bit for each that has one */
    struct failed_creation of[POOL_COUNT];
};

/* Ends a call that makes an object: publishes it, or remembers the thread's latest error. `object` may be NULL after a
 * failure. Success under the label of an earlier failure counts as its replacement, but success with no label never
 * does. */
uint64_t finish_creation(pawl_device device, enum type type, const char *label, bool is_optional, void *object,
                         pawl_status status);
/* The error that a none of this type may come from, or NULL. */
const struct error *failed_creation_of(const struct device *d, enum type type);
/* For a none where the type is optional. `what` names the place. A failure is reported in this way only once. */
pawl_status check_none_is_meant(const char *call, struct frame *f, struct device *d, enum type type, const char *what);
void forget_failed_creations(struct device *d, bool of_all_threads);

#endif
