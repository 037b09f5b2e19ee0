/* VK_KHR_portability_subset: what a driver that is built on another API, as MoltenVK is, may leave out of Vulkan.
 *
 * pawl has no use for events, fans, point polygons, tessellation, swizzles, constant alpha as a factor of colour, or a
 * stencil reference for each face. */
#ifndef PAWL_VULKAN_DEVICE_SUBSET_H
#define PAWL_VULKAN_DEVICE_SUBSET_H

#include "vulkan/device/adapter.h"

/* True too for a driver that has all of Vulkan. */
#define SUBSET_HAS(physical, feature) \
    (!vk_uses(physical, EXTENSION_SUBSET) || HAS_FEATURE(physical, SUBSET, PortabilitySubsetFeaturesKHR, feature))

static inline pawl_features vk_subset_lacks(const struct physical *p) {
    return (SUBSET_HAS(p, shaderSampleRateInterpolationFunctions) ? 0 : PAWL_FEATURE_SAMPLE_SHADING) |
           (SUBSET_HAS(p, samplerMipLodBias) ? 0 : PAWL_FEATURE_SAMPLER_BIAS) |
           (SUBSET_HAS(p, imageView2DOn3DImage) ? 0 : PAWL_FEATURE_VOLUME_TARGETS);
}

#endif
