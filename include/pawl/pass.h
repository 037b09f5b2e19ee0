/** @file
 * The three kinds of pass. A frame has one open at a time. */
#ifndef PAWL_PASS_H
#define PAWL_PASS_H

#include <pawl/device.h>
#include <pawl/format.h>

/** What a target holds when its pass begins. */
typedef enum pawl_load {
    PAWL_LOAD_CLEAR, /**< The clear value. */
    PAWL_LOAD_KEEP,  /**< What it held before. */
    PAWL_32_BITS(PAWL_LOAD)
} pawl_load;

/** What a target holds after its pass. */
typedef enum pawl_store {
    PAWL_STORE_KEEP,    /**< What was drawn. */
    PAWL_STORE_DISCARD, /**< Zeros, which cost nothing unless they are read. */
    PAWL_32_BITS(PAWL_STORE)
} pawl_store;

/** A colour, exact for integer formats too. For an sRGB format it is linear. */
typedef struct pawl_color {
    double r; /**< Red. */
    double g; /**< Green. */
    double b; /**< Blue. */
    double a; /**< Alpha. */
} pawl_color;

/** One colour target. */
typedef struct pawl_color_target {
    pawl_texture texture; /**< None: an empty slot. */
    pawl_texture resolve; /**< Gets the mean of a multisampled `texture`'s samples, in its first level and layer. */
    uint32_t level;       /**< Of `texture`. */
    uint32_t layer;       /**< Of `texture`; or its slice, which cannot be discarded. */
    pawl_load load;       /**< At the start. */
    pawl_store store;     /**< At the end. */
    pawl_color clear;     /**< For PAWL_LOAD_CLEAR. */
    uint64_t reserved[1]; /**< Zeros: room to grow. */
} pawl_color_target;

/** The depth and stencil target. */
typedef struct pawl_depth_target {
    pawl_texture texture; /**< None: there is none. */
    uint32_t level;       /**< Of `texture`. */
    uint32_t layer;       /**< Of `texture`. */
    pawl_load load;       /**< Depth at the start. */
    pawl_store store;     /**< Depth at the end. */
    /** Usually 1. A draw that this value hides is refused: after 0 one that tests LESS, LESS_EQUAL or EQUAL, and after
     * 1 one that tests GREATER. PAWL_ZERO clears to 0 and allows all. */
    float clear;
    pawl_load stencil_load;   /**< Stencil at the start. */
    pawl_store stencil_store; /**< Stencil at the end. */
    uint8_t stencil_clear;    /**< For PAWL_LOAD_CLEAR. */
    /** Both are kept, whatever the loads and stores say. No draw may write them, and shaders may sample them. */
    bool read_only;
    /** As `read_only`, for depth alone. Sampling it while the pass has stencil to write needs
     * PAWL_FEATURE_SEPARATE_ASPECTS. */
    bool depth_read_only;
    bool stencil_read_only; /**< Likewise, for stencil alone. */
    /** With PAWL_FEATURE_DEPTH_RESOLVE: gets the first sample of a multisampled `texture`'s depth and stencil, in its
     * first level and layer. Of a view, those must be its texture's first too. */
    pawl_texture resolve;
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_depth_target;

/** A render pass. Its targets have one size and one sample count. */
typedef struct pawl_render_desc {
    const char *label;                                /**< For messages, debuggers and timings. */
    pawl_color_target colors[PAWL_MAX_COLOR_TARGETS]; /**< By location. */
    pawl_depth_target depth;                          /**< Depth and stencil. */
    /** With PAWL_FEATURE_LAYERED_TARGETS: the pass has this many layers of each target, from its `layer` on, and the
     * vertex shader's gl_Layer picks one. A gl_Layer past the last leaves them all undefined. 0: one. */
    uint32_t layers;
    /** With PAWL_FEATURE_MULTIVIEW, in place of `layers`: each draw goes to this many layers, which gl_ViewIndex tells
     * apart. The pass can have no occlusion query. 0: no multiview. */
    uint32_t views;
    uint64_t reserved[4]; /**< Zeros: room to grow. */
} pawl_render_desc;

/** What a pipeline or bundle must match to be used in a render pass. */
typedef struct pawl_pass_layout {
    pawl_format colors[PAWL_MAX_COLOR_TARGETS]; /**< NONE: an empty slot. */
    pawl_format depth;                          /**< NONE: no depth target. */
    uint32_t samples;                           /**< 0: one. */
    uint32_t views;                             /**< 0: no multiview. */
    uint32_t reserved[5];                       /**< Zeros: room to grow. */
} pawl_pass_layout;

/** An open render pass, as code that draws into someone else's needs to know it. */
typedef struct pawl_pass_info {
    pawl_pass_layout layout;          /**< Its formats and samples. */
    uint32_t width;                   /**< Of its targets. 0 in a bundle. */
    uint32_t height;                  /**< Likewise. */
    bool depth_read_only;             /**< No draw may write depth. */
    PAWL_BORROWED pawl_device device; /**< Borrowed. */
    bool stencil_read_only;           /**< No draw may write stencil. */
    uint64_t reserved[4];             /**< Zeros: room to grow. */
} pawl_pass_info;

/** Opens a pass for draws. The viewport and scissor cover its targets. */
PAWL_API pawl_pass pawl_render_begin(pawl_frame frame, const pawl_render_desc *desc);
/** Opens a pass for dispatches. */
PAWL_API pawl_pass pawl_compute_begin(pawl_frame frame, const char *label);
/** Opens a pass for writes and copies. */
PAWL_API pawl_pass pawl_copy_begin(pawl_frame frame, const char *label);
/** Opens `count` parts of a render pass, for threads to fill. They take effect here, in the order of their indices.
 *
 * A part is a pass that belongs to the first thread that uses it. It starts with nothing bound, and with the pass's
 * viewport, scissor, stencil reference and blend constant; what it changes ends with it. An error in it spoils the
 * frame. End each with pawl_pass_end, before the pass. Meanwhile the pass can go on, with no pipeline. */
PAWL_API pawl_status pawl_pass_split(pawl_pass pass, uint32_t count, PAWL_COUNTED(count) pawl_pass *parts);
/** Gives up the calling thread's claim on an open pass, which then belongs to the next thread that uses it. This is for
 * coroutines, which may wake on another thread. On a device that is not shared, it does nothing. */
PAWL_API pawl_status pawl_pass_detach(pawl_pass pass);
/** Ends the pass and its handle. */
PAWL_API pawl_status pawl_pass_end(PAWL_ENDED pawl_pass pass);
/** Describes a pass. Of a compute or copy pass, only `device` is set. */
PAWL_API pawl_pass_info pawl_pass_describe(pawl_pass pass);

#endif
