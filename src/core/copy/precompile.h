/* pawl's own shaders are compiled from the time that a resource is made which could need them, so that no frame has to.
 * Each of these does that once for a device, and may step out of the lock. */
#ifndef PAWL_CORE_PRECOMPILE_H
#define PAWL_CORE_PRECOMPILE_H

#include "core/base/device_state.h"

void precompile_for_buffer(struct device *d, pawl_buffer_usage usage);
/* For a texture or a view. */
pawl_status precompile_for_texture(const char *call, struct device *d, pawl_texture_kind kind, pawl_format format);

#endif
