/* Small textures that have ended keep their image and view for the next of the same shape, since a driver takes far
 * longer to make those than to fill them. The new texture starts stale, so it shows nothing of the old one. */
#ifndef PAWL_CORE_SPARE_TEXTURES_H
#define PAWL_CORE_SPARE_TEXTURES_H

#include "core/resource/texture.h"

/* For a texture that the GPU is done with. If it is worth keeping, this takes its `native` and `view`. */
void spare_texture_keep(struct texture *t);
/* For a new texture. If there is a spare, this gives it `native` and `view`. */
bool spare_texture_take(struct texture *t);
/* Destroys those that have not been needed for a while. */
void spare_textures_trim_idle(struct device *d);
void spare_textures_free(struct device *d);

#endif
