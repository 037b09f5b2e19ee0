/* Which parts of a resource have been read and written, as a tree that halves it again and again. The trees of all
 * resources share one array, which is emptied when it is full. */
#ifndef PAWL_VULKAN_PARTS_H
#define PAWL_VULKAN_PARTS_H

#include "util/memory.h"

/* Of `size` units, such as bytes or layers, those from `begin` up to `end`. */
struct part {
    uint64_t begin, end, size;
    bool is_written;
};

/* Empty when zeroed. A tree is named by its root, and 0 is none. */
struct forest {
    struct node *nodes;
    uint32_t used;
};

/* Whether that many parts can be added, each to a tree that may be new. */
bool forest_has_room(const struct forest *forest, uint32_t parts);
/* Ends all trees. False if there is no memory for new ones. */
bool forest_renew(const pawl_allocator *heap, struct forest *forest);
void forest_free(const pawl_allocator *heap, struct forest *forest);

/* There is room. Makes the tree if it is none. */
void tree_add(struct forest *forest, uint16_t *tree, const struct part *part);
/* Whether the part overlaps one of the tree's, with a write on either side. */
bool tree_conflicts(const struct forest *forest, uint16_t tree, const struct part *part);

#endif
