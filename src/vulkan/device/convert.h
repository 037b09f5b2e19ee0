/* pawl's enums as Vulkan's. */
#ifndef PAWL_VULKAN_DEVICE_CONVERT_H
#define PAWL_VULKAN_DEVICE_CONVERT_H

#include <pawl/pawl.h>
#include <vulkan/vulkan.h>

/* A device may have others in place of the two D24_PLUS formats. */
VkFormat vk_format(pawl_format format);
VkFormat vk_vertex_format(pawl_vertex_format format);
extern const VkImageViewType vk_view_types[PAWL_TEXTURE_3D + 1];
extern const VkFilter vk_filters[PAWL_FILTER_NEAREST + 1];
extern const VkSamplerAddressMode vk_wraps[PAWL_WRAP_BORDER + 1];
extern const VkCompareOp vk_compares[PAWL_COMPARE_ALWAYS + 1];
extern const VkPrimitiveTopology vk_topologies[PAWL_POINTS + 1];
extern const VkCullModeFlagBits vk_culls[PAWL_CULL_FRONT + 1];
extern const VkBlendFactor vk_factors[PAWL_FACTOR_ONE_MINUS_SECOND_ALPHA + 1];
extern const VkStencilOp vk_stencil_ops[PAWL_STENCIL_DECREMENT_WRAP + 1];
extern const VkAttachmentLoadOp vk_loads[PAWL_LOAD_KEEP + 1];
extern const VkAttachmentStoreOp vk_stores[PAWL_STORE_DISCARD + 1];
extern const VkIndexType vk_index_types[PAWL_INDEX_32 + 1];
VkImageUsageFlags vk_image_usage(pawl_format format, pawl_texture_usage usage);

static inline uint32_t vk_view_mask(uint32_t views) { return (1U << views) - 1; }

#endif
