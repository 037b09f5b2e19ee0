/* The lives of the objects behind handles. An object is held by its handle, by objects made from it, and by the
 * open frames that use it, though only when that matters (recorders.h). When the last hold goes it waits for the last
 * submission that used it, and is then finished. */
#ifndef PAWL_CORE_OBJECT_H
#define PAWL_CORE_OBJECT_H

#include "core/base/handle.h"
#include "core/base/rule.h"

/* The start of every object. What a bind reads comes last, next to the fields of the object's own type. */
struct object {
    struct device *device;
    struct object *next; /* in its pool's free list, or among those that wait for a submission */
    char *label;
    uint64_t last_use; /* a submission's serial */
    uint32_t index;
    _Atomic uint32_t generation;
    _Atomic uint64_t id; /* with no live handle, a value that no lookup can match */
    uint32_t number;     /* among all the objects of its device */
    uint32_t holds;
    uint8_t type;
    bool published; /* it has a handle, or had one */
};

/* The tables that a buffer or a root texture is in; see resource/table.h. */
struct memberships {
    struct member *first;
    bool has_had_any;
};

/* What differs between the types that have pools. */
struct object_class {
    size_t size;
    size_t kept;                             /* bytes at the end that survive from one object to the next in its slot */
    void (*end)(struct object *object);      /* optional: ends a live handle, in place of object_end */
    bool (*cancel)(struct object *object);   /* optional: stops its background work; false while some still runs */
    void (*lose)(struct object *object);     /* optional: tells one with a handle that its device is lost */
    void (*hold_uses)(struct object *frame); /* only for frames: holds what it has listed and not yet held */
    /* Optional: frees what it has, and accepts one that is half built. If it takes a new hold, the object lives on. */
    void (*finish)(struct object *object);
};

extern const struct object_class custom_class, frame_class, watch_class, ticket_class, ring_class, surface_class,
    bundle_class, table_class, pipeline_class, shader_class, sampler_class, timeline_class, texture_class, buffer_class;

/* Leaves `copy` alone for a NULL or empty label. False when the heap has no room. */
bool copy_label(const pawl_allocator *heap, const char *label, char **copy);

static inline void drop_handle(struct object *object) { PUBLISH(object->id, object->index ^ 1); }
static inline bool has_handle(const struct object *object) { return id_type(object->id) != TYPE_NONE; }
static inline const char *label_of(const void *object) { return label_or_none(((const struct object *)object)->label); }

/* `out` is the address of a pointer to the type's struct. It is zeroed, has one hold and no handle. */
pawl_status object_create(const char *call, struct frame *frame, struct device *device, enum type type,
                          const char *label, void *out);
/* Turns the first hold into a handle, or drops it if building the object failed. `object` may then be NULL. */
uint64_t object_publish(void *object, pawl_status built);
/* The id of its latest handle, ended or not. */
uint64_t object_latest_id(const struct object *object);
/* Whether it has used up its generations, and so cannot be published again. */
bool object_is_worn(const struct object *object);
/* Ends the handle, and drops its hold. */
void object_end(struct object *object);
/* Ends the handle as its class does. */
void object_destroy_handle(struct object *object);
/* What most public destroy calls do. */
pawl_status object_destroy(const char *call, enum type type, uint64_t id);

/* For one whose last hold has gone. */
void object_retire(struct object *object);
/* For one that no frame uses either. */
void object_await_gpu(struct object *object);
/* One that a background thread still works on is put off, so that nothing waits for it. */
void object_finish(struct object *object);
/* Finishes those that were put off and have come free, or with `waits` all of them. */
void objects_finish_busy(struct device *device, bool waits);

static inline void object_hold(struct object *object) { object->holds++; }

/* `object` may be NULL. */
static inline void object_release(void *object) {
    struct object *header = object;
    if (header && --header->holds == 0) object_retire(header);
}

#endif
