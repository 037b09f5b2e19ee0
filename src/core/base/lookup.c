#include "core/base/lookup.h"

#include "core/base/spoil.h"

static const char *const type_names[TYPE_COUNT] = {
    [TYPE_NONE] = "handle",
    [TYPE_CUSTOM] = "object",
    [TYPE_FRAME] = "frame",
    [TYPE_WATCH] = "watch",
    [TYPE_TICKET] = "ticket",
    [TYPE_RING] = "ring",
    [TYPE_SURFACE] = "surface",
    [TYPE_BUNDLE] = "bundle",
    [TYPE_TABLE] = "table",
    [TYPE_PIPELINE] = "pipeline",
    [TYPE_SHADER] = "shader",
    [TYPE_SAMPLER] = "sampler",
    [TYPE_TIMELINE] = "timeline",
    [TYPE_TEXTURE] = "texture",
    [TYPE_BUFFER] = "buffer",
    [TYPE_DEVICE] = "device",
    [TYPE_BORROWED_DEVICE] = "device",
    [TYPE_PASS] = "pass",
    [TYPE_TICKET_BUFFER] = "ticket's buffer",
    [TYPE_FENCE] = "fence",
};

const char *type_name(enum type type) { return type_names[type]; }

static enum type public_type(uint64_t id) {
    const enum type type = id_type(id);
    return type == TYPE_BORROWED_DEVICE ? TYPE_DEVICE : type == TYPE_TICKET_BUFFER ? TYPE_BUFFER : type;
}

static bool outlived_device(uint64_t id) { return id_generation(id) < atomic_load(&registration_of(id)->floor); }

static bool has_ended(const struct device *d, uint64_t id) {
    enum type type = id_type(id);
    if (type == TYPE_PASS) type = TYPE_FRAME;
    if (type == TYPE_TICKET_BUFFER) type = TYPE_TICKET;
    if (type >= POOL_COUNT || id_index(id) >= d->pools[type].count) return false;
    const struct object *object = pool_at(&d->pools[type], id_index(id));
    return id_generation(id) <= object->generation && object->id != id;
}

bool handle_is_over(enum type type, uint64_t id) {
    if (id == 0) return true;
    if (public_type(id) != type) return false;
    const struct device *d = registration_visit(registration_of(id));
    const bool ended = outlived_device(id) || (d && has_ended(d, id));
    if (d) registration_leave(registration_of(id));
    return ended;
}

static pawl_status explain_none(const char *call, struct frame *frame, const struct device *d, enum type type,
                                const char *name) {
    if (d) LOCKED(pawl_status, d->id, explain_none(call, frame, d, type, name));
    const struct error *cause = d ? failed_creation_of(d, type) : NULL;
    CHECK(call, frame, !cause, HANDLE_NONE, "the %s is none, after this failure: \"%s\" [%s].", name, cause->is.message,
          cause->is.rule);
    return FAIL(call, frame, HANDLE_NONE, "the %s is none.", name);
}

static pawl_status explain_owner(const char *call, struct frame *frame, uint64_t owner, uint64_t id) {
    const pawl_status status =
        FAIL(call, frame, DEVICE_THREAD, "the device %s.",
             owner == OWNER_DETACHED ? "is detached, so no thread owns it" : "belongs to another thread");
    spoil_from_outside(call, id);
    return status;
}

pawl_status explain_named_handle(const char *call, struct frame *frame, const struct device *device, enum type type,
                                 const char *name, uint64_t id) {
    if (!id) return explain_none(call, frame, device, type, name);
    const enum type actual = id_type(id);
    CHECK(call, frame, public_type(id) == type || actual == TYPE_NONE || actual >= TYPE_COUNT, HANDLE_INVALID,
          "it needs a %s, but was given a %s.", name, type_name(actual));
    const bool is_shared = registration_of(id)->shared;
    const uint64_t owner = atomic_load(&registration_of(id)->owner);
    if (public_type(id) == type) {
        CHECK(call, frame, !outlived_device(id), HANDLE_ENDED, "the %s has ended%s.", name,
              type == TYPE_DEVICE ? "" : ", and so has its device");
        CHECK(call, frame, !device || owner == OWNER_VACANT || registration_of(id) == registration_of(device->id),
              HANDLE_FOREIGN, "the %s belongs to another device than \"%s\".", name, label_or_none(device->label));
        CHECK(call, frame, owner != OWNER_PARENT, DEVICE_FORKED, "the device was made before this process forked.");
        const bool is_anothers = owner == OWNER_DETACHED || (owner >= OWNER_FIRST_THREAD && owner != this_thread.id);
        if (is_shared ? this_thread.in_handler : is_anothers) return explain_owner(call, frame, owner, id);
        CHECK(call, frame, !handle_is_over(type, id), HANDLE_ENDED, "the %s has ended.", name);
    }
    return FAIL(call, frame, HANDLE_INVALID, "0x%" PRIx64 " was never a %s.", id, name);
}

pawl_status explain_handle(const char *call, struct frame *frame, const struct device *device, enum type type,
                           uint64_t id) {
    return explain_named_handle(call, frame, device, type, type_name(type), id);
}

pawl_status pass_over_handle(const char *call, enum type type, uint64_t id) {
    return handle_is_over(type, id) ? PAWL_OK : explain_handle(call, NULL, NULL, type, id);
}

void *asked_object(const char *call, enum type type, uint64_t id) {
    void *object = find_object(type, id);
    if (!object) (void)explain_handle(call, NULL, NULL, type, id);
    return object;
}

struct device *asked_device(const char *call, pawl_device device) {
    struct device *d = find_device(device);
    if (!d) (void)BAD_HANDLE(call, NULL, NULL, DEVICE, device);
    return d;
}
