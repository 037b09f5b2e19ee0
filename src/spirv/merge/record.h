/* How the prologue of either stage reads the draw's record. */
#ifndef PAWL_SPIRV_MERGE_RECORD_H
#define PAWL_SPIRV_MERGE_RECORD_H

#include "spirv/ir/edit.h"
#include "spirv/merge/merge.h"

struct record_reader {
    struct module *m;
    const struct spirv_merging *how;
    uint32_t word, address_type; /* types */
    uint32_t push;               /* the variable of the push constants, made on first need */
    uint32_t words_type;         /* a block of any number of them, made on first need */

    uint32_t zeros, first_word;           /* in the vertex stage: the address, and where the record lies from there */
    uint32_t passed[SPIRV_MAX_LOCATIONS]; /* in the fragment stage: the values of the added inputs */
};

/* Starts the prologue. False if the shader has no merged form. */
bool record_open(struct record_reader *r, struct module *m, const struct entry *entry, const struct spirv_merging *how);
uint32_t record_word(struct record_reader *r, uint32_t at);
uint32_t record_address(struct record_reader *r, uint32_t at);
/* Writes the vertex shader's added outputs. */
void record_pass_on(struct record_reader *r);

/* These serve the shader's own code too. */
uint32_t emit_zeros_address(struct record_reader *r);
uint32_t emit_address_choice(const struct record_reader *r, uint32_t condition, uint32_t yes, uint32_t no);
uint32_t emit_pointer_at(const struct record_reader *r, uint32_t address, uint32_t pointee);
uint32_t emit_word_at(struct record_reader *r, uint32_t address, uint32_t index);

static inline uint32_t emit_with_literal(struct module *m, SpvOp op, uint32_t word, uint32_t literal) {
    return emit_binary(m, op, word, edit_uint(m, literal));
}

/* A new variable that holds the value. */
uint32_t emit_kept(struct module *m, SpvStorageClass storage, uint32_t value);

#endif
