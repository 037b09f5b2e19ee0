/* Choosing a back end and an adapter. */
#ifndef PAWL_CORE_ADAPTER_H
#define PAWL_CORE_ADAPTER_H

#include "core/base/device_state.h"

/* Chooses a back end and an adapter as `desc` and the environment say, and makes the back end's device. */
pawl_status open_adapter(const char *call, struct device *d, const pawl_device_desc *desc, const void *adopted);
/* Turns a field of the description on if its variable is 1. */
pawl_status resolve_switch(const char *call, const char *variable, bool *is_on);

#endif
