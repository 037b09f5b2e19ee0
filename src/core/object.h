/* Handles, and the lives of the objects behind them.
 *
 * An id is a device's place, a type, a generation and an index into that type's pool. An object is held by its handle,
 * by each use in an open frame, and by objects made from it. When the last hold goes it waits for the last submission
 * that used it, and is then finished. */
#ifndef PAWL_CORE_OBJECT_H
#define PAWL_CORE_OBJECT_H

#include "core/rule.h"
#include "core/thread.h"

enum type {
    TYPE_NONE,
    /* Those with a pool, each before the ones that it may hold. */
    TYPE_CUSTOM,
    TYPE_FRAME,
    TYPE_WATCH,
    TYPE_TICKET,
    TYPE_RING,
    TYPE_SURFACE,
    TYPE_BUNDLE,
    TYPE_PIPELINE,
    TYPE_SHADER,
    TYPE_SAMPLER,
    TYPE_TEXTURE,
    TYPE_BUFFER,
    POOL_COUNT,
    TYPE_DEVICE = POOL_COUNT,
    TYPE_BORROWED_DEVICE,
    TYPE_PASS,          /* its frame's index, with a generation of its own */
    TYPE_TICKET_BUFFER, /* its ticket's index and generation */
    TYPE_FENCE,         /* a serial, counted from the device's own id */
    TYPE_COUNT
};

enum { INDEX_BITS = 21, GENERATION_BITS = 28, TYPE_BITS = 5 };
enum { TYPE_SHIFT = INDEX_BITS + GENERATION_BITS, PLACE_SHIFT = TYPE_SHIFT + TYPE_BITS };
_Static_assert(PAWL_MAX_OBJECTS == 1 << INDEX_BITS && PAWL_MAX_DEVICES == 1 << (64 - PLACE_SHIFT), "ids are full");

static inline uint32_t id_index(uint64_t id) { return (uint32_t)(id & (bit(INDEX_BITS) - 1)); }
static inline uint32_t id_generation(uint64_t id) { return (uint32_t)(id >> INDEX_BITS & (bit(GENERATION_BITS) - 1)); }
static inline enum type id_type(uint64_t id) { return (enum type)(id >> TYPE_SHIFT & (bit(TYPE_BITS) - 1)); }
static inline struct place *id_place(uint64_t id) { return &places[id >> PLACE_SHIFT]; }

static inline uint64_t make_id(const struct place *place, enum type type, uint32_t generation, uint32_t index) {
    return (uint64_t)(place - places) << PLACE_SHIFT | (uint64_t)type << TYPE_SHIFT |
           (uint64_t)generation << INDEX_BITS | index;
}

static inline uint64_t retype(uint64_t id, enum type type) { return id ^ (uint64_t)(id_type(id) ^ type) << TYPE_SHIFT; }

/* The start of every object. What a bind reads comes last, next to the fields of the object's own type. */
struct object {
    struct device *device;
    struct object *next; /* in its pool's free list, or among those that wait for a submission */
    char *label;
    uint64_t last_use; /* a submission's serial */
    uint32_t index;
    _Atomic uint32_t generation;
    _Atomic uint64_t id; /* with no live handle, a value that no lookup can match */
    uint64_t stamp;      /* of the pass that last listed it */
    uint32_t holds;
    uint16_t listed_access; /* in that pass */
    uint8_t type;
    bool published; /* it has a handle, or had one */
};

/* Objects lie in pages, which never move. A table of pages that is outgrown is kept, so that any thread can look up an
 * id with no lock. */
enum { PAGE_OBJECTS = 32 };
struct page_table {
    struct page_table *outgrown;
    uint32_t count, capacity;
    char *pages[];
};

struct pool {
    struct page_table *_Atomic table;
    uint32_t stride;
    _Atomic uint32_t count; /* objects ever handed out */
    uint32_t in_use, handles;
    struct object *free;
};

/* What differs between the types that have pools. */
struct object_class {
    size_t size;
    size_t kept;                           /* bytes at the end that survive from one object to the next in its slot */
    void (*end)(struct object *object);    /* optional: ends a live handle, in place of object_end */
    bool (*cancel)(struct object *object); /* optional: stops its background work; false while some still runs */
    void (*finish)(struct object *object); /* optional: frees what it has; accepts one that is half built */
};

extern const struct object_class custom_class, frame_class, watch_class, ticket_class, ring_class, surface_class,
    bundle_class, pipeline_class, shader_class, sampler_class, texture_class, buffer_class;

static inline struct object *pool_at(const struct pool *pool, uint32_t index) {
    return (struct object *)(pool->table->pages[index / PAGE_OBJECTS] + (size_t)(index % PAGE_OBJECTS) * pool->stride);
}

static inline void *pool_find(const struct pool *pool, uint64_t id) {
    if (UNLIKELY(id_index(id) >= pool->count)) return NULL;
    struct object *object = pool_at(pool, id_index(id));
    return LIKELY(object->id == id) ? object : NULL;
}

static inline bool has_handle(const struct object *object) { return id_type(object->id) != TYPE_NONE; }
static inline const char *label_of(const void *object) { return label_or_none(((const struct object *)object)->label); }

/* The device at an id's place, if this thread owns it. The id itself may be stale. */
static inline struct device *owned_device(uint64_t id) {
    struct place *place = id_place(id);
    return LIKELY(atomic_load_explicit(&place->owner, memory_order_relaxed) == this_thread.id) ? place->device : NULL;
}

/* Says why a lookup failed. `device`, if not NULL, is the one that the handle had to belong to. */
COLD pawl_status explain_handle(const char *call, struct frame *frame, const struct device *device, enum type type,
                                uint64_t id);
/* The same for destroy and its like, where none and ended handles are PAWL_OK. */
COLD pawl_status pass_over_handle(const char *call, enum type type, uint64_t id);
/* The same as explain_handle, with another name for the type. */
COLD pawl_status explain_named_handle(const char *call, struct frame *frame, const struct device *device,
                                      enum type type, const char *name, uint64_t id);
#define BAD_HANDLE(call, frame, device, type, handle) \
    failed(explain_handle(call, frame, device, TYPE_##type, (handle).id))
/* Whether the id is none, or was once live and is no longer. Any thread may ask. */
bool handle_is_over(enum type type, uint64_t id);

void pools_init(struct device *device);
void pools_end_handles(struct device *device);
/* A generation above all that were used. */
uint32_t pools_next_generation(const struct device *device);
/* For pools in which nothing is held. */
void pools_free(struct device *device);
/* Makes room for `count` more objects, so that making them needs no heap. */
bool pool_reserve(struct device *device, enum type type, uint32_t count);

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
/* What most public destroy calls do. */
pawl_status object_destroy(const char *call, enum type type, uint64_t id);

void object_retire(struct object *object);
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
