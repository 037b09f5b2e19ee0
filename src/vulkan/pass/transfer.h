/* Copies and blits that involve textures. */
#ifndef PAWL_VULKAN_PASS_TRANSFER_H
#define PAWL_VULKAN_PASS_TRANSFER_H

#include "vulkan/replay/replay.h"

/* For a placement whose slices lie whole rows apart. `offset` is in the VkBuffer. */
VkBufferImageCopy vk_region_of(const struct transfer *transfer, const struct placement *placement, uint64_t offset);
void vk_copy_texels(struct replay *r, const struct transfer *transfer, bool to_texture);
void vk_copy_texture(struct replay *r, const struct texture_pair *pair);
void vk_blit(struct replay *r, const struct texture_pair *pair);

#endif
