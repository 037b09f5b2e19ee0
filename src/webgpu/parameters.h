/* gl_BaseVertex, gl_BaseInstance and gl_DrawID, which WebGPU lacks. A vertex shader gets them as attributes with a
 * stride of 0, and each draw binds the bytes that hold its own. */
#ifndef PAWL_WEBGPU_PARAMETERS_H
#define PAWL_WEBGPU_PARAMETERS_H

#include "webgpu/replay.h"

/* Before a direct draw of a pipeline that `has_parameters`. */
void web_bind_parameters(struct replay *r, uint32_t base_vertex, uint32_t base_instance);
/* Makes an indirect command's draws, one at a time. */
void web_draw_with_parameters(struct replay *r, const struct cmd *cmd);
/* Uploads the values that were bound. It must come before the commands are sent. */
void web_parameters_send(struct replay *r);

#endif
