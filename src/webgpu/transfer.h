/* Copies to, from and among textures. WebGPU wants pitches of 256 bytes, unless a copy is one row; and it copies depth
 * and stencil only as whole layers. */
#ifndef PAWL_WEBGPU_TRANSFER_H
#define PAWL_WEBGPU_TRANSFER_H

#include "webgpu/replay.h"

void web_transfer(struct replay *r, const struct transfer *transfer, bool to_texture);
void web_copy_texture(struct replay *r, const struct texture_pair *pair);
void web_expect_format(struct backend_device *d, pawl_format format);

#endif
