/* Many small copies as one dispatch. A GPU spends microseconds on each region that it is asked to copy, whatever its
 * size, while a shader takes them all at once from a list of jobs. */
#ifndef PAWL_VULKAN_FAST_SCATTER_H
#define PAWL_VULKAN_FAST_SCATTER_H

#include "vulkan/replay/replay.h"

/* Returns how many spans it copied: none, or all for which vk_is_scattered holds. */
size_t vk_scatter_spans(struct replay *r, const struct span *spans, size_t count);
bool vk_is_scattered(const struct span *span);
bool vk_scatter_texels(struct replay *r, const struct transfer *transfer);

#endif
