#include "core/base/pool.h"

#include "core/base/lookup.h"

void pools_init(struct device *d, const struct object_class *const classes[POOL_COUNT]) {
    for (enum type type = TYPE_NONE + 1; type < POOL_COUNT; type++) {
        d->pools[type].class = classes[type];
        d->pools[type].stride = (uint32_t)classes[type]->size;
    }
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

NOINLINE pawl_status pool_grow(const char *call, struct frame *frame, struct device *d, enum type type) {
    struct pool *pool = &d->pools[type];
    CHECK(call, frame, pool->count < PAWL_MAX_OBJECTS, LIMIT_PASSED, "the device already has %d objects of type %s.",
          PAWL_MAX_OBJECTS, type_name(type));
    CHECK_MEMORY(call, frame, pool->count < pool_capacity(pool) || add_page(d, pool));
    struct object *object = pool->free = pool_at(pool, pool->count);
    *object = (struct object){.device = d,
                              .index = pool->count,
                              .number = d->object_count++,
                              .generation = id_generation(d->id),
                              .type = (uint8_t)type};
    drop_handle(object);
    PUBLISH(pool->count, object->index + 1);
    return PAWL_OK;
}

void pool_end_handles(const struct pool *pool) {
    for (uint32_t i = pool->count; i--;)
        if (has_handle(pool_at(pool, i))) object_destroy_handle(pool_at(pool, i));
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
