#include "vulkan/pass/indirect.h"

/* Keeps a run within the least that Vulkan guarantees of a storage range and of a dispatch. */
enum { MAX_RUN = 1 << 16, MAX_STEP = KIB };

struct gathering {
    indirect_filter *filter;
    indirect_visitor *visit;
    void *user;
    struct indirect_run run;
    uint64_t bytes;
};

static bool extend(struct indirect_run *run, const struct indirect_run *next) {
    const struct cmd *a = run->first, *b = next->first;
    if (a->kind != b->kind || a->indirect.buffer != b->indirect.buffer || run->indices != next->indices ||
        run->count + next->count > MAX_RUN)
        return false;
    const uint64_t distance = b->indirect.offset - a->indirect.offset; /* vast if it lies before */
    if (run->count == 1 && next->count == 1 && distance <= MAX_STEP) run->step = distance;
    if (distance != run->count * run->step || (next->count > 1 && next->step != run->step)) return false;
    run->count += next->count;
    return true;
}

static void gather(struct gathering *g, const struct cmd *cmds, size_t count) {
    const struct cmd *indices = NULL;
    for (const struct cmd *cmd = cmds; cmd != cmds + count; cmd++) {
        if (cmd->kind == CMD_BIND_INDICES) indices = cmd;
        if (cmd->kind == CMD_DRAW_BUNDLE) gather(g, cmd->bundle.cmds, cmd->bundle.count);
        const bool indexed = cmd->kind == CMD_DRAW_INDEXED_INDIRECT, dispatches = cmd->kind == CMD_DISPATCH_INDIRECT;
        if (!(indexed || dispatches || cmd->kind == CMD_DRAW_INDIRECT) || (g->filter && !g->filter(g->user, cmd)))
            continue;
        const struct indirect_run next = {cmd, indexed ? indices : NULL, dispatches ? 1 : cmd->indirect.draws,
                                          indirect_bytes(cmd), g->bytes};
        g->bytes += next.count * next.step;
        if (g->run.first && extend(&g->run, &next)) continue;
        if (g->run.first) g->visit(g->user, &g->run);
        g->run = next;
    }
}

uint64_t indirect_gather(const struct pass *pass, indirect_filter *filter, indirect_visitor *visit, void *user) {
    struct gathering g = {.filter = filter, .visit = visit, .user = user};
    gather(&g, pass->cmds, pass->cmd_count);
    if (g.run.first) visit(user, &g.run);
    return g.bytes;
}
