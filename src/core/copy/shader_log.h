/* The log of a device that debugs shaders. All its pipelines write one buffer, so a bundle serves any frame. A frame
 * that has used the log ends by copying it out and emptying it, and the copy is reported when the frame completes. */
#ifndef PAWL_CORE_SHADER_LOG_H
#define PAWL_CORE_SHADER_LOG_H

#include "core/record/frame.h"

/* For a frame whose parts are joined. `*copy` stays NULL if there is nothing to copy, and is otherwise the caller's, on
 * failure too. */
pawl_status copy_shader_log(const char *call, struct frame *f, struct buffer **copy);

#endif
