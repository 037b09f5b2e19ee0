/* One entry point of a module, and what it reaches. */
#ifndef PAWL_SPIRV_IR_ENTRY_H
#define PAWL_SPIRV_IR_ENTRY_H

#include "spirv/ir/module.h"

struct entry {
    struct inst *declaration; /* the OpEntryPoint */
    enum spirv_stage stage;
    uint32_t first_variable; /* the operand of `declaration` at which its list of variables starts */
    struct inst **functions; /* the entry point's own first, and each one before those that it calls */
    uint32_t function_count;
};

/* Visits the instructions of those functions, each operand before its uses. A `break` leaves only one function. */
#define EACH_CODE(inst_, entry)                                                                \
    for (uint32_t inst_##_index = 0; inst_##_index < (entry)->function_count; inst_##_index++) \
        for (struct inst *inst_ = (entry)->functions[inst_##_index]; inst_->op != SpvOpFunctionEnd; inst_ = inst_->next)

/* `name` may be NULL for the only one. Marks as `used` the functions and variables that it reaches. */
bool entry_find(struct module *m, const char *name, struct entry *out);
/* The size of a compute shader's workgroup, whose product fits an int32_t. */
bool entry_workgroup(struct module *m, const struct entry *entry, uint32_t size[3]);

/* The operands of `inst` that may be pointers, images or samplers. They are all ids. */
struct operands {
    uint32_t first, end;
};
struct operands handle_operands(struct module *m, const struct inst *inst);

/* The parameter after `previous`, which is a function or one of its parameters; else NULL. */
struct inst *next_parameter(struct inst *previous);

static inline bool is_access_chain(SpvOp op) { return op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain; }
/* Whether the result, if it is a pointer, points into what the first operand does. */
static inline bool derives_pointer(SpvOp op) { return is_access_chain(op) || op == SpvOpCopyObject; }
static inline bool is_atomic(SpvOp op) {
    return (op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) || op == SpvOpAtomicFAddEXT;
}
static inline bool moves_matrix(SpvOp op) {
    return op == SpvOpCooperativeMatrixLoadKHR || op == SpvOpCooperativeMatrixStoreKHR;
}
/* An atomic operation's operands are a pointer, then constants for its scope and semantics, then values. */
static inline uint32_t first_atomic_value(SpvOp op) { return op == SpvOpAtomicCompareExchange ? 4 : 3; }
static inline bool compares_depth(SpvOp op) {
    return op == SpvOpImageSampleDrefImplicitLod || op == SpvOpImageSampleDrefExplicitLod ||
           op == SpvOpImageSampleProjDrefImplicitLod || op == SpvOpImageSampleProjDrefExplicitLod ||
           op == SpvOpImageDrefGather;
}
static inline bool samples_image(SpvOp op) {
    return op == SpvOpImageGather || op == SpvOpImageDrefGather ||
           (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageSampleProjDrefExplicitLod);
}
static inline SpvStorageClass storage_of(const struct inst *variable_or_pointer_type) {
    return (SpvStorageClass)inst_arg(variable_or_pointer_type, 0);
}
/* Whether variables of this class are bound by the caller. */
static inline bool is_resource(SpvStorageClass storage) {
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassPushConstant;
}
static inline bool is_buffer(SpvStorageClass storage) {
    return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
}
static inline bool is_stage_io(SpvStorageClass storage) {
    return storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}
bool is_storage_buffer(struct module *m, const struct inst *variable); /* or an array of them */
/* The variable that a pointer, an image or a sampler comes from; 0 if it comes from a parameter. */
uint32_t variable_of(struct module *m, uint32_t id);
/* Where a resource is bound. UINT32_MAX when it has no set or binding, or one past the limits. */
uint32_t variable_slot(const struct module *m, const struct inst *variable);
bool is_bound_at(const struct module *m, const struct inst *variable, uint32_t set, uint32_t binding);
/* Whether `id`, or that member of it, is the built-in. */
bool is_builtin(const struct module *m, uint32_t id, uint32_t member, SpvBuiltIn builtin);
/* The variable that is the built-in or has it as its `member`; else 0. For a module with one entry point. */
uint32_t builtin_variable(struct module *m, SpvStorageClass storage, SpvBuiltIn builtin, uint32_t *member);

/* Whether any variable or member is decorated as Restrict. */
bool module_restricts(struct module *m);

#endif
