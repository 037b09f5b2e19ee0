/* From single binds to bind groups and variants. */
#ifndef PAWL_WEBGPU_BIND_H
#define PAWL_WEBGPU_BIND_H

#include "webgpu/replay.h"

void web_bind_pipeline(struct replay *r, struct backend_pipeline *p);
/* Sets what is stale in the open pass. False when the heap has no room. */
bool web_flush_bindings(struct replay *r);
/* Makes the pipeline and its groups stale, so that a new pass gets them too. */
void web_invalidate_bindings(struct replay *r);
void web_bind_buffer(struct replay *r, uint32_t element, struct buffer_range range);
void web_bind_texture(struct replay *r, const struct cmd *cmd);

#endif
