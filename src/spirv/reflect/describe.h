/* A shader's interface and layout, in the structs of <pawl/reflect.h>. */
#ifndef PAWL_SPIRV_REFLECT_DESCRIBE_H
#define PAWL_SPIRV_REFLECT_DESCRIBE_H

#include "spirv/reflect/layout.h"

#include <pawl/reflect.h>

/* The result lies in the layout's memory, and points to the interface's names. NULL when the heap has no room. */
const pawl_shader_info *spirv_describe(const pawl_allocator *heap, const struct spirv_interface *interface,
                                       struct spirv_layout *layout);

#endif
