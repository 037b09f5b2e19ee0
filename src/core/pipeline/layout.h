/* A pipeline's layout: the bindings of its stages, joined. */
#ifndef PAWL_CORE_LAYOUT_H
#define PAWL_CORE_LAYOUT_H

#include "core/pipeline/pipeline.h"

/* For messages: `slot 2`, `PAWL_SLOT(1, 0)`, or `"height_map" (slot 2)`. */
struct slot_text {
    char text[200];
};

extern const char *const resource_names[];

/* Joins the stages' bindings, and checks them against each other and the device. */
pawl_status build_bindings(const char *call, struct pipeline *p);
/* Whether a shader of the pipeline declares the slot without using it. */
bool declares_unused(const struct pipeline *p, uint32_t slot);
struct slot_text slot_text(uint32_t slot);
struct slot_text binding_text(const struct spirv_binding *binding, uint32_t slot);
/* Builds them again, with the storage buffer at `slot` that some of the stages in `info` have and the pipeline's own
 * shaders lack. Its element gets `hidden_slot`. */
pawl_status add_hidden_binding(const char *call, struct pipeline *p, uint32_t slot, uint32_t hidden_slot);

#endif
