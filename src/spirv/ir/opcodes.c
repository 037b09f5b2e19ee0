/* The tables of the SPIR-V headers. They are plain `inline` functions there, which C leaves without a definition. */
#include <stdbool.h>

#define SPV_ENABLE_UTILITY_CODE
#define inline static inline // NOLINT(clang-diagnostic-keyword-macro)
#include <spirv/unified1/spirv.h>
#undef inline

#include "spirv/ir/module.h"

void opcode_results(SpvOp op, bool *has_id, bool *has_type) { SpvHasResultAndType(op, has_id, has_type); }

#ifdef __EMSCRIPTEN__
/* The names would be a twentieth of a page, whose shaders pawl-shader has already checked by name. */
const char *opcode_name(SpvOp op) { return (void)op, "instruction"; }
const char *capability_name(SpvCapability capability) { return (void)capability, "that pawl-shader names"; }
#else
const char *opcode_name(SpvOp op) { return SpvOpToString(op); }
const char *capability_name(SpvCapability capability) { return SpvCapabilityToString(capability); }
#endif
