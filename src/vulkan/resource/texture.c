#include "vulkan/resource/texture.h"

#include "util/lock.h"
#include "vulkan/device/allocator.h"
#include "vulkan/device/convert.h"
#include "vulkan/device/subset.h"
#include "vulkan/resource/bindless.h"

/* Smaller textures have no room for enough rectangles to be worth scattering. */
enum { MIN_ALIASED_TEXELS = 256 * 256 };

static void *slab_allocate(struct backend_device *d, uint32_t which, size_t size) {
    struct slab *slab = &d->slabs->of[which];
    monitor_enter(d->slabs->monitor);
    void *object = slab->free;
    if (object) memcpy((void *)&slab->free, object, sizeof slab->free);
    else object = arena_alloc(d->heap, &slab->arena, size);
    monitor_leave(d->slabs->monitor);
    return object ? memset(object, 0, size) : NULL;
}

static void slab_free(struct backend_device *d, uint32_t which, void *object) {
    if (!object) return;
    monitor_enter(d->slabs->monitor);
    memcpy(object, (void *)&d->slabs->of[which].free, sizeof object);
    d->slabs->of[which].free = object;
    monitor_leave(d->slabs->monitor);
}

/* Storage can cost a target its compression, so only textures that are never drawn into get an alias. */
static pawl_format choose_alias(const struct backend_device *d, const pawl_texture_desc *desc) {
    static const pawl_format by_size[] = {[1] = PAWL_FORMAT_R8_UINT,
                                          [2] = PAWL_FORMAT_R16_UINT,
                                          [4] = PAWL_FORMAT_R32_UINT,
                                          [8] = PAWL_FORMAT_RG32_UINT,
                                          [16] = PAWL_FORMAT_RGBA32_UINT};
    const bool flat = desc->kind == PAWL_TEXTURE_2D || desc->kind == PAWL_TEXTURE_2D_ARRAY;
    const bool large = d->paths.forced || (uint64_t)desc->width * desc->height >= MIN_ALIASED_TEXELS;
    if (!d->paths.scatters_texels || !flat || !large || !desc->usage || (desc->usage & PAWL_TEXTURE_TARGET) ||
        !is_color(desc->format) || is_compressed(desc->format))
        return PAWL_FORMAT_NONE;
    if (!SUBSET_HAS(d->physical, imageViewFormatReinterpretation)) return PAWL_FORMAT_NONE;
    const pawl_format alias = by_size[formats[desc->format].block_size];
    return d->format_caps[alias].usage & PAWL_TEXTURE_STORAGE ? alias : PAWL_FORMAT_NONE;
}

VkResult vk_check_image(const struct backend_device *d, const VkImageCreateInfo *image, const void *queries,
                        void *answers) {
    const VkPhysicalDeviceImageFormatInfo2 query = {TYPE(PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2),
                                                    .pNext = queries,
                                                    .format = image->format,
                                                    .type = image->imageType,
                                                    .usage = image->usage,
                                                    .flags = image->flags};
    VkImageFormatProperties2 answer = {TYPE(IMAGE_FORMAT_PROPERTIES_2), .pNext = answers};
    TRY(d->instance->vk.GetPhysicalDeviceImageFormatProperties2(d->physical->handle, &query, &answer));
    const VkImageFormatProperties *most = &answer.imageFormatProperties;
    const bool fits = image->extent.width <= most->maxExtent.width && image->extent.height <= most->maxExtent.height &&
                      image->extent.depth <= most->maxExtent.depth && image->mipLevels <= most->maxMipLevels &&
                      image->arrayLayers <= most->maxArrayLayers && (image->samples & most->sampleCounts);
    const bool is_multisampled_array = image->samples > 1 && image->arrayLayers > 1;
    if (!fits || (is_multisampled_array && !SUBSET_HAS(d->physical, multisampleArrayImage)))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    return VK_SUCCESS;
}

/* Multisampled and memoryless images are never copied. Being a source would make RADV keep its depth in the form that
 * shaders can read, which compresses less. */
static bool is_copied(const struct backend_device *d, const pawl_texture_desc *desc) {
    return desc->samples > 1 ? d->paths.misplaces_resolves : !(desc->usage & PAWL_TEXTURE_MEMORYLESS);
}

static bool has_lazy_memory(const struct backend_device *d) {
    const VmaAllocationCreateInfo lazy = {.requiredFlags = VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT};
    uint32_t type;
    return vmaFindMemoryTypeIndex(d->allocator, UINT32_MAX, &lazy, &type) == VK_SUCCESS;
}

/* What only passes can reach may stay on a tiler's chip. Unless it is memoryless, a pass may yet store it, and then the
 * driver must commit the memory. */
static VkImageUsageFlags usage_of(const struct backend_device *d, const pawl_texture_desc *desc) {
    const VkImageUsageFlags usage = vk_image_usage(desc->format, desc->usage);
    if (is_copied(d, desc)) return usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    const bool is_transient =
        desc->usage & PAWL_TEXTURE_MEMORYLESS || (desc->usage == PAWL_TEXTURE_TARGET && d->paths.lazy_targets);
    return is_transient && has_lazy_memory(d) ? usage | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT : usage;
}

bool vk_texture_choose_layouts(struct backend_device *d, const pawl_texture_desc *desc, struct backend_texture *t) {
    if (!d->paths.optimal_layouts) return true;
    const bool color = is_color(desc->format);
    t->layout_in[ROLE_TARGET] =
        color ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    /* Storage needs the general layout, and a pass may sample what it also reads as storage. */
    if (!(desc->usage & PAWL_TEXTURE_STORAGE)) {
        t->layout_in[ROLE_SHADER] =
            color ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;
        if (is_copied(d, desc)) t->layout_in[ROLE_COPY_READ] = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
        if (is_copied(d, desc) && !t->alias_format)
            t->layout_in[ROLE_COPY_WRITE] = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    }
    const size_t subresources = (size_t)t->levels * t->layers;
    if (subresources > 1) t->layouts = mem_alloc(d->heap, subresources, 1);
    return subresources == 1 || t->layouts;
}

void vk_describe_image(const struct backend_device *d, const pawl_texture_desc *desc, const struct backend_texture *t,
                       struct image_description *out) {
    const pawl_format twin = formats[desc->format].twin;
    VkFormat *views = out->views;
    views[0] = d->formats[desc->format];
    VkImageFormatListCreateInfo list = {TYPE(IMAGE_FORMAT_LIST_CREATE_INFO), .viewFormatCount = 1,
                                        .pViewFormats = views};
    VkImageCreateInfo image = {
        TYPE(IMAGE_CREATE_INFO),
        .pNext = &out->list,
        .imageType = t->is_3d ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = views[0],
        .extent = {desc->width, desc->height, t->is_3d ? desc->depth : 1},
        .mipLevels = desc->levels,
        .arrayLayers = t->layers,
        .samples = (VkSampleCountFlagBits)desc->samples,
        .usage = usage_of(d, desc),
    };
    if (twin) views[list.viewFormatCount++] = d->formats[twin];
    if (t->alias_format) {
        image.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
        if (t->alias_format != desc->format) views[list.viewFormatCount++] = d->formats[t->alias_format];
        if (!(d->format_caps[desc->format].usage & PAWL_TEXTURE_STORAGE))
            image.flags |= VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    }
    if (list.viewFormatCount > 1) image.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    /* A view may see any six square layers as a cube. */
    if (t->layers >= 6 && desc->width == desc->height) image.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (t->is_3d && desc->usage & PAWL_TEXTURE_TARGET) image.flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    out->list = list;
    out->info = image;
}

static VkResult create_image(struct backend_device *d, const pawl_texture_desc *desc, struct backend_texture *t) {
    struct image_description image;
    vk_describe_image(d, desc, t, &image);
    TRY(vk_check_image(d, &image.info, &image.list, NULL));
    /* VMA knows the tiling only of images that it makes, and gives each of the others a page of its own. */
    VmaAllocationCreateInfo choice = {.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    if (image.info.usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) {
        choice.preferredFlags |= VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT;
        choice.flags = VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT; /* a driver may commit all of a block at once */
    }
    return vk_allocate_image(d, &image.info, &choice, &t->handle, &t->allocation);
}

struct backend_texture *vk_texture_begin(struct backend_device *d, const pawl_texture_desc *desc) {
    struct backend_texture *t = slab_allocate(d, SLAB_TEXTURES, sizeof *t);
    if (!t) return NULL;
    memset(t->layout_in, VK_IMAGE_LAYOUT_GENERAL, sizeof t->layout_in);
    t->is_3d = desc->kind == PAWL_TEXTURE_3D;
    t->format = desc->format;
    t->width = desc->width;
    t->height = desc->height;
    t->levels = desc->levels;
    t->layers = t->is_3d ? 1 : desc->depth;
    return t;
}

static void destroy_image(struct backend_device *d, struct backend_texture *t) {
    if (!t->in_swapchain && !t->borrowed) d->vk.DestroyImage(d->handle, t->handle, NULL);
    if (t->given) d->vk.FreeMemory(d->handle, t->given, NULL);
    vmaFreeMemory(d->allocator, t->allocation);
    if (t->imported) vk_memory_free(d, t->imported);
    slab_free(d, SLAB_TEXTURES, t);
}

static void destroy_remains(struct backend_device *d, struct remains *remains) {
    destroy_image(d, CONTAINER_OF(remains, struct backend_texture, remains));
}

VkResult vk_texture_make(struct backend_device *d, const pawl_texture_desc *desc, struct backend_texture **texture) {
    struct backend_texture *t = vk_texture_begin(d, desc);
    if (!t) return VK_ERROR_OUT_OF_HOST_MEMORY;
    t->remains.destroy = destroy_remains;
    vk_disposal_finish(d); /* so that it can have their memory */
    t->alias_format = choose_alias(d, desc);
    VkResult result = create_image(d, desc, t);
    if (result == VK_ERROR_FORMAT_NOT_SUPPORTED && t->alias_format) {
        t->alias_format = PAWL_FORMAT_NONE;
        result = create_image(d, desc, t);
    }
    if (result >= 0 && !vk_texture_choose_layouts(d, desc, t)) result = VK_ERROR_OUT_OF_HOST_MEMORY;
    NAME(d, IMAGE, t->handle, desc->label);
    if (result < 0) destroy_image(d, t);
    else *texture = t;
    return result;
}

pawl_status vk_texture_create(struct backend_device *d, const pawl_texture_desc *desc, struct backend_texture **texture,
                              struct failure *failure) {
    VkResult result = vk_texture_make(d, desc, texture);
    return result < 0 ? vk_fail(failure, result, "make a texture") : PAWL_OK;
}

void vk_texture_destroy(struct backend_device *d, struct backend_texture *t) {
    if (t->alias) vk_view_destroy(d, t->alias);
    mem_free(d->heap, t->layouts); /* here, since the disposal may have a thread of its own */
    if (t->allocation) vk_dispose(d, &t->remains);
    else destroy_image(d, t);
}

/* A view's format may not support all of the image's usage: sRGB lacks storage. A view with no usage left can only be
 * copied, and needs no VkImageView. */
pawl_status vk_view_create(struct backend_device *d, struct backend_texture *texture, const struct view_info *info,
                           struct backend_view **view, struct failure *failure) {
    if (texture->lacks_twin && info->format != texture->format)
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED,
                            "The image was made without VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT, or does not list %s",
                            formats[info->format].name);
    const VkImageViewUsageCreateInfo usage = {
        TYPE(IMAGE_VIEW_USAGE_CREATE_INFO),
        .usage = vk_image_usage(info->format, info->usage & d->format_caps[info->format].usage)};
    const VkImageViewCreateInfo create = {
        TYPE(IMAGE_VIEW_CREATE_INFO),
        .pNext = &usage,
        .image = texture->handle,
        .viewType = vk_view_types[info->kind],
        .format = d->formats[info->format],
        .subresourceRange = {info->aspects, info->level, info->levels, info->layer, texture->is_3d ? 1 : info->layers},
    };
    struct backend_view *v = slab_allocate(d, SLAB_VIEWS, sizeof *v);
    VkResult result = v ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (v && usage.usage) result = CREATE(ImageView, d, &create, &v->handle);
    if (!v || result < 0) {
        slab_free(d, SLAB_VIEWS, v);
        return vk_fail(failure, result, "make a view");
    }
    v->id = ++d->last_id;
    v->texture = texture;
    v->level = info->level;
    v->layer = info->layer;
    v->levels = info->levels;
    v->layers = create.subresourceRange.layerCount;
    NAME(d, IMAGE_VIEW, v->handle, info->label);
    *view = v;
    return PAWL_OK;
}

void vk_view_destroy(struct backend_device *d, struct backend_view *view) {
    vk_bindless_remove(d, &d->bindless->images, view->slot);
    d->vk.DestroyImageView(d->handle, view->handle, NULL);
    slab_free(d, SLAB_VIEWS, view);
}

struct backend_view *vk_texture_alias(struct backend_device *d, struct backend_texture *t) {
    if (t->alias || !t->alias_format) return t->alias;
    const struct view_info info = {.kind = PAWL_TEXTURE_2D_ARRAY,
                                   .format = t->alias_format,
                                   .usage = PAWL_TEXTURE_STORAGE,
                                   .aspects = ASPECT_COLOR,
                                   .levels = 1,
                                   .layers = t->layers};
    struct failure unheard;
    return vk_view_create(d, t, &info, &t->alias, &unheard) == PAWL_OK ? t->alias : NULL;
}

pawl_status vk_sampler_create(struct backend_device *d, const pawl_sampler_desc *desc, struct backend_sampler **sampler,
                              struct failure *failure) {
    static const VkBorderColor borders[] = {[PAWL_BORDER_TRANSPARENT] = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
                                            [PAWL_BORDER_BLACK] = VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK,
                                            [PAWL_BORDER_WHITE] = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
    const float max_bias = d->physical->v10.properties.limits.maxSamplerLodBias;
    const VkSamplerCreateInfo create = {
        TYPE(SAMPLER_CREATE_INFO),
        .magFilter = vk_filters[desc->mag],
        .minFilter = vk_filters[desc->min],
        .mipmapMode = (VkSamplerMipmapMode)vk_filters[desc->mip],
        .addressModeU = vk_wraps[desc->wrap_u],
        .addressModeV = vk_wraps[desc->wrap_v],
        .addressModeW = vk_wraps[desc->wrap_w],
        .anisotropyEnable = desc->anisotropy > 1 && d->physical->has.v10.features.samplerAnisotropy,
        .maxAnisotropy = MIN((float)desc->anisotropy, d->physical->v10.properties.limits.maxSamplerAnisotropy),
        .compareEnable = desc->compare != PAWL_COMPARE_NONE,
        .compareOp = vk_compares[desc->compare],
        .minLod = desc->min_level,
        .maxLod = desc->max_level,
        .mipLodBias = MAX(MIN(desc->level_bias, max_bias), -max_bias),
        .borderColor = borders[desc->border],
    };
    struct backend_sampler *s = slab_allocate(d, SLAB_SAMPLERS, sizeof *s);
    VkResult result = s ? CREATE(Sampler, d, &create, &s->handle) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (!s || result < 0) {
        slab_free(d, SLAB_SAMPLERS, s);
        return vk_fail(failure, result, "make a sampler");
    }
    s->id = ++d->last_id;
    NAME(d, SAMPLER, s->handle, desc->label);
    *sampler = s;
    return PAWL_OK;
}

void vk_sampler_destroy(struct backend_device *d, struct backend_sampler *sampler) {
    vk_bindless_remove(d, &d->bindless->samplers, sampler->slot);
    d->vk.DestroySampler(d->handle, sampler->handle, NULL);
    slab_free(d, SLAB_SAMPLERS, sampler);
}
