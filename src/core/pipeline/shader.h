/* Shaders: validated SPIR-V, and what reflection found in it. */
#ifndef PAWL_CORE_SHADER_H
#define PAWL_CORE_SHADER_H

#include "core/base/device_state.h"
#include "spirv/load/load.h"
#include "spirv/reflect/describe.h"

struct shader {
    struct object object;
    struct spirv_code code;
    struct spirv_interface interface;
    struct spirv_layout layout; /* empty until the program asks for `info`, which lies in its memory */
    const pawl_shader_info *info;
    char *wgsl;
    struct map pipelines; /* those that have it as their first stage, and that equal ones may share */
};

extern const char *const stage_names[3], *const scalar_names[4];

/* It has no handle. `values` are new defaults for its constants. On failure `*out` may be half built. */
pawl_status shader_create(const char *call, struct device *d, const pawl_shader_desc *desc,
                          const struct spirv_value *values, size_t value_count, struct shader **out);
/* Likewise for one of the core's own, which was validated when pawl was built. It keeps the lock. */
pawl_status shader_create_own(const char *call, struct device *d, const pawl_shader_desc *desc, struct shader **out);

#endif
