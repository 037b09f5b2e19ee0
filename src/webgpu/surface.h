/* Surfaces. WebGPU shows whatever image was taken, so frames draw into the core's stand-in, and an image is taken only
 * once there is something to copy into it. */
#ifndef PAWL_WEBGPU_SURFACE_H
#define PAWL_WEBGPU_SURFACE_H

#include "webgpu/device.h"

pawl_status web_surface_create(struct backend_device *d, const pawl_window *window, struct backend_surface **surface,
                               struct surface_offer *offer, struct failure *failure);
void web_surface_destroy(struct backend_device *d, struct backend_surface *s);
pawl_status web_surface_acquire(struct backend_device *d, struct backend_surface *s,
                                const struct surface_config *config, uint64_t timeout, struct surface_image *image,
                                struct failure *failure);
void web_present(struct backend_device *d, const struct present *present);

#endif
