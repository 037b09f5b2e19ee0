/* Draws and dispatches. A draw compares two masks with zero, and only settles bindings when one is not. */
#ifndef PAWL_CORE_DRAW_H
#define PAWL_CORE_DRAW_H

#include "core/record/frame.h"

/* Draws with the depth tests in `compares` come before any of them writes depth. */
pawl_status note_depth_tests(const char *call, struct frame *f, uint32_t compares, bool then_written, const char *user,
                             const void *object);

#endif
