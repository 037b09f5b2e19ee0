/* Debug groups and marks. Each function acts on the open pass, or else on the encoder. */
#ifndef PAWL_WEBGPU_MARKERS_H
#define PAWL_WEBGPU_MARKERS_H

#include "webgpu/replay.h"

void web_replay_marker(struct replay *r, const struct cmd *cmd);
void web_close_markers(struct replay *r);
void web_reopen_markers(struct replay *r);
/* Between WebGPU's passes. */
void web_write_timestamp(struct replay *r, int32_t query);

#endif
