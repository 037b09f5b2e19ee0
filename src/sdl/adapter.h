/* SDL tells no limits and few features, and turns features on only when asked in Vulkan's terms. The one driver of
 * SDL's that takes SPIR-V runs on Vulkan, so the Vulkan back end is asked about the same GPU. */
#ifndef PAWL_SDL_ADAPTER_H
#define PAWL_SDL_ADAPTER_H

#include "sdl/calls.h"

struct vulkan_adapters;

/* What is known of the GPU that SDL chose, as if SDL hid none of it. */
struct gpu_info {
    struct adapter adapter;
    struct device_caps caps;
    bool takes_names; /* a tool is attached */
    bool has_anisotropy;
    float max_anisotropy, max_bias;
    uint64_t largest_allocation;
};

pawl_status sdl_adapters_list(const pawl_allocator *heap, struct vulkan_adapters **adapters, struct failure *failure);
void sdl_adapters_free(struct vulkan_adapters *adapters);
/* Sets the properties that ask SDL for Vulkan 1.3, robust access and the features of the best GPU. */
bool sdl_ask_for_features(const struct vulkan_adapters *adapters, SDL_PropertiesID properties);
/* False if no GPU that pawl can use has this name. The features are those that were asked for. */
bool sdl_adapters_find(const struct vulkan_adapters *adapters, const char *name, struct gpu_info *gpu);

#endif
