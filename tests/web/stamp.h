/* For a module that pawl-shader never saw. */
#ifndef PAWL_TESTS_WEB_STAMP_H
#define PAWL_TESTS_WEB_STAMP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __EMSCRIPTEN__
/* `wgsl` under the line by which pawl-shader vouches for the module, in scratch memory. */
const char *stamped(const char *wgsl, uint32_t *words, size_t count, const char *entry);
#else
#define stamped(wgsl, words, count, entry) (wgsl)
#endif

#endif
