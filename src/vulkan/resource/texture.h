/* Textures, their views, and samplers. */
#ifndef PAWL_VULKAN_RESOURCE_TEXTURE_H
#define PAWL_VULKAN_RESOURCE_TEXTURE_H

#include "vulkan/resource/disposal.h"
#include "vulkan/resource/state.h"

/* Keeps objects of one type together in memory, since a frame visits thousands of them. */
struct slab {
    struct arena arena;
    void *free; /* a list, through the first bytes of each */
};

enum { SLAB_TEXTURES, SLAB_VIEWS, SLAB_SAMPLERS, SLAB_COUNT };

struct slabs {
    struct monitor *monitor;
    struct slab of[SLAB_COUNT];
};

/* What a use needs of an image's layout: see replay/image_layout.h. A read-only depth target may be sampled meanwhile,
 * so it has the shaders' role. */
enum role { ROLE_SHADER, ROLE_TARGET, ROLE_COPY_READ, ROLE_COPY_WRITE, ROLE_COUNT };
enum { MIXED_LAYOUTS = UINT8_MAX };

struct backend_texture {
    VkImage handle;
    struct history history;
    /* Each is a VkImageLayout of Vulkan 1.0, and so fits a byte. */
    uint8_t layout_in[ROLE_COUNT];
    uint8_t layout; /* of all of it, or MIXED_LAYOUTS. Only the replay reads or writes this and `layouts` */
    bool is_3d;
    bool in_swapchain; /* which owns the image */
    bool borrowed;     /* the program owns it */
    bool lacks_twin;   /* it was made without views in its twin format */
    uint64_t upload;   /* that filled it, until a submission takes it over and so gives it a layout */
    bool is_exported;  /* the program has its VkImage, so each submission leaves it in the general layout */
    uint8_t *layouts;  /* while they are mixed, of each layer, level after level; NULL if they cannot be */
    struct external_state external;
    pawl_format format;
    pawl_format alias_format; /* an integer format of the same texel size, for storage writes; or NONE */
    uint32_t width, height, levels, layers;
    struct backend_view *alias; /* of its first level, made on first need */
    VmaAllocation allocation;
    VkDeviceMemory imported;      /* or exported */
    VkDeviceMemory given;         /* the program's, which pawl frees with the image */
    struct backend_texture *next; /* in a frame context's list of old textures */
    struct remains remains;
};

/* `access` is one bit of an `enum access`. */
static inline VkImageLayout vk_layout_for(const struct backend_texture *t, uint32_t access) {
    if (access & (ACCESS_COLOR_TARGET | ACCESS_DEPTH_WRITE)) return t->layout_in[ROLE_TARGET];
    if (access == ACCESS_COPY_READ) return t->layout_in[ROLE_COPY_READ];
    return t->layout_in[access == ACCESS_COPY_WRITE ? ROLE_COPY_WRITE : ROLE_SHADER];
}

struct backend_view {
    uint64_t id;
    _Atomic uint32_t slot; /* in the bindless set, or 0 */
    VkImageView handle;
    struct backend_texture *texture;
    uint32_t level, layer; /* its first */
    uint32_t levels, layers;
};

struct backend_sampler {
    uint64_t id;
    _Atomic uint32_t slot; /* in the bindless set, or 0 */
    VkSampler handle;
};

pawl_status vk_texture_create(struct backend_device *device, const pawl_texture_desc *desc,
                              struct backend_texture **texture, struct failure *failure);
void vk_texture_destroy(struct backend_device *device, struct backend_texture *texture);
pawl_status vk_view_create(struct backend_device *device, struct backend_texture *texture, const struct view_info *info,
                           struct backend_view **view, struct failure *failure);
void vk_view_destroy(struct backend_device *device, struct backend_view *view);
pawl_status vk_sampler_create(struct backend_device *device, const pawl_sampler_desc *desc,
                              struct backend_sampler **sampler, struct failure *failure);
void vk_sampler_destroy(struct backend_device *device, struct backend_sampler *sampler);

/* vk_texture_create, for the back end's own textures. */
VkResult vk_texture_make(struct backend_device *device, const pawl_texture_desc *desc,
                         struct backend_texture **texture);
/* Gives the texture its optimal layouts, where the device takes those. False if memory ran out. */
bool vk_texture_choose_layouts(struct backend_device *device, const pawl_texture_desc *desc,
                               struct backend_texture *texture);
/* A texture of that shape, with no image yet, and the general layout in every role. NULL if memory ran out. */
struct backend_texture *vk_texture_begin(struct backend_device *device, const pawl_texture_desc *desc);
/* Its parts point to each other, so it must not move. */
struct image_description {
    VkImageCreateInfo info;
    VkImageFormatListCreateInfo list;
    VkFormat views[3];
};
void vk_describe_image(const struct backend_device *device, const pawl_texture_desc *desc,
                       const struct backend_texture *texture, struct image_description *out);
/* Whether the driver can make it. `queries` and `answers` are the chains for Vulkan's query and its answer. */
VkResult vk_check_image(const struct backend_device *device, const VkImageCreateInfo *image, const void *queries,
                        void *answers);
/* NULL if the texture has no alias format, or memory ran out. */
struct backend_view *vk_texture_alias(struct backend_device *device, struct backend_texture *texture);

#endif
