/* A module as lists of instructions, with each id's definition, name, decorations and constant value at hand. Rewrites
 * change it in place through edit.h.
 *
 * The first failure sticks, and what is missing reads as an OpNop without operands, so that a caller can carry on and
 * look at `failed` once, at the end. */
#ifndef PAWL_SPIRV_IR_MODULE_H
#define PAWL_SPIRV_IR_MODULE_H

#include "spirv/spirv.h"
#include "util/map.h"

#include <spirv/unified1/spirv.h>

enum { SPIRV_HEADER_WORDS = 5, WORD_BYTES = 4, FLOAT_ONE = 0x3f800000 };
/* The operands of OpTypeImage, and the values of IMAGE_USE. */
enum { IMAGE_SCALAR, IMAGE_DIM, IMAGE_DEPTH, IMAGE_ARRAYED, IMAGE_MULTISAMPLED, IMAGE_USE, IMAGE_FORMAT };
enum { USED_WITH_SAMPLER = 1, USED_AS_STORAGE };
/* The operands of OpTypeCooperativeMatrixKHR. */
enum { MATRIX_COMPONENT, MATRIX_SCOPE, MATRIX_ROWS, MATRIX_COLUMNS, MATRIX_USE };
enum { SPIRV_1_0 = 0x10000, SPIRV_1_3 = 0x10300, SPIRV_1_4 = 0x10400, SPIRV_1_5 = 0x10500, SPIRV_1_6 = 0x10600 };
#define NO_MEMBER UINT32_MAX /* an id itself, and not one of its members */

struct inst {
    struct inst *previous, *next;
    struct inst *next_note; /* the next name or decoration of the same target */
    uint32_t *args;         /* the operands after the result's type and id */
    uint32_t count;
    SpvOp op;          /* SpvOpNop once removed */
    uint32_t type, id; /* 0 without one */
};

/* In the order in which they are written. Variables follow all types, so that any of them can be given a new type. */
enum section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRIES,
    SECTION_MODES,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_DECORATIONS,
    SECTION_TYPES, /* and constants */
    SECTION_VARIABLES,
    SECTION_DEBUG_INFO,
    SECTION_FUNCTIONS,
    SECTION_COUNT,
};

struct module_id {
    struct inst *definition;
    struct inst *notes, **member_notes;
    const uint64_t *value; /* the four components of a scalar or vector constant, or NULL when they are not known */
    bool handle;           /* a type that is or holds a logical pointer, an image or a sampler */
    bool address;          /* a type that is or holds an address, and so has no null constant */
    bool used;             /* a variable or function that the entry point reaches: see entry.h */
};

struct module {
    const pawl_allocator *heap;
    struct spirv_error *error;
    bool failed;
    uint32_t version, generator;
    struct inst sections[SECTION_COUNT]; /* each is the head of a ring */
    VEC(struct module_id) ids;
    struct inst none;
    struct arena memory;

    size_t part_count;   /* that edit_parts has given room for */
    struct inst *cursor; /* edit.h adds code before this */
    struct map shared;   /* edit.h's types and constants by their hash, up to `last_shared` */
    struct inst *last_shared;
};

#define EACH_INST(inst_, module, section)                                                              \
    for (struct inst *inst_ = (module)->sections[section].next; inst_ != &(module)->sections[section]; \
         inst_ = inst_->next)

/* Copies the code. The module must not move, and needs module_free whatever the result. */
bool module_read(struct module *m, const pawl_allocator *heap, struct spirv_code code, struct spirv_error *error);
void module_free(struct module *m);
/* Records the module's first failure and returns false. */
COLD PRINTF(3, 4) bool module_fail(struct module *m, int kind, const char *format, ...);
COLD PRINTF(3, 4) bool module_refuse(struct module *m, enum spirv_refusal refusal, const char *format, ...);
COLD bool module_out_of_memory(struct module *m);
void *module_alloc(struct module *m, size_t count, size_t size); /* zeroed, and ends with the module; or NULL */
/* Memory, and a copy of a name, that outlive the module in another arena. On failure they are NULL and "". */
void *module_alloc_in(struct module *m, struct arena *arena, size_t count, size_t size);
const char *module_keep_name(struct module *m, struct arena *arena, const char *name);

/* Links a copy of `inst` and of its operands ahead of `before`, and records what it defines or describes. */
struct inst *module_insert(struct module *m, struct inst *before, struct inst inst);

static inline uint32_t inst_arg(const struct inst *inst, uint32_t index) {
    return index < inst->count ? inst->args[index] : 0;
}
const char *inst_string(const struct inst *inst, uint32_t index); /* the one that starts at that operand, else "" */
void opcode_results(SpvOp op, bool *has_id, bool *has_type);
const char *opcode_name(SpvOp op);
const char *capability_name(SpvCapability capability);
static inline bool is_specialisable(SpvOp op) { return op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstantOp; }
static inline bool is_number_type(const struct inst *type) {
    return type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat;
}
/* A buffer reference, which is a value like a 64-bit number. */
static inline bool is_address_type(const struct inst *type) {
    return type->op == SpvOpTypePointer && inst_arg(type, 0) == SpvStorageClassPhysicalStorageBuffer;
}
static inline bool is_aggregate(const struct inst *type) {
    return type->op == SpvOpTypeStruct || type->op == SpvOpTypeArray || type->op == SpvOpTypeMatrix;
}
bool module_has_capability(const struct module *m, SpvCapability capability);

/* An id out of range gives the entry of id 0, which nothing defines. */
static inline struct module_id *module_id(const struct module *m, uint32_t id) {
    return &m->ids.items[id < m->ids.count ? id : 0];
}
static inline struct inst *module_def(struct module *m, uint32_t id) {
    struct inst *definition = module_id(m, id)->definition;
    return definition ? definition : &m->none;
}
static inline struct inst *module_type_of(struct module *m, uint32_t id) {
    return module_def(m, module_def(m, id)->type);
}
/* The type that a variable, or any other pointer, points to. */
static inline struct inst *module_pointee(struct module *m, uint32_t pointer) {
    return module_def(m, inst_arg(module_type_of(m, pointer), 1));
}

/* `member` may be NO_MEMBER in these. */
const char *module_name(const struct module *m, uint32_t id, uint32_t member); /* "" without one */
struct inst *module_decoration(const struct module *m, uint32_t id, uint32_t member, SpvDecoration kind); /* or NULL */
SpvDecoration decoration_kind(const struct inst *note); /* SpvDecorationMax for any other instruction */
/* The decoration's first operand, such as an Offset's bytes, or `absent`. */
uint32_t module_decoration_value(const struct module *m, uint32_t id, uint32_t member, SpvDecoration kind,
                                 uint32_t absent);

/* For module_id's `value`, each component cut to its width. The operands have been worked out already. */
const uint64_t *constant_evaluate(struct module *m, const struct inst *inst);
/* The value of a scalar constant, with specialisation constants at their defaults; false when it is not known. */
bool module_constant(const struct module *m, uint32_t id, uint64_t *value);
/* The elements, columns, components or members of a type. 0 for other types, and for an array whose length is given
 * at run time, is not known or is not positive. */
uint64_t module_length(struct module *m, const struct inst *type);
/* The type of part `index` of a composite type. */
struct inst *module_part(struct module *m, const struct inst *type, uint64_t index);
/* The type that an index of an access chain, given by its id, leads to. */
struct inst *module_step(struct module *m, const struct inst *type, uint32_t index);
/* What is left of a type without its arrays, and of a type without its arrays, matrices and vectors. */
struct inst *module_element(struct module *m, struct inst *type);
struct inst *module_scalar(struct module *m, struct inst *type);
enum spirv_scalar scalar_kind(const struct inst *scalar);
uint32_t scalar_bits(const struct inst *scalar); /* 32 for a Boolean */
/* Whether this is an instruction of a NonSemantic set, such as debug information. */
bool module_is_non_semantic(struct module *m, const struct inst *inst);
/* Whether this is an instruction of the set with that name. */
bool module_is_of_set(struct module *m, const struct inst *inst, const char *name);
#define SPIRV_PRINT_SET "NonSemantic.DebugPrintf"
/* Whether the extension only carries notes for tools, and is of no use to a driver. */
bool is_tool_extension(const char *name);

#endif
