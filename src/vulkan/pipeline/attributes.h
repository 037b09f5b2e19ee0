/* Where draws may merge, a vertex shader converts its own attributes, merged or not: see spirv/merge/unpack.h. */
#ifndef PAWL_VULKAN_PIPELINE_ATTRIBUTES_H
#define PAWL_VULKAN_PIPELINE_ATTRIBUTES_H

#include "vulkan/device/device.h"

/* The format in which the hardware is to fetch an attribute. */
pawl_vertex_format vk_fetched_format(const struct backend_device *device, pawl_vertex_format format);
/* Replaces a hardened vertex shader with one that takes those formats, if it does not already. */
bool vk_unpack_attributes(const struct backend_device *device, const struct pipeline_info *info,
                          struct spirv_code *code, struct spirv_error *error);

#endif
