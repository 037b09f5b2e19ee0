/* The steps of spirv_lower, in their order. Each takes a hardened module. */
#ifndef PAWL_SPIRV_WEBGPU_REPAIRS_H
#define PAWL_SPIRV_WEBGPU_REPAIRS_H

#include "spirv/ir/edit.h"
#include "spirv/webgpu/lower.h"

enum { FLOAT_INFINITY = 0x7f800000 };

/* Leaves no function that takes a texture, a sampler or a pointer to shared memory. */
void repair_functions(struct module *m, struct entry *entry);
/* Leaves no phi, and no switch with more than a default. */
void repair_switches(struct module *m, const struct entry *entry);
/* naga takes signedness from operands and not from opcodes, knows no NaN, and finds remainders through floats. */
void repair_arithmetic(struct module *m, const struct entry *entry);
/* naga lays blocks out by WGSL's rules. Those that have another layout become arrays of words. */
void repair_blocks(struct module *m, const struct entry *entry, const struct spirv_lowering *how);
/* Leaves no vector with an atomic component, and no load or store of a whole with an atomic part. */
void repair_atomics(struct module *m, const struct entry *entry);
/* Splits combined samplers, and gives each texture the type that its bind group layout will have. */
void repair_images(struct module *m, const struct entry *entry, const struct spirv_lowering *how);
/* Leaves no constant that is infinite or NaN. */
void repair_infinities(struct module *m, const struct entry *entry);
/* Adds a new entry point, which copies between plain inputs and outputs and the shader's own. */
void repair_interface(struct module *m, struct entry *entry, const struct spirv_lowering *how);
void repair_empty_structs(struct module *m, const struct entry *entry);
/* Refuses what is left that WebGPU cannot run. */
void check_repaired(struct module *m, const struct entry *entry, const struct spirv_lowering *how);
/* Gives each instruction operands from its own block of code. */
void repair_scopes(struct module *m, const struct entry *entry);

/* The pipeline's binding that a resource variable stands for. */
const struct spirv_binding *repair_binding(const struct module *m, const struct inst *variable,
                                           const struct spirv_lowering *how);
/* Refuses a texture that WebGPU has no binding for. */
void check_texture(struct module *m, const struct spirv_binding *is, bool reads_stores);
/* Removes a decoration from a type and its members. */
void repair_undecorate(struct module *m, const struct inst *type, SpvDecoration kind);
/* Where code goes that must come just before `inst`. Nothing may stand between a branch and its merge instruction. */
struct inst *repair_point_before(struct inst *inst);
/* Whether an operand of an instruction in a function is an id, and not a literal. */
bool repair_is_id(const struct inst *inst, uint32_t operand);

#endif
