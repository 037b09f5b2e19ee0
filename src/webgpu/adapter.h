/* Finding adapters or taking the program's, what they can do, and asking one for a device. */
#ifndef PAWL_WEBGPU_ADAPTER_H
#define PAWL_WEBGPU_ADAPTER_H

#include "webgpu/device.h"

pawl_status web_instance_create(const struct instance_info *info, struct backend_instance **instance,
                                const struct adapter **adapters, uint32_t *count, struct failure *failure);
void web_instance_destroy(struct backend_instance *instance);

/* These two ask the device or, while that is NULL, the adapter. A limit that is not reported stays undefined. */
bool web_has_feature(WGPUAdapter adapter, WGPUDevice device, WGPUFeatureName feature);
WGPULimits web_limits(WGPUAdapter adapter, WGPUDevice device);
/* With all the adapter's limits, and those of its features that pawl uses. */
pawl_status web_request_device(struct backend_device *d, const char *label, struct failure *failure);

#endif
