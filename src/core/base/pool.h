/* Where the objects of one type lie. */
#ifndef PAWL_CORE_POOL_H
#define PAWL_CORE_POOL_H

#include "core/base/object.h"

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
    const struct object_class *class;
};

static inline struct object *pool_at(const struct pool *pool, uint32_t index) {
    return (struct object *)(pool->table->pages[index / PAGE_OBJECTS] + (size_t)(index % PAGE_OBJECTS) * pool->stride);
}

static inline void *pool_find(const struct pool *pool, uint64_t id) {
    if (UNLIKELY(id_index(id) >= pool->count)) return NULL;
    struct object *object = pool_at(pool, id_index(id));
    return LIKELY(object->id == id) ? object : NULL;
}

void pools_init(struct device *device, const struct object_class *const classes[POOL_COUNT]);
/* Adds one object to the free list. */
pawl_status pool_grow(const char *call, struct frame *frame, struct device *device, enum type type);
void pool_end_handles(const struct pool *pool);
/* A generation above all that were used. */
uint32_t pools_next_generation(const struct device *device);
/* For pools in which nothing is held. */
void pools_free(struct device *device);
/* Makes room for `count` more objects, so that making them needs no heap. */
bool pool_reserve(struct device *device, enum type type, uint32_t count);

#endif
