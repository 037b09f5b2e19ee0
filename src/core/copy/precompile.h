/* pawl's own shaders are compiled from the time that a resource is made which could need them, so that no frame has to.
 * That happens once for a device. Each of these may step out of the lock. */
#ifndef PAWL_CORE_PRECOMPILE_H
#define PAWL_CORE_PRECOMPILE_H

#include "core/base/device_state.h"

/* An INDIRECT buffer is made to be used, so these are due by the next frame. */
void precompile_for_buffer(struct device *d, pawl_buffer_usage usage);
/* For a texture or a view. Few are ever blitted or copied by a shader, so only a command that does so waits. */
pawl_status precompile_for_texture(const char *call, struct device *d, pawl_texture_kind kind, pawl_format format);
/* Waits for the compiles of a kind. */
void precompile_finish(struct device *d, enum job_kind kind);

#endif
