/* SDL can copy nothing while a render pass is open, so a first walk over its commands readies all that the draws will
 * read. The walk also finds the blocks that are to go by instance. */
#include "sdl/replay.h"

enum { REPEATS_WORTH_A_VARIANT = 100 };

struct readying {
    struct replay *replay;
    const struct backend_texture *depth;           /* the target, which draws may sample if it is read-only */
    struct backend_pipeline *pipeline, *pipelines; /* the current one, and a list of all */
    struct backend_buffer *uniforms;               /* a list of those that may go by instance */
    uint64_t argument_bytes;
};

static void ready_pipeline(struct readying *w, struct backend_pipeline *p) {
    const uint64_t step = w->replay->device->step;
    w->pipeline = p;
    if (p->in_pass.step == step) return;
    p->in_pass = (__typeof__(p->in_pass)){.step = step, .next = w->pipelines};
    w->pipelines = p;
}

static ALWAYS_INLINE void ready_block(struct readying *w, const struct cmd *cmd) {
    struct backend_pipeline *p = surely(w->pipeline);
    struct backend_buffer *b = cmd->range.buffer;
    const uint64_t element = bit(cmd->index), step = p->in_pass.step;
    if (b->handle || !p->pushes_all) sdl_ready_buffer(w->replay, b, ROLE_DRAW_STORAGE);
    if (!(p->can_go_by_instance & element)) return;
    if (p->in_pass.by_instance == element) p->in_pass.repeats++;
    else p->in_pass.by_instance = element;
    if (LIKELY(b->listed_step == step)) return;
    b->listed_step = step;
    b->next_listed = w->uniforms;
    w->uniforms = b;
}

static void note_instances(const struct readying *w) { surely(w->pipeline)->in_pass.has_instances = true; }

static void ready_cmds(struct readying *w, const struct cmd *cmds, size_t count) {
    struct replay *r = w->replay;
    for (const struct cmd *cmd = cmds, *end = cmds + count; cmd != end; cmd++) {
        switch (cmd->kind) {
        case CMD_BIND_PIPELINE: ready_pipeline(w, cmd->pipeline); break;
        case CMD_BIND_BUFFER: ready_block(w, cmd); break;
        case CMD_BIND_TEXTURE:
            if (cmd->texture.view) sdl_ready_view(r, cmd->texture.view, cmd->texture.view->texture == w->depth);
            break;
        case CMD_BIND_VERTICES: sdl_ready_buffer(r, cmd->range.buffer, ROLE_VERTEX); break;
        case CMD_BIND_INDICES: sdl_ready_buffer(r, cmd->range.buffer, ROLE_INDEX); break;
        case CMD_DRAW:
            if (UNLIKELY(cmd->draw.instances > 1)) note_instances(w);
            break;
        case CMD_DRAW_INDEXED:
            if (UNLIKELY(cmd->draw_indexed.instances > 1)) note_instances(w);
            break;
        case CMD_DRAW_INDIRECT:
        case CMD_DRAW_INDEXED_INDIRECT:
            note_instances(w);
            w->argument_bytes += (uint64_t)cmd->indirect.draws * argument_bytes(cmd);
            break;
        case CMD_DRAW_BUNDLE: ready_cmds(w, cmd->bundle.cmds, cmd->bundle.count); break;
        default: break;
        }
    }
}

static void choose_by_instance(const struct readying *w) {
    const bool is_forced = w->replay->device->instance->fast_paths == PAWL_FAST_PATHS_FORCED;
    uint64_t any = 0;
    for (struct backend_pipeline *p = w->pipelines; p; p = p->in_pass.next) {
        if (p->in_pass.has_instances || p->in_pass.repeats < (is_forced ? 1 : REPEATS_WORTH_A_VARIANT))
            p->in_pass.by_instance = 0;
        any |= p->in_pass.by_instance;
    }
    for (struct backend_buffer *b = w->uniforms; b && any; b = b->next_listed)
        sdl_ready_buffer(w->replay, b, ROLE_DRAW_STORAGE);
}

void sdl_ready_pass(struct replay *r, const struct pass *pass) {
    const struct backend_view *depth = pass->targets->depth_view;
    struct readying w = {.replay = r, .depth = depth ? depth->texture : NULL};
    r->device->step++;
    ready_cmds(&w, pass->cmds, pass->cmd_count);
    choose_by_instance(&w);
    if (w.argument_bytes) sdl_guard_draws(r, pass, w.argument_bytes);
}
