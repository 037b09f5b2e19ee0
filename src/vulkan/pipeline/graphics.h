/* The fixed state of a render pipeline. */
#ifndef PAWL_VULKAN_PIPELINE_GRAPHICS_H
#define PAWL_VULKAN_PIPELINE_GRAPHICS_H

#include "vulkan/device/device.h"

/* What the description leaves open, and a variant may choose otherwise. */
struct graphics_inputs {
    uint32_t vertex_buffers; /* the mask of those that are read as attributes */
    uint32_t viewports;
};

/* `info` has the stages and the layout. */
VkResult vk_graphics_create(struct backend_device *device, const pawl_pipeline_desc *desc,
                            const struct graphics_inputs *inputs, VkGraphicsPipelineCreateInfo info,
                            VkPipeline *handle);

#endif
