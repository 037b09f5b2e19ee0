/* Gives a vertex shader's inputs the values that a prologue has worked out. */
#ifndef PAWL_SPIRV_MERGE_INPUTS_H
#define PAWL_SPIRV_MERGE_INPUTS_H

#include "spirv/ir/edit.h"

enum { INPUT_COMPONENTS = 4 };

/* The ids of 32-bit numbers of any type, or 0 where the shader may read none. */
struct input_values {
    uint32_t at[SPIRV_MAX_LOCATIONS][INPUT_COMPONENTS];
};

/* Makes an input variable private, and stores the value in it. */
void replace_input(struct module *m, struct inst *variable, uint32_t value);
/* Does so for each that the shader came with, but for built-ins. Pointers into them follow at edit_follow_bases. */
void replace_inputs(struct module *m, uint32_t first_new_id, const struct input_values *values);

#endif
