#include "vulkan/parts.h"

/* A part has two edges, and each can add two nodes at every depth. */
enum { MAX_NODES = 1 << 16, MAX_NODES_OF_PART = 4 * 64 };
enum { READ = 1 << 0, WRITTEN = 1 << 1 };

struct node {
    uint16_t halves[2];
    uint8_t somewhere, everywhere; /* READ and WRITTEN */
};

bool forest_has_room(const struct forest *forest, uint32_t parts) {
    return forest->nodes && forest->used + parts * MAX_NODES_OF_PART < MAX_NODES;
}

bool forest_renew(const pawl_allocator *heap, struct forest *forest) {
    if (!forest->nodes) forest->nodes = mem_alloc(heap, MAX_NODES, sizeof *forest->nodes);
    forest->used = 0;
    return forest->nodes;
}

void forest_free(const pawl_allocator *heap, struct forest *forest) {
    mem_free(heap, forest->nodes);
    *forest = (struct forest){0};
}

/* In these, a node stands for `width` units from `start`. */
static bool misses(const struct part *part, uint64_t start, uint64_t width) {
    return part->end <= start || start + width <= part->begin;
}

static bool covers(const struct part *part, uint64_t start, uint64_t width) {
    return part->begin <= start && MIN(start + width, part->size) <= part->end;
}

static uint64_t root_width(const struct part *part) { return bit(highest_bit(2 * part->size - 1)); }

static void add(struct forest *forest, uint16_t *link, const struct part *part, uint64_t start, uint64_t width) {
    if (misses(part, start, width)) return;
    if (!*link) {
        *link = (uint16_t)++forest->used;
        forest->nodes[*link] = (struct node){0};
    }
    struct node *node = &forest->nodes[*link];
    const uint8_t way = part->is_written ? WRITTEN : READ;
    node->somewhere |= way;
    if (covers(part, start, width)) node->everywhere |= way;
    if (node->everywhere & way) return;
    for (uint32_t i = 0; i < 2; i++) add(forest, &node->halves[i], part, start + i * (width / 2), width / 2);
}

void tree_add(struct forest *forest, uint16_t *tree, const struct part *part) {
    add(forest, tree, part, 0, root_width(part));
}

static bool conflicts(const struct forest *forest, uint16_t index, const struct part *part, uint64_t start,
                      uint64_t width) {
    const struct node *node = &forest->nodes[index]; /* node 0 stays empty */
    const uint8_t ways = part->is_written ? READ | WRITTEN : WRITTEN;
    if (!(node->somewhere & ways) || misses(part, start, width)) return false;
    return node->everywhere & ways || covers(part, start, width) ||
           conflicts(forest, node->halves[0], part, start, width / 2) ||
           conflicts(forest, node->halves[1], part, start + width / 2, width / 2);
}

bool tree_conflicts(const struct forest *forest, uint16_t tree, const struct part *part) {
    return conflicts(forest, tree, part, 0, root_width(part));
}
