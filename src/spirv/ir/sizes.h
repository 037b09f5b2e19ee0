/* How much room types take. Sums saturate. */
#ifndef PAWL_SPIRV_IR_SIZES_H
#define PAWL_SPIRV_IR_SIZES_H

#include "spirv/ir/module.h"

struct type_size {
    uint64_t block_bytes; /* of a struct with offsets, without a run-time array that ends it */
    uint64_t bytes;       /* laid out as std430, with one element in a run-time array */
    uint32_t alignment;
    bool unsized;  /* it is or holds a run-time array */
    bool overlaps; /* a specialised array in it has grown into what follows */
};

/* A table by type id, or NULL on failure. Refuses an array whose length is not a positive number. */
const struct type_size *sizes_measure(struct module *m);

#endif
