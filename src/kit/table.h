/* A hash table from keys other than 0 to numbers, for as many keys as it was made for. */
#ifndef PAWL_KIT_TABLE_H
#define PAWL_KIT_TABLE_H

#include "util/memory.h"

struct cell {
    uint64_t key; /* 0: empty */
    uint32_t value;
};

struct table {
    struct cell *cells;
    size_t mask;
};

bool table_create(const pawl_allocator *heap, struct table *table, size_t keys);
/* The cell that has this key, or the empty one where it belongs. */
struct cell *table_cell(const struct table *table, uint64_t key);
uint64_t table_hash(uint64_t value);

#endif
