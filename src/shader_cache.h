/* Which modules have passed validation, and what they were rewritten to. Either costs more than a driver takes to make
 * a pipeline that it has cached. Modules are kept whole and compared word for word, so no hash can let another through.
 *
 * Any thread may use it. Where the heap has no room, it just does not remember. */
#ifndef PAWL_SHADER_CACHE_H
#define PAWL_SHADER_CACHE_H

#include "spirv/harden/harden.h"

struct spirv_lowering;
struct shader_cache;

/* Past `most_bytes` it starts again, which also sheds the shaders that a program no longer has. */
struct shader_cache *shader_cache_create(const pawl_allocator *heap, size_t most_bytes);
void shader_cache_destroy(struct shader_cache *cache); /* may be NULL */
void shader_cache_empty(struct shader_cache *cache);

/* As the spirv_* functions of these names, with the cache's heap. The last two take a valid module, and a named entry.
 */
bool shader_cache_validate(struct shader_cache *cache, struct spirv_code code, struct spirv_error *error);
bool shader_cache_harden(struct shader_cache *cache, struct spirv_code code, const struct spirv_hardening *how,
                         struct spirv_code *out, struct spirv_error *error);
bool shader_cache_lower(struct shader_cache *cache, struct spirv_code code, const struct spirv_lowering *how,
                        struct spirv_code *out, struct spirv_error *error);

/* Memory for the caller to free: `before` bytes of zeros, `count` words of all that the cache knows, and `after` bytes
 * of zeros. NULL if the heap has no room. */
void *shader_cache_save(struct shader_cache *cache, size_t before, size_t *count, size_t after);
/* Gives that to a new cache. */
void shader_cache_load(struct shader_cache *cache, uint32_t *words, size_t count);

#endif
