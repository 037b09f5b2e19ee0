/* Textures, views and samplers. */
#ifndef PAWL_WEBGPU_TEXTURE_H
#define PAWL_WEBGPU_TEXTURE_H

#include "webgpu/device.h"

pawl_status web_texture_create(struct backend_device *d, const pawl_texture_desc *desc,
                               struct backend_texture **texture, struct failure *failure);
pawl_status web_texture_wrap(struct backend_device *d, const pawl_texture_desc *desc, const void *foreign,
                             struct backend_texture **texture, struct failure *failure);
void web_texture_destroy(struct backend_device *d, struct backend_texture *t);
pawl_status web_view_create(struct backend_device *d, struct backend_texture *t, const struct view_info *info,
                            struct backend_view **view, struct failure *failure);
void web_view_destroy(struct backend_device *d, struct backend_view *view);
pawl_status web_sampler_create(struct backend_device *d, const pawl_sampler_desc *desc,
                               struct backend_sampler **sampler, struct failure *failure);
void web_sampler_destroy(struct backend_device *d, struct backend_sampler *sampler);

#endif
