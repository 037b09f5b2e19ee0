/* How much room types take. Sums saturate. */
#ifndef PAWL_SPIRV_IR_SIZES_H
#define PAWL_SPIRV_IR_SIZES_H

#include "spirv/ir/module.h"

struct type_size {
    uint64_t block_bytes; /* of a struct with offsets, without a run-time array that ends it */
    uint64_t extent;      /* the same, without padding that ends its last array */
    uint64_t bytes;       /* laid out as std430, with one element in a run-time array */
    uint32_t alignment;
    bool unsized;  /* it is or holds a run-time array */
    bool narrow;   /* it is or holds a number of 8 or 16 bits */
    bool overlaps; /* a specialised array in it has grown into what follows */
};

/* A table by type id, or NULL on failure. Refuses an array whose length is not a positive number. */
const struct type_size *sizes_measure(struct module *m);

/* As decorated, or else as in std430. */
uint64_t sizes_stride(struct module *m, const struct type_size *sizes, const struct inst *array);
uint64_t sizes_member_offset(struct module *m, const struct type_size *sizes, const struct inst *type, uint32_t member);
/* From the start of a struct's member to the end of its last scalar. */
uint64_t sizes_member_bytes(struct module *m, const struct type_size *sizes, const struct inst *block, uint32_t member);

#endif
