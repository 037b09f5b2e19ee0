/* Circular lists whose links lie in their items. */
#ifndef PAWL_UTIL_LINK_H
#define PAWL_UTIL_LINK_H

#include <stdbool.h>

/* A list, or an item's place in one. */
struct link {
    struct link *previous, *next;
};

static inline void link_init(struct link *link) { link->previous = link->next = link; }
static inline bool link_is_alone(const struct link *link) { return link->next == link; }

static inline void link_append(struct link *list, struct link *link) {
    *link = (struct link){list->previous, list};
    list->previous = list->previous->next = link;
}

static inline void link_remove(struct link *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
    link_init(link);
}

#endif
