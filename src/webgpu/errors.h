/* Errors and loss. */
#ifndef PAWL_WEBGPU_ERRORS_H
#define PAWL_WEBGPU_ERRORS_H

#include "webgpu/device.h"

/* To be asked before any call that a loss would make fatal. */
bool web_is_lost(struct backend_device *d);
/* Ends a runtime_watch, and tells of a loss too. */
pawl_status web_check(struct backend_device *d, struct failure *failure);
/* The same, but waits for a browser's answer. It is for shaders, which a browser may refuse through no fault of pawl's.
 */
pawl_status web_check_patiently(struct backend_device *d, struct failure *failure);

#endif
