/* Reading and writing a block as an array of words, for back ends that cannot take its own layout. */
#ifndef PAWL_SPIRV_IR_WORDS_H
#define PAWL_SPIRV_IR_WORDS_H

#include "spirv/ir/edit.h"

/* `new_types` is a table by id. A variable with a pointer type there gets that type, which is of a block whose one
 * member is an array of 32-bit integers or of vectors of four. Each load, store or atomic operation in it then is of
 * one word, through an access chain of its own that starts at the variable. Takes a hardened module with no 16-bit
 * types. */
void access_by_words(struct module *m, const struct entry *entry, const uint32_t *new_types);

#endif
