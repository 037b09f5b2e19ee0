#include "vulkan/device/formats.h"

#include "vulkan/device/convert.h"
#include "vulkan/device/subset.h"

static VkFormatProperties properties_of(const struct physical *p, VkFormat format) {
    VkFormatProperties properties;
    p->vk->GetPhysicalDeviceFormatProperties(p->handle, format, &properties);
    return properties;
}

/* No shader can name BGRA, and the features for storage without a format promise nothing of it. */
static bool can_be_storage(const struct physical *p, pawl_format format, VkFormat native, VkFormatFeatureFlags has) {
    if (!is_color(format) || format == PAWL_FORMAT_RGBA8_SRGB || format == PAWL_FORMAT_BGRA8_SRGB) return false;
    if (!(has & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT)) return false;
    if (format != PAWL_FORMAT_BGRA8_UNORM) return true;
    VkFormatProperties3 wide = {TYPE(FORMAT_PROPERTIES_3)};
    p->vk->GetPhysicalDeviceFormatProperties2(p->handle, native,
                                              &(VkFormatProperties2){TYPE(FORMAT_PROPERTIES_2), .pNext = &wide});
    return has_all(wide.optimalTilingFeatures, VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT |
                                                   VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT);
}

static uint32_t sample_counts(const struct physical *p, pawl_format format, VkFormat native) {
    const VkImageUsageFlags usage = vk_image_usage(format, PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET) |
                                    VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    VkImageFormatProperties image;
    VkResult result = p->vk->GetPhysicalDeviceImageFormatProperties(p->handle, native, VK_IMAGE_TYPE_2D,
                                                                    VK_IMAGE_TILING_OPTIMAL, usage, 0, &image);
    return result == VK_SUCCESS ? image.sampleCounts : 1;
}

/* Every texture can be sampled and copied, and the core zeroes depth and stencil by clearing them. */
static pawl_format_caps find_caps(const struct physical *p, pawl_format format, VkFormat native) {
    const VkFormatFeatureFlags has = properties_of(p, native).optimalTilingFeatures;
    const VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_TRANSFER_SRC_BIT |
                                        VK_FORMAT_FEATURE_TRANSFER_DST_BIT |
                                        (is_color(format) ? 0 : VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT);
    if (!has_all(has, needed)) return (pawl_format_caps){0};

    pawl_format_caps caps = {.usage = PAWL_TEXTURE_SAMPLED, .samples = 1};
    const bool floats = formats[format].scalar == SPIRV_FLOAT;
    caps.filters = floats && (has & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
    if (can_be_storage(p, format, native, has)) caps.usage |= PAWL_TEXTURE_STORAGE;
    if (!is_color(format) || (has & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)) {
        caps.usage |= PAWL_TEXTURE_TARGET;
        caps.samples = sample_counts(p, format, native);
        caps.blends = floats && (has & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
    }
    return caps;
}

static pawl_features feature_for(pawl_format format) {
    if (format >= PAWL_FORMAT_ASTC_4X4_UNORM) return PAWL_FEATURE_ASTC;
    if (format >= PAWL_FORMAT_ETC2_RGB8_UNORM) return PAWL_FEATURE_ETC2;
    return format >= PAWL_FORMAT_BC1_UNORM ? PAWL_FEATURE_BC : 0;
}

void vk_find_formats(const struct physical *p, pawl_features features, VkFormat *natives, struct device_caps *caps) {
    for (pawl_format format = PAWL_FORMAT_NONE + 1; format < PAWL_FORMAT_COUNT; format++) {
        if (!has_all(features, feature_for(format))) continue;
        natives[format] = vk_format(format);
        pawl_format_caps found = find_caps(p, format, natives[format]);
        if (!found.usage && (format == PAWL_FORMAT_D24_PLUS || format == PAWL_FORMAT_D24_PLUS_S8)) {
            natives[format] = format == PAWL_FORMAT_D24_PLUS ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_D32_SFLOAT_S8_UINT;
            found = find_caps(p, format, natives[format]);
        }
        caps->formats[format] = found;
        const VkFormatFeatureFlags blits =
            VK_FORMAT_FEATURE_BLIT_SRC_BIT | (found.usage & PAWL_TEXTURE_TARGET ? VK_FORMAT_FEATURE_BLIT_DST_BIT : 0);
        caps->draws_blits_of[format] = !has_all(properties_of(p, natives[format]).optimalTilingFeatures, blits);
    }
    for (pawl_vertex_format format = PAWL_VERTEX_NONE + 1; format < PAWL_VERTEX_FORMAT_COUNT; format++)
        if (properties_of(p, vk_vertex_format(format)).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT)
            caps->vertex_formats |= bit(format);
    caps->stride_alignment = p->subset.minVertexInputBindingStrideAlignment;
    caps->lacks_zero_stride = !SUBSET_HAS(p, vertexAttributeAccessBeyondStride);
    caps->lacks_comparison = !SUBSET_HAS(p, mutableComparisonSamplers);
}
