/* Works out constants, so that lengths and workgroup sizes are known whatever expression gives them. */
#ifndef PAWL_SPIRV_IR_CONSTANTS_H
#define PAWL_SPIRV_IR_CONSTANTS_H

#include "spirv/ir/module.h"

/* Four components, each cut to the type's width, or NULL unless `inst` is a scalar or vector constant with a defined
 * value. Its operands have been worked out already. */
const uint64_t *constant_evaluate(struct module *m, const struct inst *inst);

#endif
