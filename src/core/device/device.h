/* Making and destroying a device, and handing it between threads. */
#ifndef PAWL_CORE_DEVICE_H
#define PAWL_CORE_DEVICE_H

#include "core/base/device_state.h"

/* `adopted`, which may be NULL, is for instance_info. */
pawl_device device_create(const char *call, const pawl_device_desc *desc, const void *adopted);

/* Ends every handle of the device at once, and takes it out of the registry. */
void unregister_device(struct device *d);

#endif
