/* The instance and its list of adapters. */
#ifndef PAWL_VULKAN_INSTANCE_H
#define PAWL_VULKAN_INSTANCE_H

#include "backend.h"

pawl_status vk_instance_create(const struct instance_info *info, struct backend_instance **instance,
                               const struct adapter **adapters, uint32_t *count, struct failure *failure);
void vk_instance_destroy(struct backend_instance *instance);

#endif
