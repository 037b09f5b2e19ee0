/* naga's SPIR-V reader keeps `centroid` and `sample` only on a varying that is also `noperspective`. So a
 * perspective-correct one is interpolated at the pixel's centre, and the fragment shader moves it along its
 * derivatives, as drivers do for interpolateAtOffset.
 *
 * Probes tell it how far. They are `noperspective` varyings that all carry the vertex's position on the screen, and
 * differ only in where the driver interpolates them. */
#ifndef PAWL_SPIRV_WEBGPU_RESAMPLE_H
#define PAWL_SPIRV_WEBGPU_RESAMPLE_H

#include "spirv/ir/edit.h"

/* These take and return the ids of values. */

/* The vec2 for the probes, from a position in clip space. */
uint32_t emit_probe(struct module *m, uint32_t position);
/* The vec2 of pixels that lead from where one probe was interpolated to where another was. */
uint32_t emit_probe_offset(struct module *m, uint32_t from, uint32_t to);
/* A perspective-correct vec4 as it is `offset` pixels away. */
uint32_t emit_resampled(struct module *m, uint32_t value, uint32_t offset);

#endif
