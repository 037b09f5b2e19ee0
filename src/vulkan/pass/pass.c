#include "vulkan/pass/pass.h"

#include "vulkan/pass/compute.h"
#include "vulkan/pass/copy.h"
#include "vulkan/pass/render.h"
#include "vulkan/replay/marker.h"

/* The program's own commands may use any stage, and change any state that the replay keeps from one pass to the next.
 */
static void replay_raw(struct replay *r, const struct pass *pass) {
    vk_full_barrier(r);
    pass->raw->run(pass->raw, r->commands);
    vk_full_barrier(r);
    vk_forget_state(r);
    r->may_have_drawn_depth = true;
}

static void write_timestamp(struct replay *r, int32_t query) {
    if (query == NO_TIMESTAMP) return;
    r->vk->CmdWriteTimestamp2(r->commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, r->context->queries[QUERY_TIMESTAMP],
                              (uint32_t)query);
}

void vk_replay_pass(struct replay *r, const struct pass *pass) {
    const bool labelled = r->device->paths.names && pass->kind != PASS_MARKERS && pass->label && *pass->label;
    if (labelled) vk_replay_marker(r, &(struct cmd){.kind = CMD_PUSH_GROUP, .text = pass->label});
    write_timestamp(r, pass->timestamp);
    vk_initialize_resources(r, pass->uses, pass->use_count);
    switch (pass->kind) {
    case PASS_MARKERS:
        for (size_t i = 0; i < pass->cmd_count; i++) vk_replay_marker(r, &pass->cmds[i]);
        break;
    case PASS_RENDER: vk_replay_render(r, pass); break;
    case PASS_COMPUTE: vk_replay_compute(r, pass); break;
    case PASS_COPY: (pass->raw ? replay_raw : vk_replay_copy)(r, pass); break;
    }
    if (r->result < 0) return; /* the command buffer may have ended */
    write_timestamp(r, pass->end_timestamp);
    if (labelled) vk_replay_marker(r, &(struct cmd){.kind = CMD_POP_GROUP});
}
