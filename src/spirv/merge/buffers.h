/* Buffers that a merged shader of either stage reads through their addresses. */
#ifndef PAWL_SPIRV_MERGE_BUFFERS_H
#define PAWL_SPIRV_MERGE_BUFFERS_H

#include "spirv/merge/record.h"

/* Ends the prologue with the buffers' addresses, and has the shader's own code use those in place of its variables. */
void merge_buffers(struct record_reader *r, const struct entry *entry);

#endif
