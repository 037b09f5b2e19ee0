/* What an adapter can do, and asking it for a device. */
#ifndef PAWL_WEBGPU_ADAPTER_H
#define PAWL_WEBGPU_ADAPTER_H

#include "webgpu/device.h"

/* These three ask the device or, while that is NULL, the adapter. A limit that is not reported stays undefined. */
bool web_has_feature(WGPUAdapter adapter, WGPUDevice device, WGPUFeatureName feature);
WGPULimits web_limits(WGPUAdapter adapter, WGPUDevice device);
struct adapter web_describe(WGPUAdapter adapter, WGPUDevice device);
/* With all the adapter's limits, and those of its features that pawl uses. */
pawl_status web_request_device(struct backend_device *d, const char *label, struct failure *failure);

#endif
