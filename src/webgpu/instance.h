/* Finding adapters, or taking the program's. */
#ifndef PAWL_WEBGPU_INSTANCE_H
#define PAWL_WEBGPU_INSTANCE_H

#include "webgpu/device.h"

pawl_status web_instance_create(const struct instance_info *info, struct backend_instance **instance,
                                const struct adapter **adapters, uint32_t *count, struct failure *failure);
void web_instance_destroy(struct backend_instance *instance);

#endif
