/* A bundle becomes a WebGPU render bundle the first time that a pass replays it, which spares a browser a call into
 * JavaScript for each command. One that is short, or does not fit in a render bundle, is replayed call by call. */
#ifndef PAWL_WEBGPU_BUNDLE_H
#define PAWL_WEBGPU_BUNDLE_H

#include "webgpu/replay.h"

void web_bundle_destroy(struct backend_device *d, struct backend_bundle *b);

void web_draw_bundle(struct replay *r, const struct cmd *cmd);
/* Keeps the group until the render bundle is finished. False when the heap has no room. */
bool web_bundle_hold(struct replay *r, WGPUBindGroup group);

#endif
