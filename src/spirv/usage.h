/* What an entry point's code does with its bindings and built-in outputs. */
#ifndef PAWL_SPIRV_USAGE_H
#define PAWL_SPIRV_USAGE_H

#include "spirv/entry.h"

/* Fills in `writes`, `reads`, `atomics`, `sampled`, `compares` and `samplers` of the bindings that `interface` lists,
 * and its `writes_depth`, `writes_point_size` and `sizes_points`. A function's parameter stands for all that any call
 * passes to it. */
bool usage_trace(struct module *m, const struct entry *entry, struct spirv_interface *interface);

#endif
