/* Threads that share one caller's task, piece by piece, while it waits. They start on first need and sleep when idle.
 * Any thread may call; while one has the crew, the others work alone. */
#ifndef PAWL_UTIL_CREW_H
#define PAWL_UTIL_CREW_H

#include "util/memory.h"

struct crew;
/* `threads` counts the caller, so 1 starts none; 0 picks a number that suits the machine. `name` must last. */
struct crew *crew_create(const pawl_allocator *heap, uint32_t threads, const char *name);
void crew_destroy(struct crew *crew); /* may be NULL */
uint32_t crew_size(const struct crew *crew);

/* One thread's way through the pieces of a task. */
struct turn {
    struct crew *crew; /* NULL for a caller who works alone */
    size_t piece, piece_count, taken;
};

/* Calls `work` on up to `threads` threads, and returns when all pieces are done. `work` does the turn's piece, and goes
 * on for as long as crew_next gives it another. There is at least one. */
void crew_run(struct crew *crew, uint64_t threads, size_t pieces, void (*work)(void *task, struct turn *turn),
              void *task);
/* A turn's pieces come in rising order. */
bool crew_next(struct turn *turn);

#endif
