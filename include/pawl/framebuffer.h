/** @file
 * Framebuffers: the targets of a render pass, made, resized and described together. */
#ifndef PAWL_FRAMEBUFFER_H
#define PAWL_FRAMEBUFFER_H

#include <pawl/pass.h>
#include <pawl/texture.h>

PAWL_HANDLE(pawl_framebuffer); /**< Colour and depth targets of one size, with their clear values. */

/** One colour target of a framebuffer. */
typedef struct pawl_framebuffer_color_desc {
    pawl_format format;       /**< NONE: an empty slot. */
    pawl_color clear;         /**< For PAWL_LOAD_CLEAR. */
    pawl_texture_usage usage; /**< Beyond TARGET, and SAMPLED where the format allows it. */
    uint64_t reserved[1];     /**< Zeros: room to grow. */
} pawl_framebuffer_color_desc;

/** The depth and stencil target of a framebuffer. */
typedef struct pawl_framebuffer_depth_desc {
    pawl_format format;    /**< NONE: there is none. */
    float clear;           /**< Usually 1. */
    uint8_t stencil_clear; /**< For PAWL_LOAD_CLEAR. */
    uint64_t reserved[1];  /**< Zeros: room to grow. */
} pawl_framebuffer_depth_desc;

/** A framebuffer, with at least one target. */
typedef struct pawl_framebuffer_desc {
    const char *label; /**< For its passes and textures. */
    uint32_t width;    /**< In pixels. */
    uint32_t height;   /**< In pixels. */
    uint32_t samples;  /**< 0: one. With more, each pass resolves every colour into a second texture. */
    pawl_framebuffer_color_desc colors[PAWL_MAX_COLOR_TARGETS]; /**< By location. */
    pawl_framebuffer_depth_desc depth;                          /**< Depth and stencil. */
    uint64_t reserved[4];                                       /**< Zeros: room to grow. */
} pawl_framebuffer_desc;

/** Makes a framebuffer and its textures. */
PAWL_API pawl_framebuffer pawl_framebuffer_create(pawl_device device, const pawl_framebuffer_desc *desc);
/** Ends the handle, and those of its textures. */
PAWL_API pawl_status pawl_framebuffer_destroy(PAWL_ENDED pawl_framebuffer framebuffer);
/** Replaces the textures with zeroed ones, unless the size is the same. After an error the old ones remain. */
PAWL_API pawl_status pawl_framebuffer_resize(pawl_framebuffer framebuffer, uint32_t width, uint32_t height);
/** Its description as it is now, with the defaults filled in. The label lasts as long as the handle. */
PAWL_API pawl_framebuffer_desc pawl_framebuffer_describe(pawl_framebuffer framebuffer);
/** What pipelines and bundles must match to draw into it. */
PAWL_API pawl_pass_layout pawl_framebuffer_layout(pawl_framebuffer framebuffer);
/** Changes what a colour target is cleared to. */
PAWL_API pawl_status pawl_framebuffer_set_clear(pawl_framebuffer framebuffer, uint32_t index, pawl_color clear);
/** Changes what depth and stencil are cleared to. */
PAWL_API pawl_status pawl_framebuffer_set_depth_clear(pawl_framebuffer framebuffer, float depth, uint8_t stencil);

/** A pass over all of its targets, to begin as it is or to adjust first. Colours are resolved whatever `store` says,
 * so with several samples PAWL_STORE_DISCARD is right unless a later pass keeps them. */
PAWL_API pawl_render_desc pawl_framebuffer_pass(pawl_framebuffer framebuffer, pawl_load load, pawl_store store);
/** The single-sampled texture that has a colour target's result, borrowed until the next resize. */
PAWL_API PAWL_BORROWED pawl_texture pawl_framebuffer_color(pawl_framebuffer framebuffer, uint32_t index);
/** The depth texture, likewise. It has the framebuffer's samples. */
PAWL_API PAWL_BORROWED pawl_texture pawl_framebuffer_depth(pawl_framebuffer framebuffer);

#endif
