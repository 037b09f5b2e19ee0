/* Gathers indirect commands into runs, each of which one dispatch of guard.comp makes safe. SDL's back end uses it too.
 */
#ifndef PAWL_VULKAN_PASS_INDIRECT_H
#define PAWL_VULKAN_PASS_INDIRECT_H

#include "stream.h"

/* Arguments at even steps through one buffer. The safe copies of all runs lie end to end. */
struct indirect_run {
    const struct cmd *first;
    const struct cmd *indices; /* the bind, for indexed draws; else NULL */
    uint32_t count;            /* of draws or dispatches */
    uint64_t step;             /* in bytes; 0 where they repeat */
    uint64_t safe_offset;
};

/* Of each draw or dispatch. */
static inline uint32_t indirect_bytes(const struct cmd *cmd) {
    return cmd->kind == CMD_DISPATCH_INDIRECT ? 12 : cmd->kind == CMD_DRAW_INDIRECT ? 16 : 20;
}

typedef bool indirect_filter(void *user, const struct cmd *cmd);
typedef void indirect_visitor(void *user, const struct indirect_run *run);
/* Visits the runs of those indirect commands that pass the filter, if there is one, and returns their bytes. */
uint64_t indirect_gather(const struct pass *pass, indirect_filter *filter, indirect_visitor *visit, void *user);

#endif
