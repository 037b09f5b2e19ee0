/* Reading and writing a block as an array of words, for back ends that cannot take its own layout. */
#ifndef PAWL_SPIRV_IR_WORDS_H
#define PAWL_SPIRV_IR_WORDS_H

#include "spirv/ir/edit.h"

/* `new_types` is a table by id. A variable with a pointer type there gets that type, which is of a block whose one
 * member is an array of 32-bit integers or of vectors of four. Each load, store or atomic operation in it then is of
 * one word, through an access chain of its own that starts at the variable. Of such variables at one
 * binding, only the first is left. Takes a hardened module. An OpArrayLength of the new block is taken
 * to count units of `length_unit` bytes. */
void access_by_words(struct module *m, const struct entry *entry, const uint32_t *new_types, uint32_t length_unit);

/* Stores the `bits` low bits of a uint, whose others are 0, from bit `shift` (an id) of the word that an access chain
 * points to. Other invocations may write the rest of the word meanwhile. */
void emit_store_bits(struct module *m, uint32_t chain, uint32_t value, uint32_t shift, uint32_t bits);

#endif
