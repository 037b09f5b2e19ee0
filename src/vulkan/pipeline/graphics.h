/* The fixed state of a render pipeline. */
#ifndef PAWL_VULKAN_PIPELINE_GRAPHICS_H
#define PAWL_VULKAN_PIPELINE_GRAPHICS_H

#include "vulkan/device/device.h"

/* What dynamic rendering calls the format of one aspect's attachment. */
static inline VkFormat vk_attachment_format(const struct backend_device *device, pawl_format format, uint32_t aspect) {
    return formats[format].aspects & aspect ? device->formats[format] : VK_FORMAT_UNDEFINED;
}

/* `info` has the stages and the layout. */
VkResult vk_graphics_create(struct backend_device *device, const pawl_pipeline_desc *desc, uint32_t vertex_buffers,
                            VkGraphicsPipelineCreateInfo info, VkPipeline *handle);

#endif
