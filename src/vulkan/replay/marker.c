#include "vulkan/replay/marker.h"

void vk_replay_marker(struct replay *r, const struct cmd *cmd) {
    if (!r->device->paths.names) return;
    if (cmd->kind == CMD_POP_GROUP) {
        r->vk->CmdEndDebugUtilsLabelEXT(r->commands);
        return;
    }
    const VkDebugUtilsLabelEXT label = {TYPE(DEBUG_UTILS_LABEL_EXT), .pLabelName = cmd->text};
    if (cmd->kind == CMD_MARK) r->vk->CmdInsertDebugUtilsLabelEXT(r->commands, &label);
    else r->vk->CmdBeginDebugUtilsLabelEXT(r->commands, &label);
}
