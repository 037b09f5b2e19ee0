/* Where a pointer into a block leads, for rewrites that read and write the block as an array of words. */
#ifndef PAWL_SPIRV_PLACE_H
#define PAWL_SPIRV_PLACE_H

#include "spirv/edit.h"

/* Distances are in words. A block's own place has only its type. */
struct place {
    const struct inst *type;
    uint32_t fixed, varying;   /* a number and, unless it is 0, the id of one: their sum */
    uint32_t matrix_stride;    /* of the matrices that are here or further in */
    uint32_t component_stride; /* of a column whose components lie apart, else 0 */
    bool row_major;
};

/* From one element, column or component to the next. */
uint32_t place_stride(struct module *m, const struct place *whole);
struct place place_part(struct module *m, const struct place *whole, uint32_t index);
/* Follows an access chain, or a copy of a pointer, from the place of its base. */
struct place emit_place_chain(struct module *m, struct place base, const struct inst *chain);
/* The index of the word that lies `words` past the place. */
uint32_t emit_place_index(struct module *m, const struct place *place, uint32_t words);

#endif
