/* Heap memory from the caller's allocator: plain blocks, growing arrays and arenas. NULL or false means that it ran
 * out, and then nothing has changed. */
#ifndef PAWL_UTIL_MEMORY_H
#define PAWL_UTIL_MEMORY_H

#include "util/base.h"

#include <pawl/base.h>

void *mem_alloc(const pawl_allocator *heap, size_t count, size_t size); /* zeroed; a count of 0 succeeds */
void *mem_copy(const pawl_allocator *heap, const void *bytes, size_t size);
void mem_free(const pawl_allocator *heap, void *memory);

/* A growing array, empty when zeroed. */
#define VEC(type)               \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }
#define VEC_EACH(item, vec) \
    for (__typeof__(&*(vec).items) item = (vec).items; item && item != (vec).items + (vec).count; item++)

/* `items` is the address of the array's pointer. The capacity at least doubles. */
bool vec_grow(const pawl_allocator *heap, void *items, size_t *capacity, size_t count, size_t more, size_t item_size);

/* Makes room for `more` items past the count. */
#define vec_reserve(heap, vec, more)                     \
    (LIKELY((vec)->capacity - (vec)->count >= (more)) || \
     vec_grow(heap, (void *)&(vec)->items, &(vec)->capacity, (vec)->count, more, sizeof *(vec)->items))
/* A new, uninitialised last item, or NULL. */
#define vec_push(heap, vec) (vec_reserve(heap, vec, 1) ? &(vec)->items[(vec)->count++] : NULL)
/* Adds the item, which may be a compound literal. */
#define vec_append(heap, vec, ...) (vec_reserve(heap, vec, 1) ? ((vec)->items[(vec)->count++] = (__VA_ARGS__), 1) : 0)
#define vec_free(heap, vec) \
    (mem_free(heap, (void *)(vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

/* Allocations that keep their addresses and end together. Empty when zeroed. */
struct arena {
    struct arena_block *blocks;
    char *next, *end;
};

void *arena_alloc(const pawl_allocator *heap, struct arena *arena, size_t size); /* uninitialised, aligned to 8 */
/* Ends all allocations and keeps the memory, so that a steady use soon stops allocating. */
void arena_reset(const pawl_allocator *heap, struct arena *arena);
void arena_free(const pawl_allocator *heap, struct arena *arena);

#endif
