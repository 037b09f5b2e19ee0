/* Which levels and layers of a texture must be zeroed before anything reads them. */
#ifndef PAWL_CORE_STALE_H
#define PAWL_CORE_STALE_H

#include "core/resource/texture.h"

bool mark_all_stale(struct texture *root);
/* Returns those of `aspects` that were stale. */
uint32_t set_stale(struct texture *root, uint32_t aspects, uint32_t level, uint32_t layer, bool stale);
void mark_none_stale(struct texture *root); /* where all is */

#endif
