#include "support/support.h"

#include <stdatomic.h>
#include <stdlib.h>

struct block {
    struct block *next;
    max_align_t bytes[];
};
static struct block *blocks;

void *scratch(size_t size) {
    struct block *block = calloc(1, sizeof *block + size); /* no byte more, so that a sanitizer sees an overrun */
    if (!block) fail_at(__FILE__, __LINE__, "The heap has no room for %zu bytes.", size);
    block->next = blocks;
    blocks = block;
    return block->bytes;
}

void free_scratch(void) {
    while (blocks) {
        struct block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

uint32_t random_next(uint64_t *seed) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*seed >> 32);
}

uint32_t random_below(uint64_t *seed, uint32_t bound) { return (uint32_t)((uint64_t)random_next(seed) * bound >> 32); }

void *random_bytes(uint64_t seed, size_t size) {
    uint8_t *bytes = scratch(size);
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(random_next(&seed) >> 24);
    return bytes;
}

static atomic_size_t live, requests, allowed = SIZE_MAX, refusals, most_refusals;

static void *counted_resize(void *memory, size_t size, void *user) {
    (void)user;
    if (!size) {
        if (memory) live--;
        free(memory);
        return NULL;
    }
    if (requests++ >= allowed && refusals++ < most_refusals) return NULL;
    void *moved = realloc(memory, size);
    if (moved && !memory) live++;
    return moved;
}

pawl_allocator counted_heap(void) { return (pawl_allocator){.resize = counted_resize}; }
size_t heap_live_blocks(void) { return live; }
size_t heap_requests(void) { return requests; }

void heap_fail(size_t more, size_t count) {
    refusals = 0;
    most_refusals = count;
    allowed = more == SIZE_MAX ? SIZE_MAX : requests + more;
}

void heap_fail_after(size_t more) { heap_fail(more, SIZE_MAX); }
bool heap_has_failed(void) { return refusals; }
