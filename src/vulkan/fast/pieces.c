#include "vulkan/fast/pieces.h"

#include "util/clock.h"
#include "util/crew.h"
#include "util/thread.h"
#include "vulkan/device/backlog.h"
#include "vulkan/device/convert.h"
#include "vulkan/pipeline/graphics.h"

enum {
    DRAWS_PER_THREAD = 600, /* about as long to replay as a thread takes to wake */
    COMMANDS_PER_DRAW = 12, /* that take as long to merge as one draw call does */
    PIECES_PER_THREAD = 2,  /* so that a thread that wakes late holds up less */
    MOST_SPINS = 4096,
};

/* A piece's latest command of each kind, and after those its latest bind of each element and vertex buffer. */
enum {
    LATEST_ELEMENTS = CMD_MARK + 1,
    LATEST_VERTICES = LATEST_ELEMENTS + MAX_ELEMENTS,
    LATEST_COUNT = LATEST_VERTICES + PAWL_MAX_VERTEX_BUFFERS,
};

struct piece {
    const struct cmd *cmds;
    size_t count;
    const struct cmd *latest[LATEST_COUNT];
    bool is_balanced; /* in its queries and debug groups, which cannot span command buffers */
    atomic_bool is_summarized;

    VkCommandBuffer commands;
    VkResult result;
    uint64_t draw_calls, binds;
};

struct pieces {
    const struct replay *parent;
    void (*start)(struct replay *r);
    replay_commands *replay;
    VkCommandBufferInheritanceInfo inheritance;
    uint64_t threads;
    uint32_t count; /* past MAX_PIECES, only counted */
    struct piece items[MAX_PIECES];
};

/* ---- Cutting ---- */

size_t vk_weigh(const struct cmd *cmds, size_t count) {
    size_t weight = count;
    for (size_t i = 0; count < LONG_COMMANDS && i < count; i++)
        if (cmds[i].kind == CMD_DRAW_BUNDLE) weight += vk_weigh(cmds[i].bundle.cmds, cmds[i].bundle.count);
    return weight;
}

static struct backend_pipeline *first_pipeline(const struct cmd *cmds, size_t count) {
    struct backend_pipeline *first = NULL;
    for (size_t i = 0; !first && i < count; i++) {
        if (cmds[i].kind == CMD_BIND_PIPELINE) first = cmds[i].pipeline;
        if (cmds[i].kind == CMD_DRAW_BUNDLE) first = first_pipeline(cmds[i].bundle.cmds, cmds[i].bundle.count);
    }
    return first;
}

struct backend_pipeline *vk_pass_leader(const struct backend_device *d, const struct pass *pass, size_t weight) {
    if (crew_size(d->crew) == 1) return NULL;
    const bool is_long = d->paths.cuts_all_passes || weight >= 2 * DRAWS_PER_THREAD;
    return is_long ? first_pipeline(pass->cmds, pass->cmd_count) : NULL;
}

static void add_piece(struct pieces *pieces, const struct cmd *start, const struct cmd *end) {
    if (start == end || pieces->count++ >= MAX_PIECES) return;
    struct piece *piece = &pieces->items[pieces->count - 1];
    piece->cmds = start;
    piece->count = (size_t)(end - start);
    piece->is_summarized = false;
}

/* Into pieces of about `target` commands. A bundle or part that has more is cut too. */
static void cut(struct pieces *pieces, const struct cmd *cmds, size_t count, size_t target) {
    if (count >= LONG_COMMANDS) {
        const size_t shares = MAX((count + target / 2) / target, 1);
        for (size_t i = 0; i < shares; i++)
            add_piece(pieces, cmds + count * i / shares, cmds + count * (i + 1) / shares);
        return;
    }
    const struct cmd *start = cmds;
    size_t weight = 0;
    for (const struct cmd *cmd = cmds; cmd != cmds + count; cmd++) {
        const size_t inside = cmd->kind == CMD_DRAW_BUNDLE ? vk_weigh(cmd->bundle.cmds, cmd->bundle.count) : 0;
        weight += 1 + inside;
        if (weight < target) continue;
        add_piece(pieces, start, inside > target ? cmd : cmd + 1);
        if (inside > target) cut(pieces, cmd->bundle.cmds, cmd->bundle.count, target);
        start = cmd + 1;
        weight = 0;
    }
    add_piece(pieces, start, cmds + count);
}

static bool cut_pass(struct replay *r, const struct pass *pass, size_t weight, const struct backend_pipeline *leader) {
    struct backend_device *d = r->device;
    /* Merging is about as quick as recording, so it is shared only when that is not enough. */
    const uint64_t work = leader->draw_calls + (vk_backlog_keeps_up(d) ? 0 : weight / COMMANDS_PER_DRAW);
    const uint64_t worth = d->paths.cuts_all_passes ? UINT64_MAX : work / DRAWS_PER_THREAD;
    if (worth < 2) return false;
    /* Draws may write one buffer in any order, but between command buffers the validation layer calls that a hazard. */
    if (vk_pass_has(pass, ACCESS_STORAGE_WRITE)) return false;
    if (!d->pieces) d->pieces = mem_alloc(d->heap, 1, sizeof *d->pieces);
    if (!r->context->pieces) r->context->pieces = mem_alloc(d->heap, MAX_PIECES, sizeof *r->context->pieces);
    struct pieces *pieces = d->pieces;
    if (!pieces || !r->context->pieces) return false;

    pieces->threads = MIN(worth, crew_size(d->crew));
    size_t target = weight / (size_t)(PIECES_PER_THREAD * pieces->threads) + 1;
    do {
        pieces->count = 0;
        cut(pieces, pass->cmds, pass->cmd_count, target);
        target *= 2;
    } while (pieces->count > MAX_PIECES);
    return true;
}

/* ---- Replaying ---- */

/* Bundles and parts need no look inside: the commands after one set again all that it may have changed. */
static void summarize(struct piece *piece) {
    static const int8_t opens[LATEST_ELEMENTS] = {
        [CMD_BEGIN_OCCLUSION] = 1, [CMD_END_OCCLUSION] = -1, [CMD_PUSH_GROUP] = 2, [CMD_POP_GROUP] = -2};
    const struct cmd **latest = piece->latest, *const end = piece->cmds + piece->count;
    memset((void *)latest, 0, sizeof piece->latest);
    int64_t open = 0;
    for (const struct cmd *cmd = piece->cmds; cmd != end; cmd++) {
        const bool is_element = cmd->kind == CMD_BIND_BUFFER || cmd->kind == CMD_BIND_TEXTURE;
        latest[is_element                       ? LATEST_ELEMENTS + cmd->index
               : cmd->kind == CMD_BIND_VERTICES ? LATEST_VERTICES + cmd->index
                                                : cmd->kind] = cmd;
        open += opens[cmd->kind];
    }
    /* The first piece to leave anything open has closed nothing of another's, so its sum is not 0. */
    piece->is_balanced = open == 0;
    for (size_t i = LATEST_ELEMENTS; latest[CMD_BIND_PIPELINE] && i < LATEST_COUNT; i++)
        if (latest[i] && latest[i] < latest[CMD_BIND_PIPELINE]) latest[i] = NULL;
    piece->is_summarized = true;
}

/* Whether all pieces up to this one are. Threads took the earlier ones first, so the wait is short. */
static bool await_balanced(const struct pieces *pieces, uint32_t last) {
    for (const struct piece *piece = pieces->items; piece <= pieces->items + last; piece++) {
        for (uint32_t spins = 0; !piece->is_summarized; spins++) {
            if (spins < MOST_SPINS) cpu_relax();
            else sleep_ns(1000);
        }
        if (!piece->is_balanced) return false;
    }
    return true;
}

/* Replays, of all the commands before the piece, those that are still in force. */
static void inherit_state(struct replay *r, const struct pieces *pieces) {
    const struct cmd *latest[LATEST_COUNT] = {0};
    for (const struct piece *earlier = pieces->items; earlier != pieces->items + r->piece; earlier++)
        for (size_t i = 0; i < LATEST_COUNT; i++)
            if (earlier->latest[i] || (i >= LATEST_ELEMENTS && earlier->latest[CMD_BIND_PIPELINE]))
                latest[i] = earlier->latest[i];
    for (size_t i = 0; i < LATEST_COUNT; i++)
        if (latest[i] && (i <= CMD_SET_BLEND_CONSTANT || i >= LATEST_ELEMENTS)) pieces->replay(r, latest[i], 1);
}

static void replay_piece(struct pieces *pieces, uint32_t index) {
    const struct replay *parent = pieces->parent;
    struct piece *piece = &pieces->items[index];
    summarize(piece);
    if (!await_balanced(pieces, index)) return;
    struct replay r = {.device = parent->device,
                       .vk = parent->vk,
                       .context = &parent->context->pieces[index],
                       .inheritance = &pieces->inheritance,
                       .piece = index,
                       .most_binds = UINT64_MAX,
                       .merger.is_dense = parent->merger.is_dense,
                       .targets = parent->targets,
                       .occlusion_queries = parent->occlusion_queries};
    if (vk_succeeds(&r, vk_next_commands(&r))) {
        pieces->start(&r);
        inherit_state(&r, pieces);
        pieces->replay(&r, piece->cmds, piece->count);
    }
    piece->result = r.result < 0 ? r.result : r.vk->EndCommandBuffer(r.commands);
    piece->commands = r.commands;
    piece->draw_calls = r.draw_calls;
    piece->binds = r.binds;
}

static void replay_pieces(void *task, struct turn *turn) {
    do replay_piece(task, (uint32_t)turn->piece);
    while (crew_next(turn));
}

bool vk_replay_pieces(struct replay *r, const struct pass *pass, size_t weight, const struct backend_pipeline *leader,
                      void (*start)(struct replay *r), replay_commands *replay) {
    if (!cut_pass(r, pass, weight, leader)) return false;
    const struct backend_device *d = r->device;
    const pawl_pass_layout *layout = &r->targets->layout;
    VkFormat colors[PAWL_MAX_COLOR_TARGETS];
    for (size_t i = 0; i < COUNT(colors); i++) colors[i] = d->formats[layout->colors[i]];
    const VkCommandBufferInheritanceRenderingInfo rendering = {
        TYPE(COMMAND_BUFFER_INHERITANCE_RENDERING_INFO),
        .viewMask = vk_view_mask(layout->views),
        .colorAttachmentCount = r->targets->color_count,
        .pColorAttachmentFormats = colors,
        .depthAttachmentFormat = vk_attachment_format(d, layout->depth, ASPECT_DEPTH),
        .stencilAttachmentFormat = vk_attachment_format(d, layout->depth, ASPECT_STENCIL),
        .rasterizationSamples = (VkSampleCountFlagBits)layout->samples};
    struct pieces *pieces = d->pieces;
    pieces->parent = r;
    pieces->start = start;
    pieces->replay = replay;
    pieces->inheritance = (VkCommandBufferInheritanceInfo){TYPE(COMMAND_BUFFER_INHERITANCE_INFO), .pNext = &rendering};
    crew_run(d->crew, pieces->threads, pieces->count, replay_pieces, pieces);
    return await_balanced(pieces, pieces->count - 1);
}

void vk_execute_pieces(struct replay *r) {
    const struct pieces *pieces = r->device->pieces;
    VkCommandBuffer commands[MAX_PIECES];
    for (uint32_t i = 0; i < pieces->count; i++) {
        if (!vk_succeeds(r, pieces->items[i].result)) return;
        commands[i] = pieces->items[i].commands;
        r->draw_calls += pieces->items[i].draw_calls;
        r->binds += pieces->items[i].binds;
    }
    r->vk->CmdExecuteCommands(r->commands, pieces->count, commands);
    vk_forget_state(r);
}
