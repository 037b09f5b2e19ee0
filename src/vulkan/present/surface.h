/* What a window offers, and keeping its swapchain in line with it. */
#ifndef PAWL_VULKAN_PRESENT_SURFACE_H
#define PAWL_VULKAN_PRESENT_SURFACE_H

#include "vulkan/device/device.h"

pawl_status vk_surface_create(struct backend_device *device, const pawl_window *window,
                              struct backend_surface **surface, struct surface_offer *offer, struct failure *failure);
void vk_surface_destroy(struct backend_device *device, struct backend_surface *surface);
pawl_status vk_surface_acquire(struct backend_device *device, struct backend_surface *surface,
                               const struct surface_config *config, uint64_t timeout, struct surface_image *image,
                               struct failure *failure);
pawl_status vk_surface_wrap(struct backend_device *device, struct backend_surface *surface,
                            struct backend_texture **texture, struct failure *failure);

#endif
