#include "core/object.h"

#include "core/readback.h"

#include <string.h>

static const struct {
    const char *name;
    const struct object_class *is;
} types[TYPE_COUNT] = {
    [TYPE_NONE] = {"handle", NULL},
    [TYPE_CUSTOM] = {"object", &custom_class},
    [TYPE_FRAME] = {"frame", &frame_class},
    [TYPE_WATCH] = {"watch", &watch_class},
    [TYPE_TICKET] = {"ticket", &ticket_class},
    [TYPE_RING] = {"ring", &ring_class},
    [TYPE_SURFACE] = {"surface", &surface_class},
    [TYPE_BUNDLE] = {"bundle", &bundle_class},
    [TYPE_PIPELINE] = {"pipeline", &pipeline_class},
    [TYPE_SHADER] = {"shader", &shader_class},
    [TYPE_SAMPLER] = {"sampler", &sampler_class},
    [TYPE_TEXTURE] = {"texture", &texture_class},
    [TYPE_BUFFER] = {"buffer", &buffer_class},
    [TYPE_DEVICE] = {"device", NULL},
    [TYPE_BORROWED_DEVICE] = {"device", NULL},
    [TYPE_PASS] = {"pass", NULL},
    [TYPE_TICKET_BUFFER] = {"ticket's buffer", NULL},
    [TYPE_FENCE] = {"fence", NULL},
};

enum {

    /* A slot past this is retired. The margin is for a frame, whose passes each take a generation. */
    LAST_GENERATION = (1 << GENERATION_BITS) - 2 * PAWL_MAX_PASSES,
};

/* ---- Lookups that fail ---- */

static enum type public_type(uint64_t id) {
    const enum type type = id_type(id);
    return type == TYPE_BORROWED_DEVICE ? TYPE_DEVICE : type == TYPE_TICKET_BUFFER ? TYPE_BUFFER : type;
}

static bool outlived_device(uint64_t id) { return id_generation(id) < atomic_load(&id_place(id)->floor); }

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
    const struct device *d = place_visit(id_place(id));
    const bool ended = outlived_device(id) || (d && has_ended(d, id));
    if (d) place_leave(id_place(id));
    return ended;
}

static pawl_status explain_none(const char *call, struct frame *frame, const struct device *d, enum type type,
                                const char *name) {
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
          "it needs a %s, but was given a %s.", name, types[actual].name);
    const uint64_t owner = atomic_load(&id_place(id)->owner);
    if (public_type(id) == type) {
        CHECK(call, frame, !outlived_device(id), HANDLE_ENDED, "the %s has ended%s.", name,
              type == TYPE_DEVICE ? "" : ", and so has its device");
        CHECK(call, frame, !device || owner == OWNER_VACANT || id_place(id) == id_place(device->id), HANDLE_FOREIGN,
              "the %s belongs to another device than \"%s\".", name, label_or_none(device->label));
        CHECK(call, frame, owner != OWNER_PARENT, DEVICE_FORKED, "the device was made before this process forked.");
        if (owner == OWNER_DETACHED || (owner >= OWNER_FIRST_THREAD && owner != this_thread.id))
            return explain_owner(call, frame, owner, id);
        CHECK(call, frame, !handle_is_over(type, id), HANDLE_ENDED, "the %s has ended.", name);
    }
    return FAIL(call, frame, HANDLE_INVALID, "0x%" PRIx64 " was never a %s.", id, name);
}

pawl_status explain_handle(const char *call, struct frame *frame, const struct device *device, enum type type,
                           uint64_t id) {
    return explain_named_handle(call, frame, device, type, types[type].name, id);
}

pawl_status pass_over_handle(const char *call, enum type type, uint64_t id) {
    return handle_is_over(type, id) ? PAWL_OK : explain_handle(call, NULL, NULL, type, id);
}

/* ---- Pools ---- */

void pools_init(struct device *d) {
    for (enum type type = TYPE_NONE + 1; type < POOL_COUNT; type++)
        d->pools[type].stride = (uint32_t)types[type].is->size;
}

static size_t pool_capacity(const struct pool *pool) { return pool->table ? pool->table->count * PAGE_OBJECTS : 0; }

static bool grow_table(struct device *d, struct pool *pool) {
    struct page_table *old = pool->table;
    const uint32_t count = old ? old->count : 0, capacity = MAX(2 * count, 8);
    struct page_table *table = mem_alloc(&d->heap, 1, sizeof *table + capacity * sizeof *table->pages);
    if (!table) return false;
    *table = (struct page_table){old, count, capacity};
    for (uint32_t i = 0; i < count; i++) table->pages[i] = old->pages[i];
    PUBLISH(pool->table, table);
    return true;
}

static bool add_page(struct device *d, struct pool *pool) {
    if ((!pool->table || pool->table->count == pool->table->capacity) && !grow_table(d, pool)) return false;
    struct page_table *table = pool->table;
    char *page = mem_alloc(&d->heap, PAGE_OBJECTS, pool->stride);
    if (page) table->pages[table->count++] = page;
    return page != NULL;
}

bool pool_reserve(struct device *d, enum type type, uint32_t count) {
    struct pool *pool = &d->pools[type];
    while (pool_capacity(pool) < MIN(pool->in_use + count, PAWL_MAX_OBJECTS))
        if (!add_page(d, pool)) return false;
    return true;
}

static void drop_handle(struct object *object) { PUBLISH(object->id, object->index ^ 1); }

static NOINLINE pawl_status add_slot(const char *call, struct frame *frame, struct device *d, enum type type) {
    struct pool *pool = &d->pools[type];
    CHECK(call, frame, pool->count < PAWL_MAX_OBJECTS, LIMIT_PASSED, "the device already has %d objects of type %s.",
          PAWL_MAX_OBJECTS, types[type].name);
    CHECK_MEMORY(call, frame, pool->count < pool_capacity(pool) || add_page(d, pool));
    struct object *object = pool->free = pool_at(pool, pool->count);
    *object =
        (struct object){.device = d, .index = pool->count, .generation = id_generation(d->id), .type = (uint8_t)type};
    drop_handle(object);
    PUBLISH(pool->count, object->index + 1);
    return PAWL_OK;
}

static void end_handle(struct object *object) {
    void (*end)(struct object *) = types[object->type].is->end;
    (end ? end : object_end)(object);
}

void pools_end_handles(struct device *d) {
    for (enum type type = TYPE_NONE + 1; type < POOL_COUNT; type++) {
        for (uint32_t i = d->pools[type].count; i--;) {
            struct object *object = pool_at(&d->pools[type], i);
            if (has_handle(object)) end_handle(object);
        }
    }
}

uint32_t pools_next_generation(const struct device *d) {
    uint32_t top = id_generation(make_fence(d, d->submitted).id);
    for (enum type type = TYPE_NONE + 1; type < POOL_COUNT; type++) {
        const struct pool *pool = &d->pools[type];
        for (uint32_t i = 0; i < pool->count; i++) top = MAX(top, pool_at(pool, i)->generation);
    }
    return top + 1;
}

void pools_free(struct device *d) {
    for (enum type type = TYPE_NONE + 1; type < POOL_COUNT; type++) {
        struct page_table *table = d->pools[type].table;
        for (uint32_t i = 0; table && i < table->count; i++) mem_free(&d->heap, table->pages[i]);
        for (struct page_table *outgrown; table; table = outgrown) {
            outgrown = table->outgrown;
            mem_free(&d->heap, table);
        }
    }
}

/* ---- Lives ---- */

pawl_status object_create(const char *call, struct frame *frame, struct device *d, enum type type, const char *label,
                          void *out) {
    struct pool *pool = &d->pools[type];
    if (UNLIKELY(!pool->free)) TRY(add_slot(call, frame, d, type));
    struct object *object = pool->free;
    if (label) CHECK_MEMORY(call, frame, copy_label(&d->heap, label, &object->label));
    pool->free = object->next;
    pool->in_use++;
    object->holds = 1;
    object->published = false;
    object->last_use = object->stamp = 0;
    memset(object + 1, 0, pool->stride - types[type].is->kept - sizeof *object);
    memcpy(out, (void *)&object, sizeof(void *));
    return PAWL_OK;
}

uint64_t object_publish(void *object, pawl_status built) {
    struct object *header = object;
    if (built != PAWL_OK) {
        object_release(header);
        return 0;
    }
    header->device->pools[header->type].handles++;
    header->published = true;
    PUBLISH(header->generation, header->generation + 1);
    const uint64_t id = object_latest_id(header);
    PUBLISH(header->id, id);
    return id;
}

uint64_t object_latest_id(const struct object *object) {
    return make_id(id_place(object->device->id), object->type, object->generation, object->index);
}

bool object_is_worn(const struct object *object) { return object->generation >= LAST_GENERATION; }

void object_end(struct object *object) {
    drop_handle(object);
    object->device->pools[object->type].handles--;
    object_release(object);
}

pawl_status object_destroy(const char *call, enum type type, uint64_t id) {
    struct object *object = find_object(type, id);
    if (!object) return pass_over_handle(call, type, id);
    end_handle(object);
    return PAWL_OK;
}

void object_retire(struct object *object) {
    struct device *d = object->device;
    if (object->last_use <= d->completed) {
        object_finish(object);
        return;
    }
    struct flight *flight = flight_of(d, object->last_use);
    object->next = flight->ended;
    flight->ended = object;
}

static void free_object(struct object *object) {
    struct device *d = object->device;
    const struct object_class *class = types[object->type].is;
    if (class->finish) class->finish(object);
    if (object->label) mem_free(&d->heap, object->label);
    object->label = NULL;
    if (UNLIKELY(object_is_worn(object))) return;
    struct pool *pool = &d->pools[object->type];
    object->next = pool->free;
    pool->free = object;
    pool->in_use--;
}

void object_finish(struct object *object) {
    if (object->type == TYPE_BUFFER && ring_take_back((struct buffer *)object)) return;
    bool (*cancel)(struct object *) = types[object->type].is->cancel;
    if (cancel && !cancel(object)) {
        object->next = object->device->busy;
        object->device->busy = object;
    } else {
        free_object(object);
    }
}

void objects_finish_busy(struct device *d, bool waits) {
    struct object *next = d->busy;
    d->busy = NULL;
    for (struct object *object; (object = next);) {
        next = object->next;
        (waits ? free_object : object_finish)(object);
    }
}
