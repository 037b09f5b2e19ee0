/* The parts of spirv_reflect. Each fails through the module. */
#ifndef PAWL_SPIRV_REFLECT_H
#define PAWL_SPIRV_REFLECT_H

#include "spirv/entry.h"
#include "spirv/sizes.h"

struct reflection {
    struct module *m;
    struct entry entry;
    const struct type_size *sizes;
    struct spirv_interface *out;
};

bool reflect_bindings(const struct reflection *r);
bool reflect_locations(const struct reflection *r);

#endif
