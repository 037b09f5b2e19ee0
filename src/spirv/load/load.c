/* The first look at bytes that nothing has checked. */
#include "spirv/load/load.h"
#include "spirv/ir/entry.h"
#include "spirv/load/heaps.h"

#include <string.h>

enum {
    SPARE_IDS = 1 << 18,  /* optimisers leave gaps between ids, but every id costs memory */
    ELEMENTS_CHECKED = 4, /* how many of an array's structs SPIRV-Tools may visit */
};

struct id_size {
    uint32_t parts;   /* of a type; a constant's value */
    uint32_t vectors; /* and scalars, in all elements of a type. Stops once past the limit */
    bool is_long;     /* an array of more than SPIRV_MAX_LISTED elements */
    uint8_t depth;    /* of a type, from 1 */
    bool has_struct;
    bool ends_construct;
    bool is_forward; /* an address whose OpTypePointer is still to come */
};

struct tally {
    struct spirv_error *error;
    struct id_size *ids;
    uint32_t bound;
    uint32_t functions, blocks, open_constructs;
    uint64_t parts;
    bool has_heaps;
};

static struct id_size *size_of(const struct tally *t, uint32_t id) { return &t->ids[id < t->bound ? id : 0]; }

static bool within(const struct tally *t, uint64_t value, int limit, const char *what) {
    return value <= (uint64_t)limit || spirv_fail(t->error, SPIRV_PAST_LIMIT, "it has more than %d %s", limit, what);
}

static bool add_parts(struct tally *t, uint64_t parts) {
    t->parts += parts;
    return within(t, t->parts, SPIRV_MAX_TYPE_PARTS, "parts in its types and variables");
}

/* A type made of `count` others, each there `copies` times. 0 stands for a number that is not known yet. */
static bool count_type(struct tally *t, const uint32_t *words, const uint32_t *inner, uint32_t count, uint32_t copies) {
    SpvOp op = (SpvOp)(words[0] & SpvOpCodeMask);
    uint64_t parts = 1, vectors = 0;
    const uint32_t checked = copies ? MIN(copies, ELEMENTS_CHECKED) : ELEMENTS_CHECKED;
    struct id_size type = {.has_struct = op == SpvOpTypeStruct, .is_long = copies > SPIRV_MAX_LISTED};
    for (uint32_t i = 0; i < count; i++) {
        const struct id_size *part = size_of(t, inner[i]);
        if (!part->depth)
            return spirv_fail(t->error, SPIRV_INVALID, "%" PRIu32 " is used as a type before it is one", inner[i]);
        type.depth = MAX(type.depth, part->depth);
        type.has_struct |= part->has_struct;
        parts += (uint64_t)part->parts * (part->has_struct ? checked : 1);
        vectors += (uint64_t)part->vectors * MAX(copies, 1);
    }
    if (size_of(t, words[1])->depth)
        return spirv_fail(t->error, SPIRV_INVALID, "type %" PRIu32 " is defined twice", words[1]);
    if (!within(t, type.depth, SPIRV_MAX_NESTING + (op == SpvOpTypePointer), "levels of nested types")) return false;
    type.depth++;
    type.parts = (uint32_t)parts;
    type.vectors = (uint32_t)MIN(MAX(vectors, 1), SPIRV_MAX_IO_VECTORS + 1);
    *size_of(t, words[1]) = type;
    return add_parts(t, parts);
}

/* SPIRV-Tools keeps a list of every component of an input or output. */
static bool count_variable(struct tally *t, const struct id_size *type, SpvStorageClass storage) {
    return add_parts(t, type->parts) && (!is_stage_io(storage) || within(t, type->vectors, SPIRV_MAX_IO_VECTORS,
                                                                         "scalars and vectors in one input or output"));
}

static bool count_declaration(struct tally *t, const uint32_t *words, uint32_t length) {
    SpvOp op = (SpvOp)(words[0] & SpvOpCodeMask);
    if (op == SpvOpTypeStruct) return count_type(t, words, words + 2, length - 2, 1);
    if (op == SpvOpTypePointer && length == 4 && words[2] == SpvStorageClassPhysicalStorageBuffer &&
        size_of(t, words[1])->is_forward)
        *size_of(t, words[1]) = (struct id_size){0};
    if (op == SpvOpTypePointer && length == 4 && words[2] == SpvStorageClassPhysicalStorageBuffer)
        return count_type(t, words, NULL, 0, 1);
    if (op == SpvOpTypePointer && length == 4) return count_type(t, words, words + 3, 1, 1);
    if (op == SpvOpTypeArray && length == 4) return count_type(t, words, words + 2, 1, size_of(t, words[3])->parts);
    if (op == SpvOpTypeMatrix && length == 4) return count_type(t, words, words + 2, 1, words[3]);
    bool wraps = op == SpvOpTypeRuntimeArray || op == SpvOpTypeVector || op == SpvOpTypeCooperativeMatrixKHR;
    if (wraps && length > 2) return count_type(t, words, words + 2, 1, 1);
    if (op >= SpvOpTypeVoid && op <= SpvOpTypeFunction) return count_type(t, words, NULL, 0, 1);
    if (t->has_heaps && (op == SpvOpTypeUntypedPointerKHR || op == SpvOpTypeBufferEXT))
        return count_type(t, words, NULL, 0, 1);
    if (!t->functions && strncmp(opcode_name(op), "OpType", strlen("OpType")) == 0)
        return spirv_refuse(t->error, REFUSED_CAPABILITY, "it has an %s", opcode_name(op));
    if (op == SpvOpConstant && length > 3 && !size_of(t, words[2])->depth) size_of(t, words[2])->parts = words[3];
    return op != SpvOpVariable || length < 4 || count_variable(t, size_of(t, words[1]), (SpvStorageClass)words[3]);
}

static bool count_instruction(struct tally *t, const uint32_t *words, uint32_t length) {
    if (length < 2) return true;
    struct id_size *first = size_of(t, words[1]);
    switch ((SpvOp)(words[0] & SpvOpCodeMask)) {
    case SpvOpTypeForwardPointer: /* an address counts as a number, so no type can hold itself through one */
        if (length != 3 || words[2] != SpvStorageClassPhysicalStorageBuffer)
            return spirv_refuse(t->error, REFUSED_PHYSICAL_POINTER, "it has such an OpTypeForwardPointer");
        if (!first->depth) *first = (struct id_size){.parts = 1, .vectors = 1, .depth = 1, .is_forward = true};
        return true;
    case SpvOpCapability:
        t->has_heaps |= SPIRV_HAS_VALIDATOR && length == 2 && words[1] == SpvCapabilityDescriptorHeapEXT;
        return true;
    case SpvOpDecorationGroup: /* deprecated, and SPIRV-Tools does not check what they apply */
        return spirv_refuse(t->error, REFUSED_DECORATION_GROUP, "it has an OpDecorationGroup");
    case SpvOpFunction:
        t->blocks = t->open_constructs = 0;
        return within(t, ++t->functions, SPIRV_MAX_FUNCTIONS, "functions");
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        first->ends_construct = true;
        return within(t, ++t->open_constructs, SPIRV_MAX_NESTING, "levels of nested control flow");
    case SpvOpLabel:
        if (first->ends_construct && t->open_constructs) t->open_constructs--;
        return within(t, ++t->blocks, SPIRV_MAX_BLOCKS, "blocks of code in one function");
    default: return count_declaration(t, words, length);
    }
}

/* glslang writes a constant for an array of any size, even where the instruction's word count overflows. */
static bool lists_too_many(const struct tally *t, const uint32_t *words) {
    const SpvOp op = (SpvOp)(words[0] & SpvOpCodeMask);
    return (op == SpvOpConstantComposite || op == SpvOpSpecConstantComposite || op == SpvOpCompositeConstruct) &&
           size_of(t, words[1])->is_long;
}

static bool check_limits(const pawl_allocator *heap, struct spirv_code code, bool *has_heaps,
                         struct spirv_error *error) {
    struct tally t = {.error = error, .bound = code.words[3]};
    if (!t.bound) return spirv_fail(error, SPIRV_INVALID, "its header leaves room for no ids");
    if (!within(&t, t.bound, (int)code.count + SPARE_IDS, "ids")) return false;
    t.ids = mem_alloc(heap, t.bound, sizeof *t.ids);
    if (!t.ids) return spirv_fail(error, SPIRV_NO_MEMORY, "there is no memory to read it");
    bool ok = true;
    for (size_t at = SPIRV_HEADER_WORDS; ok && at < code.count; at += code.words[at] >> SpvWordCountShift) {
        uint32_t length = code.words[at] >> SpvWordCountShift;
        if (at + 1 < code.count && lists_too_many(&t, code.words + at))
            ok = spirv_fail(error, SPIRV_PAST_LIMIT,
                            "it lists more than %d elements of one array, which SPIR-V cannot hold; put the table in "
                            "a buffer",
                            SPIRV_MAX_LISTED);
        else if (length && length <= code.count - at) ok = count_instruction(&t, code.words + at, length);
        else ok = spirv_fail(error, SPIRV_INVALID, "the instruction at word %zu is cut short", at);
    }
    mem_free(heap, t.ids);
    *has_heaps = t.has_heaps;
    return ok;
}

static bool check_header(const void *bytes, size_t size, struct spirv_error *error) {
    uint32_t header[SPIRV_HEADER_WORDS];
    if (size > SPIRV_MAX_BYTES)
        return spirv_fail(error, SPIRV_PAST_LIMIT, "it has %zu bytes, and the limit is %d", size, SPIRV_MAX_BYTES);
    if (!bytes || size < sizeof header)
        return spirv_fail(error, SPIRV_INVALID, "%zu bytes are too few for SPIR-V", bytes ? size : 0);
    memcpy(header, bytes, sizeof header);
    if (header[0] == swap_bytes(SpvMagicNumber))
        return spirv_fail(error, SPIRV_INVALID, "its SPIR-V has the wrong byte order");
    if (header[0] != SpvMagicNumber)
        return spirv_fail(error, SPIRV_INVALID, "it is not SPIR-V, since it lacks the magic number");
    if (size % sizeof *header)
        return spirv_fail(error, SPIRV_INVALID, "its size, %zu bytes, is not a multiple of 4", size);
    if (header[1] >> 16 != 1 || header[1] > SPIRV_1_6 || header[1] & 0xff)
        return spirv_fail(error, SPIRV_UNSUPPORTED, "it is SPIR-V %" PRIu32 ".%" PRIu32 ", and not 1.0 to 1.6",
                          header[1] >> 16, header[1] >> 8 & 0xff);
    return true;
}

bool spirv_copy(const pawl_allocator *heap, const void *bytes, size_t size, struct spirv_code *out,
                struct spirv_error *error) {
    *out = (struct spirv_code){0};
    if (!check_header(bytes, size, error)) return false;
    if (!(out->words = mem_copy(heap, bytes, size)))
        return spirv_fail(error, SPIRV_NO_MEMORY, "there is no memory to read it");
    out->count = size / sizeof *out->words;
    return true;
}

static bool replace_heaps(const pawl_allocator *heap, struct spirv_code *code, struct spirv_error *error) {
    struct spirv_code lowered;
    bool has_heaps;
    if (!spirv_validate(*code, error) || !spirv_lower_heaps(heap, *code, &lowered, error)) return false;
    mem_free(heap, code->words);
    *code = lowered;
    return check_limits(heap, lowered, &has_heaps, error);
}

bool spirv_load(const pawl_allocator *heap, const void *bytes, size_t size, struct spirv_code *out,
                struct spirv_error *error) {
    bool has_heaps = false;
    if (spirv_copy(heap, bytes, size, out, error) && check_limits(heap, *out, &has_heaps, error) &&
        (!SPIRV_HAS_VALIDATOR || !has_heaps || replace_heaps(heap, out, error)))
        return true;
    mem_free(heap, out->words);
    *out = (struct spirv_code){0};
    return false;
}
