/* Compute passes. */
#ifndef PAWL_WEBGPU_COMPUTE_H
#define PAWL_WEBGPU_COMPUTE_H

#include "webgpu/replay.h"

void web_replay_compute(struct replay *r, const struct pass *pass);

#endif
