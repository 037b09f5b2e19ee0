/* The least device's formats: what the specification's tables require of those that pawl has. */
#include "support/least.h"

#define FEATURE(name) VK_FORMAT_FEATURE_2_##name##_BIT

/* Without a format in the shader, storage is promised only for formats that a shader could name. */
#define STORES (FEATURE(STORAGE_IMAGE) | FEATURE(STORAGE_READ_WITHOUT_FORMAT) | FEATURE(STORAGE_WRITE_WITHOUT_FORMAT))
#define SAMPLES (FEATURE(SAMPLED_IMAGE) | FEATURE(BLIT_SRC) | FEATURE(TRANSFER_SRC) | FEATURE(TRANSFER_DST))
#define FILTERS (SAMPLES | FEATURE(SAMPLED_IMAGE_FILTER_LINEAR))
#define TARGET (SAMPLES | FEATURE(COLOR_ATTACHMENT) | FEATURE(BLIT_DST))
#define BLENDS (TARGET | FEATURE(SAMPLED_IMAGE_FILTER_LINEAR) | FEATURE(COLOR_ATTACHMENT_BLEND))
#define DEPTH (SAMPLES | FEATURE(DEPTH_STENCIL_ATTACHMENT) | FEATURE(SAMPLED_IMAGE_DEPTH_COMPARISON))

#define INTEGERS(name) VK_FORMAT_##name##_UINT : case VK_FORMAT_##name##_SINT

static VkFormatFeatureFlags2 required_of_integers(VkFormat format) {
    switch (format) {
    case INTEGERS(R8):
    case INTEGERS(R8G8):
    case INTEGERS(R16):
    case INTEGERS(R16G16):
    case VK_FORMAT_A2B10G10R10_UINT_PACK32: return TARGET;
    case INTEGERS(R8G8B8A8):
    case INTEGERS(R16G16B16A16):
    case INTEGERS(R32G32):
    case INTEGERS(R32G32B32A32): return TARGET | STORES;
    case INTEGERS(R32): return TARGET | STORES | FEATURE(STORAGE_IMAGE_ATOMIC);
    default: return 0;
    }
}

/* Of each pair of depth formats one is required. This device has those of 32 bits. */
static VkFormatFeatureFlags2 required_of(VkFormat format) {
    if (format >= VK_FORMAT_BC1_RGB_UNORM_BLOCK && format <= VK_FORMAT_BC7_SRGB_BLOCK) return FILTERS;
    switch (format) {
    case VK_FORMAT_R8_SNORM:
    case VK_FORMAT_R8G8_SNORM:
    case VK_FORMAT_B10G11R11_UFLOAT_PACK32:
    case VK_FORMAT_E5B9G9R9_UFLOAT_PACK32: return FILTERS;
    case VK_FORMAT_R8G8B8A8_SNORM: return FILTERS | STORES;
    case VK_FORMAT_R8_UNORM:
    case VK_FORMAT_R8G8_UNORM:
    case VK_FORMAT_R8G8B8A8_SRGB:
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_B8G8R8A8_SRGB:
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
    case VK_FORMAT_R16_SFLOAT:
    case VK_FORMAT_R16G16_SFLOAT: return BLENDS;
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_R16G16B16A16_SFLOAT: return BLENDS | STORES;
    case VK_FORMAT_R32_SFLOAT:
    case VK_FORMAT_R32G32_SFLOAT:
    case VK_FORMAT_R32G32B32A32_SFLOAT: return TARGET | STORES;
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_D32_SFLOAT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT: return DEPTH;
    default: return required_of_integers(format);
    }
}

/* All of pawl's vertex formats are required. */
static void reduce_format(VkFormat format, VkFormatProperties *properties) {
    properties->linearTilingFeatures = 0;
    properties->optimalTilingFeatures &= (VkFormatFeatureFlags)required_of(format);
}

void hook_vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice adapter, VkFormat format,
                                              VkFormatProperties *properties) {
    NEXT(vkGetPhysicalDeviceFormatProperties)(adapter, format, properties);
    reduce_format(format, properties);
}

void hook_vkGetPhysicalDeviceFormatProperties2(VkPhysicalDevice adapter, VkFormat format,
                                               VkFormatProperties2 *properties) {
    NEXT(vkGetPhysicalDeviceFormatProperties2)(adapter, format, properties);
    reduce_format(format, &properties->formatProperties);
    EACH_LINK(link, properties) {
        if (link->sType != VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3) continue;
        ((VkFormatProperties3 *)link)->linearTilingFeatures = 0;
        ((VkFormatProperties3 *)link)->optimalTilingFeatures &= required_of(format);
    }
}

static VkResult reduce_image(VkResult result, VkFormat format, VkImageType type, VkImageUsageFlags usage,
                             VkImageCreateFlags flags, VkImageFormatProperties *most) {
    const VkFormatFeatureFlags2 has = required_of(format);
    const bool stores = usage & VK_IMAGE_USAGE_STORAGE_BIT && !(flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT);
    if (!has || (stores && !(has & STORES))) return VK_ERROR_FORMAT_NOT_SUPPORTED;
    const uint32_t side = type == VK_IMAGE_TYPE_3D ? LEAST_SIDE_3D : LEAST_SIDE_2D;
    most->maxExtent = (VkExtent3D){side, side, type == VK_IMAGE_TYPE_3D ? side : 1};
    most->maxArrayLayers = type == VK_IMAGE_TYPE_3D ? 1 : LEAST_LAYERS;
    most->sampleCounts &= required_of_integers(format) ? VK_SAMPLE_COUNT_1_BIT : LEAST_SAMPLES;
    most->maxResourceSize = UINT64_C(1) << 31;
    return result;
}

VkResult hook_vkGetPhysicalDeviceImageFormatProperties(VkPhysicalDevice adapter, VkFormat format, VkImageType type,
                                                       VkImageTiling tiling, VkImageUsageFlags usage,
                                                       VkImageCreateFlags flags, VkImageFormatProperties *most) {
    return reduce_image(
        NEXT(vkGetPhysicalDeviceImageFormatProperties)(adapter, format, type, tiling, usage, flags, most), format, type,
        usage, flags, most);
}

VkResult hook_vkGetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice adapter,
                                                        const VkPhysicalDeviceImageFormatInfo2 *info,
                                                        VkImageFormatProperties2 *most) {
    return reduce_image(NEXT(vkGetPhysicalDeviceImageFormatProperties2)(adapter, info, most), info->format, info->type,
                        info->usage, info->flags, &most->imageFormatProperties);
}
