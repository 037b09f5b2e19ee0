/* SDL tells no limits and few features, and turns features on only when asked in Vulkan's terms. The one driver of
 * SDL's that takes SPIR-V runs on Vulkan, so the Vulkan back end is asked about the same GPU. */
#ifndef PAWL_SDL_SURVEY_H
#define PAWL_SDL_SURVEY_H

#include "backend.h"

#include <SDL3/SDL_properties.h>

struct survey;

/* What is known of the GPU that SDL chose, as if SDL hid none of it. */
struct findings {
    struct adapter adapter;
    struct device_caps caps;
    bool takes_names; /* a tool is attached */
    bool has_anisotropy;
    float max_anisotropy;
    uint64_t largest_allocation;
};

pawl_status sdl_survey_open(const pawl_allocator *heap, struct survey **survey, struct failure *failure);
void sdl_survey_close(struct survey *survey);
/* Sets the properties that ask SDL for Vulkan 1.3, robust access and the features of the best GPU. */
bool sdl_survey_request(const struct survey *survey, SDL_PropertiesID properties);
/* False if no GPU that pawl can use has this name. The features are those that were requested. */
bool sdl_survey_find(const struct survey *survey, const char *name, struct findings *findings);

#endif
