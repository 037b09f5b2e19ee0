/* dxc and slangc decorate the names that a source gives, as in "type.ConstantBuffer.Light" and "Light_std140". */
#ifndef PAWL_SHADER_SOURCE_NAMES_H
#define PAWL_SHADER_SOURCE_NAMES_H

#include "spirv/reflect/layout.h"

/* Puts the source's names back, for a header, and takes out the structs that Slang wraps matrices and arrays in. */
void restore_source_names(struct spirv_interface *interface, struct spirv_layout *layout);

#endif
