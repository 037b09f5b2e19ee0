#include "vulkan/replay/range_tree.h"

/* A range has two edges, and each can add two nodes at every depth. */
enum { MAX_NODES = 1 << 16, MAX_NODES_OF_RANGE = 4 * 64 };
enum { READ = 1 << 0, WRITTEN = 1 << 1 };

struct node {
    uint16_t halves[2];
    uint8_t somewhere, everywhere; /* READ and WRITTEN */
};

bool forest_has_room(const struct range_forest *forest, uint32_t ranges) {
    return forest->nodes && forest->used + ranges * MAX_NODES_OF_RANGE < MAX_NODES;
}

bool forest_renew(const pawl_allocator *heap, struct range_forest *forest) {
    if (!forest->nodes) forest->nodes = mem_alloc(heap, MAX_NODES, sizeof *forest->nodes);
    forest->used = 0;
    return forest->nodes;
}

void forest_free(const pawl_allocator *heap, struct range_forest *forest) {
    mem_free(heap, forest->nodes);
    *forest = (struct range_forest){0};
}

/* In these, a node stands for `width` units from `start`. */
static bool misses(const struct access_range *range, uint64_t start, uint64_t width) {
    return range->end <= start || start + width <= range->begin;
}

static bool covers(const struct access_range *range, uint64_t start, uint64_t width) {
    return range->begin <= start && MIN(start + width, range->size) <= range->end;
}

static uint64_t root_width(const struct access_range *range) { return bit(highest_bit(2 * range->size - 1)); }

static void add(struct range_forest *forest, uint16_t *link, const struct access_range *range, uint64_t start,
                uint64_t width) {
    if (misses(range, start, width)) return;
    if (!*link) {
        *link = (uint16_t)++forest->used;
        forest->nodes[*link] = (struct node){0};
    }
    struct node *node = &forest->nodes[*link];
    const uint8_t way = range->is_written ? WRITTEN : READ;
    node->somewhere |= way;
    if (covers(range, start, width)) node->everywhere |= way;
    if (node->everywhere & way) return;
    for (uint32_t i = 0; i < 2; i++) add(forest, &node->halves[i], range, start + i * (width / 2), width / 2);
}

void range_tree_add(struct range_forest *forest, uint16_t *tree, const struct access_range *range) {
    add(forest, tree, range, 0, root_width(range));
}

static bool conflicts(const struct range_forest *forest, uint16_t index, const struct access_range *range,
                      uint64_t start, uint64_t width) {
    const struct node *node = &forest->nodes[index]; /* node 0 stays empty */
    const uint8_t ways = range->is_written ? READ | WRITTEN : WRITTEN;
    if (!(node->somewhere & ways) || misses(range, start, width)) return false;
    return node->everywhere & ways || covers(range, start, width) ||
           conflicts(forest, node->halves[0], range, start, width / 2) ||
           conflicts(forest, node->halves[1], range, start + width / 2, width / 2);
}

bool range_tree_conflicts(const struct range_forest *forest, uint16_t tree, const struct access_range *range) {
    return conflicts(forest, tree, range, 0, root_width(range));
}
