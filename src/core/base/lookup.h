/* From a handle to its object, and why that fails. */
#ifndef PAWL_CORE_LOOKUP_H
#define PAWL_CORE_LOOKUP_H

#include "core/base/lock.h"

/* A live object of a device that this thread owns, or NULL. */
static inline void *find_object(enum type type, uint64_t id) {
    struct device *d = owned_device(id);
    return d ? pool_find(&d->pools[type], id) : NULL;
}

/* For either kind of handle. NULL for an ended one, or on another thread. */
static inline struct device *find_device(pawl_device device) {
    struct device *d = owned_device(device.id);
    return d && (device.id == d->id || device.id == retype(d->id, TYPE_BORROWED_DEVICE)) ? d : NULL;
}

/* Says why a lookup failed. `device`, if not NULL, is the one that the handle had to belong to. */
COLD pawl_status explain_handle(const char *call, struct frame *frame, const struct device *device, enum type type,
                                uint64_t id);

#define BAD_HANDLE(call, frame, device, type, handle) \
    failed(explain_handle(call, frame, device, TYPE_##type, (handle).id))

/* As find_object and find_device, but a NULL has been reported. */
void *asked_object(const char *call, enum type type, uint64_t id);
struct device *asked_device(const char *call, pawl_device device);

/* A device that is not lost, as making anything needs. */
static inline pawl_status find_working_device(const char *call, pawl_device device, struct device **d) {
    if (!(*d = find_device(device))) return BAD_HANDLE(call, NULL, NULL, DEVICE, device);
    CHECK_ALIVE(call, NULL, *d);
    return PAWL_OK;
}

/* The same for destroy and its like, where none and ended handles are PAWL_OK. */
COLD pawl_status pass_over_handle(const char *call, enum type type, uint64_t id);
/* The same as explain_handle, with another name for the type. */
COLD pawl_status explain_named_handle(const char *call, struct frame *frame, const struct device *device,
                                      enum type type, const char *name, uint64_t id);
/* Whether the id is none, or was once live and is no longer. Any thread may ask. */
bool handle_is_over(enum type type, uint64_t id);

const char *type_name(enum type type);

#endif
