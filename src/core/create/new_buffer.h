/* Making a buffer with its first contents, and destroying one that frames may still use. */
#ifndef PAWL_CORE_NEW_BUFFER_H
#define PAWL_CORE_NEW_BUFFER_H

#include "core/resource/buffer.h"

void frames_spoil_users(const char *call, const struct buffer *b);

#endif
