/* What pawl lets a shader do. */
#ifndef PAWL_SPIRV_SUPPORT_H
#define PAWL_SPIRV_SUPPORT_H

#include "spirv/entry.h"

/* Refuses capabilities, extensions and instruction sets that are not on its lists, and adds SPIRV_NEEDS bits. */
bool support_check_module(struct module *m, uint32_t *needs);
/* Refuses code that moves a pointer, an image or a sampler in a way that handle_operands does not follow. */
bool support_check_handles(struct module *m, const struct entry *entry);
/* Whether the extension only carries notes for tools, and is of no use to a driver. */
bool is_tool_extension(const char *name);

#endif
