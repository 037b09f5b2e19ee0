/* The text of a print. */
#ifndef PAWL_SPIRV_DEBUG_PRINT_H
#define PAWL_SPIRV_DEBUG_PRINT_H

#include "spirv/debug/instrument.h"

/* One component of a logged value, and the same bits as a signed number. */
static inline uint64_t spirv_bits(struct spirv_logged form, const uint32_t *words) {
    return form.is_wide ? (uint64_t)words[1] << 32 | words[0] : words[0];
}
static inline int64_t spirv_signed(struct spirv_logged form, uint64_t bits) {
    return form.is_wide ? (int64_t)bits : (int32_t)(uint32_t)bits;
}

/* The words that the values of a print take in its record. */
uint32_t spirv_print_words(const struct spirv_site *site);
/* Fills in the site's format from those words, as far as `size` allows. Each conversion takes one argument, whose own
 * type says how wide it is and how many components it has. One that is unknown or has no argument stays as it is. */
void spirv_print(char *text, size_t size, const struct spirv_site *site, const uint32_t *words);

#endif
