/** @file
 * What <pawl/sdl_gpu.h>, <pawl/vulkan.h> and <pawl/webgpu.h> have in common. Each lets a program lend pawl its device,
 * share textures and buffers both ways, and run commands of its own within a frame.
 *
 * A wrapped resource keeps its contents. Asking for the raw handle of one that pawl made submits its first contents,
 * or its zeros, so the program may use it at once and for as long as pawl's handle lives. */
#ifndef PAWL_INTEROP_H
#define PAWL_INTEROP_H

#include <pawl/error.h>

/** Who frees a wrapped resource. If wrapping fails, it stays the program's and nothing is called. */
typedef struct pawl_ownership {
    /** pawl frees it when it has finished with it. Otherwise it is borrowed, and must last until then. */
    bool owned;
    /** If set, tells when that is: the handle, its views and the bundles that use it have ended, and the frames that
     * use it have been discarded or have finished. It runs on the device's thread, in any call, and cannot call pawl.
     */
    void (*finished)(void *user);
    void *user; /**< Passed to `finished`. */
} pawl_ownership;

/** A buffer or a texture that raw commands use. */
typedef struct pawl_raw_use {
    pawl_buffer buffer;   /**< Either this, which is not mappable, */
    pawl_texture texture; /**< or this. */
    bool writes;          /**< They may write it, and not only read it. */
} pawl_raw_use;

/** Commands of the program's own, at one point in a frame. They see all that came before, and what follows sees them.
 * The function that records them runs within pawl_frame_submit, and not at all if the frame is discarded or spoiled.
 * It cannot call pawl, so it gets its raw handles beforehand. */
typedef struct pawl_raw_desc {
    const char *label; /**< For debuggers and timings, where they count as a pass. */
    PAWL_COUNTED(use_count)
    const pawl_raw_use *uses; /**< Each is kept alive, and has its contents, for these commands. */
    uint32_t use_count;       /**< The length of `uses`. */
    void *user;               /**< Passed to the function. */
} pawl_raw_desc;

#endif
