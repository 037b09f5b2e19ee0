/* JavaScript's names for the values of webgpu.h's enums. NULL for Undefined, and for a value that has none here. */
#ifndef PAWL_WEBGPU_BROWSER_NAMES_H
#define PAWL_WEBGPU_BROWSER_NAMES_H

#include "webgpu/functions.h"

#define NAMES(type, ...) const char *name_of_##type(WGPU##type value);
#include "webgpu/browser/names.def"
#undef NAMES

#endif
