#include "kit/table.h"

bool table_create(const pawl_allocator *heap, struct table *table, size_t keys) {
    size_t size = (size_t)4 << highest_bit(keys | 1); /* so it stays under half full */
    *table = (struct table){.cells = mem_alloc(heap, size, sizeof *table->cells), .mask = size - 1};
    return table->cells != NULL;
}

uint64_t table_hash(uint64_t value) {
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ value >> 32) * golden;
    value = (value ^ value >> 32) * golden;
    return value ^ value >> 32;
}

struct cell *table_cell(const struct table *table, uint64_t key) {
    size_t at = (size_t)table_hash(key) & table->mask;
    while (table->cells[at].key && table->cells[at].key != key) at = (at + 1) & table->mask;
    return &table->cells[at];
}
