/* The modules that SPIRV-Tools has passed. Validating one costs more than making a pipeline from a warm cache, so the
 * cache keeps them too. They are kept whole and compared word for word: no hash can let another module through. */
#ifndef PAWL_CORE_VALID_SHADERS_H
#define PAWL_CORE_VALID_SHADERS_H

#include "spirv/spirv.h"

/* Empty when zeroed. */
struct valid_shaders {
    VEC(uint32_t) words; /* each module's length, then the module */
    uint32_t *table;     /* by hash: where a module starts in `words`, or 0 */
    size_t table_size, count;
};

bool valid_shaders_have(const struct valid_shaders *set, struct spirv_code code);
/* Without room on the heap, it does nothing. */
void valid_shaders_add(const pawl_allocator *heap, struct valid_shaders *set, struct spirv_code code);
/* Adds what another set's `words` held. */
void valid_shaders_load(const pawl_allocator *heap, struct valid_shaders *set, uint32_t *words, size_t count);
void valid_shaders_free(const pawl_allocator *heap, struct valid_shaders *set);

#endif
