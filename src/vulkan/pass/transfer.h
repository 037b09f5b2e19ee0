/* Copies and blits that involve textures. */
#ifndef PAWL_VULKAN_PASS_TRANSFER_H
#define PAWL_VULKAN_PASS_TRANSFER_H

#include "vulkan/replay/replay.h"

void vk_copy_texels(struct replay *r, const struct transfer *transfer, bool to_texture);
void vk_copy_texture(struct replay *r, const struct texture_pair *pair);
void vk_blit(struct replay *r, const struct texture_pair *pair);

#endif
