/* The window systems. wsi.c is the only file that knows them, and it links none. */
#ifndef PAWL_VULKAN_PRESENT_WSI_H
#define PAWL_VULKAN_PRESENT_WSI_H

#include "vulkan/device/adapter.h"

enum { MAX_WINDOW_EXTENSIONS = 3 };

/* Lists the instance extensions of this process's window systems, and gives their count: 0 if it has none. */
uint32_t vk_window_extensions(const char **names);
/* Sets `presents` in each of the instance's adapters. */
void vk_find_presenters(struct backend_instance *instance);
/* VK_ERROR_EXTENSION_NOT_PRESENT if the instance cannot reach that kind of window. */
VkResult vk_window_open(const struct backend_instance *instance, const pawl_window *window, VkSurfaceKHR *surface);

#endif
