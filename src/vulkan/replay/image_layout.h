/* Moves images into the layout that their use calls for, where the driver gains by that.
 *
 * A texture has one layout for each role, fixed when it is made, so a descriptor that names it stays valid. Each level
 * and layer stays in the layout of its last use, from one submission to the next, and only a use in another role takes
 * a transition. Passes that draw or dispatch take all of theirs as they start.
 *
 * A transition joins the barrier of its step, and is asked for before the step declares its accesses to that texture.
 * One step moves no subresource twice. */
#ifndef PAWL_VULKAN_REPLAY_IMAGE_LAYOUT_H
#define PAWL_VULKAN_REPLAY_IMAGE_LAYOUT_H

#include "vulkan/replay/replay.h"

struct subresources {
    uint32_t level, levels, layer, layers;
};

static inline struct subresources vk_whole(const struct backend_texture *t) {
    return (struct subresources){0, t->levels, 0, t->layers};
}

static inline struct subresources vk_under(const struct backend_texture *t, const struct box *box) {
    return (struct subresources){box->level, 1, t->is_3d ? 0 : box->z, t->is_3d ? 1 : box->depth};
}

void vk_move_subresources(struct replay *r, struct backend_texture *t, struct subresources range, VkImageLayout layout);

static inline void vk_need_layout(struct replay *r, struct backend_texture *t, struct subresources range,
                                  VkImageLayout layout) {
    if (UNLIKELY(t->layout != layout)) vk_move_subresources(r, t, range, layout);
}

/* For all that the transfer covers. */
void vk_need_transfer_layout(struct replay *r, const struct transfer *transfer, VkImageLayout layout);
/* As a pass starts, once its resources are initialised. Each copy still asks for what it needs. */
void vk_need_pass_layouts(struct replay *r, const struct pass *pass);

static inline bool is_half_read_only(const struct targets *t) {
    return t->depth.depth_read_only != t->depth.stencil_read_only;
}

/* A depth target with just one read-only aspect has the shaders' layout before and after its pass, and this within. */
VkImageLayout vk_half_read_only_layout(const struct targets *targets);
/* Takes it to that layout or back, with a barrier of its own. Does nothing for other targets. */
void vk_move_half_read_only(struct replay *r, const struct targets *targets, bool entering);

#endif
