/* The browser's shaders. pawl-shader translates each stage alone and at its constants' defaults, and the text is fitted
 * to a pipeline when that is made. It is plain WGSL, in which comments mark what depends on the module:
 *
 *     WGSL_STAMP   the first line: the hashes of the SPIR-V that it came from, and of the entry point's name
 *     WGSL_HOLE    before a number that is one component of a constant, known by its id in the SPIR-V
 *     WGSL_PIN     the same, for a constant that must keep that value */
#ifndef PAWL_SPIRV_WEBGPU_WGSL_H
#define PAWL_SPIRV_WEBGPU_WGSL_H

#include "spirv/reflect/reflect.h"
#include "util/text.h"

#define WGSL_STAMP "// pawl-shader "
#define WGSL_HOLE "/*="
#define WGSL_PIN "/*!"
#define WGSL_MARKED "%" PRIu32 ".%" PRIu32 "*/%" PRIu32 "u" /* after those two: the id, the component and the value */

void wgsl_add_stamp(struct text *out, struct spirv_code code, const char *entry);
/* Whether pawl-shader wrote `wgsl` for this very module, which it has then validated too. */
bool wgsl_belongs(const char *wgsl, struct spirv_code code);

struct wgsl_fitting {
    struct spirv_code code; /* specialised */
    const struct spirv_interface *interface;
    const struct spirv_binding *const *bindings; /* the pipeline's, as all its stages together use them */
    uint32_t binding_count;
    const char *fragment; /* for a vertex shader: the text of the stage after it, or NULL */
};

/* Adds the text to `out`, with the pipeline's binding numbers, constants and interpolation. */
bool wgsl_fit(const char *wgsl, const struct wgsl_fitting *how, struct text *out, struct spirv_error *error);

#endif
