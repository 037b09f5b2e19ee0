/* A heap that counts its blocks, fills new ones with rubbish and runs out on request. */
#ifndef PAWL_TESTS_UTIL_COUNTED_HEAP_H
#define PAWL_TESTS_UTIL_COUNTED_HEAP_H

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct counted_heap {
    pawl_allocator heap;
    size_t live, requests, allowed; /* requests past `allowed` fail */
};

static inline void *counted_resize(void *memory, size_t size, void *user) {
    struct counted_heap *counted = user;
    if (!size) {
        counted->live--;
        free(memory);
        return NULL;
    }
    if (counted->requests++ >= counted->allowed) return NULL;
    if (memory) return realloc(memory, size);
    counted->live++;
    memory = malloc(size);
    return memory ? memset(memory, 0xcd, size) : NULL;
}

static inline int start_counting(void **state) {
    static struct counted_heap counted;
    counted = (struct counted_heap){.heap = {counted_resize, &counted}, .allowed = SIZE_MAX};
    *state = &counted;
    return 0;
}

static inline int fail_on_leak(void **state) { return ((struct counted_heap *)*state)->live ? -1 : 0; }

/* The test's state is a struct counted_heap, which it must leave empty. */
#define COUNTED_TEST(test) cmocka_unit_test_setup_teardown(test, start_counting, fail_on_leak)

#endif
