/* The steps of spirv_reflect. Each fails through the module. */
#ifndef PAWL_SPIRV_REFLECT_STEPS_H
#define PAWL_SPIRV_REFLECT_STEPS_H

#include "spirv/ir/entry.h"
#include "spirv/ir/sizes.h"
#include "spirv/reflect/reflect.h"

struct reflection {
    struct module *m;
    struct entry entry;
    const struct type_size *sizes;
    struct spirv_interface *out;
};

/* Refuses capabilities, extensions and instruction sets that are not on its lists, and adds to `needs`. */
bool support_check_module(struct module *m, pawl_features *needs);
/* Refuses code that moves a pointer, an image or a sampler in a way that handle_operands does not follow. */
bool support_check_handles(struct module *m, const struct entry *entry);
bool reflect_bindings(const struct reflection *r);
bool reflect_locations(const struct reflection *r);
bool reflect_matrices(const struct reflection *r);
bool reflect_packing(const struct reflection *r); /* adds PAWL_FEATURE_SCALAR_LAYOUT to the needs, if it is one */
/* Fills in `writes`, `reads`, `atomics`, `sampled`, `compares` and `samplers` of the bindings that `interface` lists,
 * and its `writes_depth`, `writes_point_size` and `sizes_points`. A function's parameter stands for all that any call
 * passes to it. */
bool usage_trace(struct module *m, const struct entry *entry, struct spirv_interface *interface);

#endif
