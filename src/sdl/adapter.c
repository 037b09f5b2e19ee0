#include "sdl/adapter.h"

#include "vulkan/device/formats.h"
#include "vulkan/instance.h"

#include <string.h>

/* Each back end has its own struct backend_instance, so the rest of this one knows Vulkan's by another name. */
static struct backend_instance *instance_of(const struct vulkan_adapters *adapters) {
    return (struct backend_instance *)adapters;
}

pawl_status sdl_adapters_list(const pawl_allocator *heap, struct vulkan_adapters **adapters, struct failure *failure) {
    const struct instance_info info = {.heap = heap, .fast_paths = PAWL_FAST_PATHS_OFF};
    struct backend_instance *instance = NULL;
    const struct adapter *described;
    uint32_t count;
    const pawl_status status = vk_instance_create(&info, &instance, &described, &count, failure);
    *adapters = (struct vulkan_adapters *)instance;
    return status;
}

void sdl_adapters_free(struct vulkan_adapters *adapters) { vk_instance_destroy(instance_of(adapters)); }

static uint32_t best_adapter(const struct backend_instance *instance) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < instance->count; i++)
        if (instance->adapters[i].is.kind > instance->adapters[best].is.kind) best = i;
    return best;
}

struct vulkan_options {
    SDL_GPUVulkanOptions options;
    pawl_vulkan_features on;
};

static void SDLCALL free_options(void *user, void *options) {
    (void)user;
    sdl3.free(options);
}

bool sdl_ask_for_features(const struct vulkan_adapters *adapters, SDL_PropertiesID properties) {
    const struct physical *best = &instance_of(adapters)->physicals[best_adapter(instance_of(adapters))];
    const VkPhysicalDeviceFeatures *f = &best->has.v10.features;
    struct vulkan_options *asked =
        sdl3.calloc(1, sizeof *asked); /* the properties own it, and may outlive any device */
    if (!asked) return false;
    vk_choose_features(best, &(struct paths){0}, &asked->on); /* so that a shader is valid on both back ends */
    asked->options = (SDL_GPUVulkanOptions){.vulkan_api_version = VK_API_VERSION_1_3,
                                            .feature_list = asked->on.v10.pNext,
                                            .vulkan_10_physical_device_features = &asked->on.v10.features};
#define SET(name, value) sdl3.SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_##name##_BOOLEAN, value)
    return sdl3.SetPointerPropertyWithCleanup(properties, SDL_PROP_GPU_DEVICE_CREATE_VULKAN_OPTIONS_POINTER, asked,
                                              free_options, NULL) &&
           sdl3.SetStringProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_NAME_STRING, "vulkan") &&
           SET(SHADERS_SPIRV, true) && SET(FEATURE_CLIP_DISTANCE, f->shaderClipDistance) &&
           SET(FEATURE_DEPTH_CLAMPING, f->depthClamp) && SET(FEATURE_ANISOTROPY, f->samplerAnisotropy) &&
           SET(FEATURE_INDIRECT_DRAW_FIRST_INSTANCE, f->drawIndirectFirstInstance);
#undef SET
}

bool sdl_adapters_find(const struct vulkan_adapters *adapters, const char *name, struct gpu_info *gpu) {
    const struct backend_instance *instance = instance_of(adapters);
    const uint32_t best = best_adapter(instance);
    for (uint32_t i = 0; i < instance->count; i++) {
        if (strcmp(instance->adapters[i].is.name, name) != 0) continue;
        const struct physical *physical = &instance->physicals[i];
        *gpu = (struct gpu_info){.adapter = instance->adapters[i],
                                 .takes_names = vk_choose_paths(instance, physical).names,
                                 .has_anisotropy = instance->physicals[best].has.v10.features.samplerAnisotropy,
                                 .max_anisotropy = physical->v10.properties.limits.maxSamplerAnisotropy,
                                 .max_bias = physical->v10.properties.limits.maxSamplerLodBias,
                                 .largest_allocation = physical->v11.maxMemoryAllocationSize};
        gpu->adapter.is.features &= instance->adapters[best].is.features;
        vk_find_formats(physical, gpu->adapter.is.features, (VkFormat[PAWL_FORMAT_COUNT]){0}, &gpu->caps);
        return true;
    }
    return false;
}
