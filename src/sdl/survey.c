#include "sdl/survey.h"

#include "vulkan/device.h"

#include <SDL3/SDL_gpu.h>
#include <string.h>

static struct backend_instance *instance_of(const struct survey *survey) { return (struct backend_instance *)survey; }

pawl_status sdl_survey_open(const pawl_allocator *heap, struct survey **survey, struct failure *failure) {
    const struct instance_info info = {.heap = heap, .fast_paths = PAWL_FAST_PATHS_OFF};
    struct backend_instance *instance = NULL;
    const struct adapter *adapters;
    uint32_t count;
    const pawl_status status = vk_instance_create(&info, &instance, &adapters, &count, failure);
    *survey = (struct survey *)instance;
    return status;
}

void sdl_survey_close(struct survey *survey) { vk_instance_destroy(instance_of(survey)); }

static uint32_t best_adapter(const struct backend_instance *instance) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < instance->count; i++)
        if (instance->adapters[i].is.kind > instance->adapters[best].is.kind) best = i;
    return best;
}

struct request {
    SDL_GPUVulkanOptions options;
    struct features on;
};

static void SDLCALL free_request(void *user, void *request) {
    (void)user;
    SDL_free(request);
}

bool sdl_survey_request(const struct survey *survey, SDL_PropertiesID properties) {
    const struct physical *best = &instance_of(survey)->physicals[best_adapter(instance_of(survey))];
    const VkPhysicalDeviceFeatures *f = &best->has.v10.features;
    struct request *request = SDL_calloc(1, sizeof *request); /* the properties own it, and may outlive any device */
    if (!request) return false;
    vk_choose_features(best, &(struct paths){0}, &request->on); /* so that a shader is valid on both back ends */
    request->options = (SDL_GPUVulkanOptions){.vulkan_api_version = VK_API_VERSION_1_3,
                                              .feature_list = request->on.v10.pNext,
                                              .vulkan_10_physical_device_features = &request->on.v10.features};
#define SET(name, value) SDL_SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_##name##_BOOLEAN, value)
    return SDL_SetPointerPropertyWithCleanup(properties, SDL_PROP_GPU_DEVICE_CREATE_VULKAN_OPTIONS_POINTER, request,
                                             free_request, NULL) &&
           SDL_SetStringProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_NAME_STRING, "vulkan") &&
           SET(SHADERS_SPIRV, true) && SET(FEATURE_CLIP_DISTANCE, f->shaderClipDistance) &&
           SET(FEATURE_DEPTH_CLAMPING, f->depthClamp) && SET(FEATURE_ANISOTROPY, f->samplerAnisotropy) &&
           SET(FEATURE_INDIRECT_DRAW_FIRST_INSTANCE, f->drawIndirectFirstInstance);
#undef SET
}

bool sdl_survey_find(const struct survey *survey, const char *name, struct findings *findings) {
    const struct backend_instance *instance = instance_of(survey);
    const uint32_t best = best_adapter(instance);
    for (uint32_t i = 0; i < instance->count; i++) {
        if (strcmp(instance->adapters[i].is.name, name) != 0) continue;
        const struct physical *physical = &instance->physicals[i];
        *findings = (struct findings){.adapter = instance->adapters[i],
                                      .takes_names = vk_choose_paths(instance, physical).names,
                                      .has_anisotropy = instance->physicals[best].has.v10.features.samplerAnisotropy,
                                      .max_anisotropy = physical->v10.properties.limits.maxSamplerAnisotropy,
                                      .largest_allocation = physical->v11.maxMemoryAllocationSize};
        findings->adapter.is.features &= instance->adapters[best].is.features;
        vk_find_formats(&(struct backend_device){.physical = physical}, findings->adapter.is.features, &findings->caps);
        return true;
    }
    return false;
}
