/* The fixed state of a render pipeline. */
#ifndef PAWL_VULKAN_PIPELINE_GRAPHICS_H
#define PAWL_VULKAN_PIPELINE_GRAPHICS_H

#include "vulkan/device/device.h"

/* `info` has the stages and the layout. */
VkResult vk_graphics_create(struct backend_device *device, const pawl_pipeline_desc *desc, uint32_t vertex_buffers,
                            VkGraphicsPipelineCreateInfo info, VkPipeline *handle);

#endif
