#include "core/base/object.h"

#include "core/base/lookup.h"
#include "core/base/recorders.h"

#include <string.h>

bool copy_label(const pawl_allocator *heap, const char *label, char **copy) {
    if (!label || !*label) return true;
    const size_t length = text_cut(label, PAWL_MAX_LABEL);
    if ((*copy = mem_alloc(heap, length + 1, 1))) memcpy(*copy, label, length);
    return *copy != NULL;
}

static const struct object_class *class_of(const struct object *object) {
    return object->device->pools[object->type].class;
}

enum {
    /* An object past this is retired. The margin is for a frame, whose passes each take a generation. */
    LAST_GENERATION = (1 << GENERATION_BITS) - 2 * PAWL_MAX_PASSES,
};

void object_destroy_handle(struct object *object) {
    void (*end)(struct object *) = class_of(object)->end;
    (end ? end : object_end)(object);
}

pawl_status object_create(const char *call, struct frame *frame, struct device *d, enum type type, const char *label,
                          void *out) {
    struct pool *pool = &d->pools[type];
    if (UNLIKELY(!pool->free)) TRY(pool_grow(call, frame, d, type));
    struct object *object = pool->free;
    if (label) CHECK_MEMORY(call, frame, copy_label(&d->heap, label, &object->label));
    pool->free = object->next;
    pool->in_use++;
    object->holds = 1;
    object->published = false;
    object->last_use = 0;
    memset(object + 1, 0, pool->stride - pool->class->kept - sizeof *object);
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
    return make_id(registration_of(object->device->id), object->type, object->generation, object->index);
}

bool object_is_worn(const struct object *object) { return object->generation >= LAST_GENERATION; }

void object_end(struct object *object) {
    drop_handle(object);
    object->device->pools[object->type].handles--;
    if ((object->type == TYPE_BUFFER || object->type == TYPE_TEXTURE) && !object->last_use)
        object->device->has_ended_unused = true;
    object_release(object);
}

pawl_status object_destroy(const char *call, enum type type, uint64_t id) {
    LOCKED(pawl_status, id, object_destroy(call, type, id));
    struct object *object = find_object(type, id);
    if (!object) return pass_over_handle(call, type, id);
    object_destroy_handle(object);
    return PAWL_OK;
}

void object_retire(struct object *object) {
    if (!can_be_listed(object->type) || link_is_alone(&object->device->unheld) || !is_still_used(object))
        object_await_gpu(object);
}

void object_await_gpu(struct object *object) {
    struct device *d = object->device;
    if (object->last_use <= d->completed) {
        object_finish(object);
        return;
    }
    struct retirement *retirement = retirement_of(d, object->last_use);
    object->next = retirement->ended;
    retirement->ended = object;
}

static void free_object(struct object *object) {
    struct device *d = object->device;
    const struct object_class *class = class_of(object);
    if (class->finish) class->finish(object);
    if (UNLIKELY(object->holds)) return;
    if (object->label) mem_free(&d->heap, object->label);
    object->label = NULL;
    if (UNLIKELY(object_is_worn(object))) return;
    struct pool *pool = &d->pools[object->type];
    object->next = pool->free;
    pool->free = object;
    pool->in_use--;
}

void object_finish(struct object *object) {
    bool (*cancel)(struct object *) = class_of(object)->cancel;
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
