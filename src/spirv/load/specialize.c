#include "spirv/ir/module.h"
#include "spirv/load/load.h"

struct word_range {
    uint32_t *at, *end;
};

static uint32_t length_at(const uint32_t *words) { return words[0] >> SpvWordCountShift; }
static SpvOp op_at(const uint32_t *words) { return (SpvOp)(words[0] & SpvOpCodeMask); }

/* Goes to the next instruction with this opcode and at least `length` words, if one comes before the functions. */
static uint32_t *find_next(struct word_range *range, SpvOp first, SpvOp last, uint32_t length) {
    while (range->at < range->end && op_at(range->at) != SpvOpFunction) {
        uint32_t *words = range->at;
        range->at += length_at(words);
        if (op_at(words) >= first && op_at(words) <= last && length_at(words) >= length) return words;
    }
    return NULL;
}

/* A literal narrower than its word is extended by its sign, or else by zeros. */
static uint32_t first_word(struct word_range range, uint32_t type_id, uint64_t bits) {
    const uint32_t *type = NULL;
    while ((type = find_next(&range, SpvOpTypeInt, SpvOpTypeFloat, 3))) {
        if (type[1] != type_id || !type[2] || type[2] >= 32) continue;
        uint64_t sign = op_at(type) == SpvOpTypeInt && length_at(type) > 3 && type[3] ? bit(type[2] - 1) : 0;
        return (uint32_t)(((bits & (bit(type[2]) - 1)) ^ sign) - sign);
    }
    return (uint32_t)bits;
}

static void set_default(struct word_range all, uint32_t target, uint64_t bits) {
    struct word_range range = all;
    uint32_t *words = NULL;
    do words = find_next(&range, SpvOpSpecConstantTrue, SpvOpSpecConstant, 3);
    while (words && words[2] != target);
    if (!words) return;
    if (op_at(words) != SpvOpSpecConstant)
        words[0] = (words[0] & ~SpvOpCodeMask) | (bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
    if (length_at(words) > 3) words[3] = first_word(all, words[1], bits);
    if (length_at(words) > 4) words[4] = (uint32_t)(bits >> 32);
}

void spirv_specialize(struct spirv_code code, const struct spirv_value *values, size_t count) {
    const struct word_range all = {code.words + SPIRV_HEADER_WORDS, code.words + code.count};
    struct word_range range = all;
    const uint32_t *words = NULL;
    while ((words = find_next(&range, SpvOpDecorate, SpvOpDecorate, 4))) {
        for (size_t i = 0; words[2] == SpvDecorationSpecId && i < count; i++)
            if (values[i].id == words[3]) set_default(all, words[1], values[i].bits);
    }
}
