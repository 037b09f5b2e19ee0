/** @file
 * Bundles: draws or dispatches that are recorded and checked once, then replayed in any pass that matches. */
#ifndef PAWL_BUNDLE_H
#define PAWL_BUNDLE_H

#include <pawl/pass.h>

/** A bundle. */
typedef struct pawl_bundle_desc {
    const char *label;       /**< For messages. */
    pawl_pass_layout layout; /**< Of the passes that it will run in. */
    bool compute;            /**< It takes what a compute pass does, and `layout` is not read. */
    uint64_t reserved[2];    /**< Zeros: room to grow. */
} pawl_bundle_desc;

/** Opens a pass that belongs to no frame. It takes binds, set_uniforms, set_vertices, set_indices and draws, and its
 * first error spoils it as one would a frame. pawl_pass_end drops it. */
PAWL_API pawl_pass pawl_bundle_begin(pawl_device device, const pawl_bundle_desc *desc);
/** Ends that pass and gives its bundle, or none if it was spoiled. A bundle keeps its resources alive. */
PAWL_API pawl_bundle pawl_bundle_end(PAWL_ENDED pawl_pass pass);
/** Ends the handle. */
PAWL_API pawl_status pawl_bundle_destroy(PAWL_ENDED pawl_bundle bundle);
/** Replays a bundle, under the pass's viewport, scissor, stencil reference and blend constant. It sees none of the
 * pass's bindings, and leaves the pass with no pipeline. */
PAWL_API pawl_status pawl_draw_bundle(pawl_pass pass, pawl_bundle bundle);
/** Replays a `compute` bundle in a compute pass. Likewise it sees no bindings, and leaves no pipeline. */
PAWL_API pawl_status pawl_dispatch_bundle(pawl_pass pass, pawl_bundle bundle);

#endif
