/* Taking in a module. The other folders take only modules that have been validated. */
#ifndef PAWL_SPIRV_LOAD_LOAD_H
#define PAWL_SPIRV_LOAD_LOAD_H

#include "spirv/spirv.h"

/* A browser has no SPIRV-Tools. There pawl-shader has validated the module, as the core sees from its WGSL. */
#ifdef __EMSCRIPTEN__
#define SPIRV_HAS_VALIDATOR 0
#else
#define SPIRV_HAS_VALIDATOR 1
#endif

/* Copies bytes at any address into words, once their size and header are those of SPIR-V 1.0 to 1.6. */
bool spirv_copy(const pawl_allocator *heap, const void *bytes, size_t size, struct spirv_code *out,
                struct spirv_error *error);
/* The same, for a module within the limits on size and nesting, which keep spirv_validate quick. */
bool spirv_load(const pawl_allocator *heap, const void *bytes, size_t size, struct spirv_code *out,
                struct spirv_error *error);
/* Checks a loaded module against Vulkan 1.3's rules, with SPIRV-Tools. */
bool spirv_validate(struct spirv_code code, struct spirv_error *error);
/* For a rewritten module: whether a Vulkan 1.0 device with no extensions takes it. Not in browsers. */
bool spirv_fits_vulkan_1_0(struct spirv_code code, struct spirv_error *error);

/* Gives specialisation constants new defaults, in place, as bit patterns of the constant's own width. Ids that the
 * module lacks are passed over. Sizes may change, so validate and reflect again. */
struct spirv_value {
    uint32_t id;
    uint64_t bits;
};
void spirv_specialize(struct spirv_code code, const struct spirv_value *values, size_t count);

#endif
