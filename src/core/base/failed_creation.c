#include "core/base/failed_creation.h"

#include "core/base/lookup.h"
#include "util/hash.h"

#include <string.h>

static void forget(struct device *d, enum type type) {
    error_assign(&d->failed.of[type].error, NULL);
    d->failed.types &= ~(1u << type);
}

static bool is_of_this_thread(const struct device *d, enum type type) {
    return !d->shared || d->failed.of[type].thread == this_thread.id;
}

void forget_failed_creations(struct device *d, bool of_all_threads) {
    for (uint32_t rest = d->failed.types; rest; rest &= rest - 1)
        if (of_all_threads || is_of_this_thread(d, lowest_bit(rest))) forget(d, lowest_bit(rest));
}

const struct error *failed_creation_of(const struct device *d, enum type type) {
    const struct error *error = type < POOL_COUNT && is_of_this_thread(d, type) ? d->failed.of[type].error : NULL;
    return error && !error->was_read ? error : NULL;
}

static COLD void note_creation(pawl_device device, enum type type, const char *label, bool is_optional, bool made) {
    struct device *d = find_device(device);
    if (!d) return;
    struct failed_creation *failure = &d->failed.of[type];
    const uint64_t label_hash = label ? hash_bytes(0, label, strlen(label)) : 0;
    if (made) {
        if (is_of_this_thread(d, type) && label && label_hash == failure->label_hash &&
            is_optional >= failure->was_optional)
            forget(d, type);
    } else if (!failed_creation_of(d, type) || is_optional > failure->was_optional) {
        error_assign(&failure->error, this_thread.error);
        failure->label_hash = label_hash;
        failure->thread = this_thread.id;
        failure->was_optional = is_optional;
        d->failed.types |= 1u << type;
    }
}

uint64_t finish_creation(pawl_device device, enum type type, const char *label, bool is_optional, void *object,
                         pawl_status status) {
    if (UNLIKELY(status != PAWL_OK || ((struct object *)object)->device->failed.types & 1u << type))
        note_creation(device, type, label, is_optional, status == PAWL_OK);
    return object_publish(object, status);
}

pawl_status check_none_is_meant(const char *call, struct frame *f, struct device *d, enum type type, const char *what) {
    if (!is_of_this_thread(d, type)) return PAWL_OK; /* so that other threads' binds take no lock */
    LOCKED(pawl_status, d->id, check_none_is_meant(call, f, d, type, what));
    if (!failed_creation_of(d, type) || !d->failed.of[type].was_optional) return PAWL_OK;
    const pawl_status status = explain_named_handle(call, f, d, type, what, 0);
    forget(d, type);
    return status;
}
