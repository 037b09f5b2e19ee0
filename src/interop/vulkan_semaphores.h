/* What <pawl/vulkan.h> and <pawl/external.h> have in common. */
#ifndef PAWL_INTEROP_VULKAN_SEMAPHORES_H
#define PAWL_INTEROP_VULKAN_SEMAPHORES_H

#include "vulkan/interop/share.h"

/* Checks a wait or a signal, and adds it to the frame. */
pawl_status interop_add_semaphore(const char *call, pawl_frame frame, const struct addition *addition);

#endif
