/* Which ranges of a resource have been read and written, as a segment tree. The trees of all
 * resources share one array, which is emptied when it is full. */
#ifndef PAWL_VULKAN_REPLAY_RANGE_TREE_H
#define PAWL_VULKAN_REPLAY_RANGE_TREE_H

#include "util/memory.h"

/* Of `size` units, such as bytes or layers, those from `begin` up to `end`. */
struct access_range {
    uint64_t begin, end, size;
    bool is_written;
};

/* Empty when zeroed. A tree is named by its root, and 0 is none. */
struct range_forest {
    struct node *nodes;
    uint32_t used;
};

/* Whether that many ranges can be added, each to a tree that may be new. */
bool forest_has_room(const struct range_forest *forest, uint32_t ranges);
/* Ends all trees. False if there is no memory for new ones. */
bool forest_renew(const pawl_allocator *heap, struct range_forest *forest);
void forest_free(const pawl_allocator *heap, struct range_forest *forest);

/* There is room. Makes the tree if it is none. */
void range_tree_add(struct range_forest *forest, uint16_t *tree, const struct access_range *range);
/* Whether the range overlaps one of the tree's, with a write on either side. */
bool range_tree_conflicts(const struct range_forest *forest, uint16_t tree, const struct access_range *range);

#endif
