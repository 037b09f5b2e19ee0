/* What a shader asks of a device, in the terms of the public API. */
#ifndef PAWL_SPIRV_REFLECT_DEMANDS_H
#define PAWL_SPIRV_REFLECT_DEMANDS_H

#include "spirv/reflect/reflect.h"

#include <pawl/format.h>

/* To make the shader, and then to use one of its bindings in a pipeline. */
pawl_features shader_features(const struct spirv_interface *interface);
pawl_features binding_features(const struct spirv_binding *is, enum spirv_stage stage);
/* Adds its elements to the limits that they count against. */
void count_binding(const struct spirv_binding *is, uint64_t counts[PAWL_LIMIT_COUNT]);
/* From an SpvImageFormat. */
pawl_format storage_format(uint32_t image_format);

#endif
