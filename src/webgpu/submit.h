/* Replaying a submission's passes, and sending the commands. */
#ifndef PAWL_WEBGPU_SUBMIT_H
#define PAWL_WEBGPU_SUBMIT_H

#include "webgpu/device.h"

pawl_status web_submit(struct backend_device *d, const struct submission *submission, struct failure *failure);

#endif
