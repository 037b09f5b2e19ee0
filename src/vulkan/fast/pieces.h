/* A render pass with many draws is cut into pieces. A crew of threads replays those into secondary
 * command buffers, which run in order. Each piece has a frame context and descriptor caches of its own; what else it
 * adds to the device, it adds inside the device's `growth`. */
#ifndef PAWL_VULKAN_FAST_PIECES_H
#define PAWL_VULKAN_FAST_PIECES_H

#include "vulkan/replay/replay.h"

typedef void replay_commands(struct replay *r, const struct cmd *cmds, size_t count);

enum { LONG_COMMANDS = 2048 }; /* more are not searched for bundles, since that would delay all threads */

/* A pass's weight: its commands, with those in bundles and parts. One of LONG_COMMANDS or more may fall short. */
size_t vk_weigh(const struct cmd *cmds, size_t count);
/* The pipeline that remembers how many draw calls passes like this one take. NULL for a pass that is too short. */
struct backend_pipeline *vk_pass_leader(const struct backend_device *device, const struct pass *pass, size_t weight);
/* Whether the pass was worth cutting, and could be. `start` readies each piece's command buffer for `replay`. */
bool vk_replay_pieces(struct replay *r, const struct pass *pass, size_t weight, const struct backend_pipeline *leader,
                      void (*start)(struct replay *r), replay_commands *replay);
/* Puts those pieces into the pass, which has begun. */
void vk_execute_pieces(struct replay *r);

#endif
