#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* No object may be larger, or differences of pointers into it would overflow. */
#define MAX_SIZE ((uint64_t)PTRDIFF_MAX)

enum { FIRST_CAPACITY = 8, FIRST_BLOCK_SIZE = 4096, ARENA_ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) char bytes[];
};

/* Never frees: a size of 0 gets one byte. */
static void *resize(const pawl_allocator *heap, void *memory, uint64_t size) {
    if (size > MAX_SIZE) return NULL;
    size_t bytes = size ? (size_t)size : 1;
    return heap->resize ? heap->resize(memory, bytes, heap->user) : realloc(memory, bytes);
}

void *mem_alloc(const pawl_allocator *heap, size_t count, size_t size) {
    uint64_t total = multiply_saturating(count, size);
    /* calloc leaves the pages of a large block untouched. */
    if (!heap->resize && total && total <= MAX_SIZE) return calloc(count, size);
    void *memory = resize(heap, NULL, total);
    if (memory) memset(memory, 0, (size_t)total);
    return memory;
}

void *mem_copy(const pawl_allocator *heap, const void *bytes, size_t size) {
    void *memory = resize(heap, NULL, size);
    if (memory && size) memcpy(memory, bytes, size);
    return memory;
}

void mem_free(const pawl_allocator *heap, void *memory) {
    if (!heap->resize) free(memory);
    else if (memory) heap->resize(memory, 0, heap->user);
}

bool vec_grow(const pawl_allocator *heap, void *items, size_t *capacity, size_t count, size_t more, size_t item_size) {
    uint64_t needed = MAX(add_saturating(count, more), FIRST_CAPACITY);
    uint64_t wanted = MAX(needed, multiply_saturating(*capacity, 2));
    void *memory; /* the array's own pointer has another type, so it is copied rather than aliased */
    memcpy((void *)&memory, items, sizeof memory);
    memory = resize(heap, memory, multiply_saturating(wanted, item_size));
    if (!memory) return false;
    memcpy(items, (void *)&memory, sizeof memory);
    *capacity = (size_t)wanted;
    return true;
}

static void use_block(struct arena *arena, struct arena_block *block) {
    *arena = (struct arena){.blocks = block, .next = block->bytes, .end = block->bytes + block->size};
}

static NOINLINE bool add_block(const pawl_allocator *heap, struct arena *arena, uint64_t needed) {
    uint64_t size = arena->blocks ? 2 * (uint64_t)arena->blocks->size : FIRST_BLOCK_SIZE;
    size = MAX(size, needed);
    struct arena_block *block = resize(heap, NULL, add_saturating(sizeof *block, size));
    if (!block) return false;
    block->older = arena->blocks;
    block->size = (size_t)size;
    use_block(arena, block);
    return true;
}

void *arena_alloc(const pawl_allocator *heap, struct arena *arena, size_t size) {
    if (UNLIKELY(size > MAX_SIZE)) return NULL;
    uint64_t padded = align_up(size, ARENA_ALIGNMENT);
    bool fits = arena->blocks && padded <= (uint64_t)(arena->end - arena->next);
    if (UNLIKELY(!fits) && !add_block(heap, arena, padded)) return NULL;
    void *memory = arena->next;
    arena->next += padded;
    return memory;
}

static void free_blocks(const pawl_allocator *heap, struct arena_block *block) {
    while (block) {
        struct arena_block *older = block->older;
        mem_free(heap, block);
        block = older;
    }
}

/* Only the newest block stays. It is larger than all the others together, so its successor holds a whole round. */
void arena_reset(const pawl_allocator *heap, struct arena *arena) {
    if (!arena->blocks) return;
    free_blocks(heap, arena->blocks->older);
    arena->blocks->older = NULL;
    use_block(arena, arena->blocks);
}

void arena_free(const pawl_allocator *heap, struct arena *arena) {
    free_blocks(heap, arena->blocks);
    *arena = (struct arena){0};
}
