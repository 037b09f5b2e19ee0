/** @file
 * Surfaces: presenting to a window. <pawl/sdl3.h> and <pawl/glfw.h> make one from a window in a single call.
 *
 *     pawl_frame frame = pawl_frame_begin(gpu);
 *     pawl_texture screen;
 *     if (pawl_surface_acquire(surface, frame, PAWL_FOREVER, &screen) == PAWL_OK) draw(frame, screen);
 *     pawl_frame_submit(frame, NULL);
 */
#ifndef PAWL_SURFACE_H
#define PAWL_SURFACE_H

#include <pawl/texture.h>

/** A window system, and so which fields of pawl_window count. */
typedef enum pawl_window_kind {
    PAWL_WINDOW_HEADLESS, /**< No window: frames are drawn and can be read back, but are shown nowhere. */
    PAWL_WINDOW_X11,      /**< `display` is Xlib's `Display *`, and `number` a `Window`. */
    PAWL_WINDOW_WAYLAND,  /**< `display` is a `wl_display *`, and `handle` a `wl_surface *`. */
    PAWL_WINDOW_WIN32,    /**< `handle` is an `HWND`. */
    PAWL_WINDOW_METAL,    /**< `handle` is a `CAMetalLayer *`. */
    PAWL_WINDOW_CANVAS,   /**< `selector` names a canvas in a browser, such as "#screen". */
    PAWL_WINDOW_SDL,      /**< Only `sdl_window`, which only the SDL back end can use. */
    PAWL_32_BITS(PAWL_WINDOW_KIND)
} pawl_window_kind;

/** Tells a window's size in pixels, or 0 by 0 while it is minimised or hidden. */
typedef void pawl_measure_fn(void *user, uint32_t *width, uint32_t *height);

/** A window of the program's. It must last until its surface, or that surface's device, is destroyed. */
typedef struct pawl_window {
    pawl_window_kind kind;                 /**< Which window system. */
    PAWL_NULLABLE PAWL_KEPT void *display; /**< The connection to it. */
    PAWL_NULLABLE PAWL_KEPT void *handle;  /**< The window, where that is a pointer. */
    uint64_t number;                       /**< The window, where that is a number. */
    PAWL_NULLABLE const char *selector;    /**< The canvas. The text is copied. */
    PAWL_NULLABLE PAWL_KEPT void
        *sdl_window; /**< Beside any kind: the `SDL_Window *` that it is, for the SDL back end. */
    /** If set, each pawl_surface_acquire starts by calling it, and the surface follows the window by itself. */
    pawl_measure_fn *measure;
    void *user; /**< Passed to `measure`. */
} pawl_window;

/** What the numbers in a surface's texture mean. Its format follows from this. */
typedef enum pawl_color_space {
    PAWL_COLOR_SRGB,         /**< An 8-bit SRGB format: shaders write linear light, and blending is linear. */
    PAWL_COLOR_SRGB_ENCODED, /**< An 8-bit UNORM format: shaders write the bytes that are shown, as most UIs expect. */
    PAWL_COLOR_HDR_LINEAR,   /**< RGBA16_FLOAT in scRGB: linear, with sRGB's primaries, and brighter above 1. */
    PAWL_COLOR_HDR10,        /**< RGB10A2_UNORM with BT.2020's primaries: shaders apply the PQ curve. */
    PAWL_32_BITS(PAWL_COLOR_SPACE)
} pawl_color_space;

/** When a presented frame is shown. */
typedef enum pawl_present_mode {
    PAWL_PRESENT_VSYNC,     /**< Each in turn, one for each refresh, which paces the program. */
    PAWL_PRESENT_MAILBOX,   /**< The newest at each refresh: no tearing and no pacing. */
    PAWL_PRESENT_IMMEDIATE, /**< At once, which may tear. */
    PAWL_32_BITS(PAWL_PRESENT_MODE)
} pawl_present_mode;

/** What the desktop does with a surface's alpha. */
typedef enum pawl_alpha_mode {
    PAWL_ALPHA_OPAQUE,        /**< Ignores it. */
    PAWL_ALPHA_PREMULTIPLIED, /**< Blends the window over what is behind it. The window must have been made for that. */
    PAWL_32_BITS(PAWL_ALPHA_MODE)
} pawl_alpha_mode;

/** Bounds of pawl's own. */
enum {
    PAWL_MAX_SURFACE_FRAMES = 4,  /**< The most frames in flight that a surface may ask for. */
    PAWL_MAX_FRAME_SURFACES = 32, /**< Surfaces that one frame presents to. */
};

/** A surface. The colour space, present mode and alpha mode are wishes: one that is not on offer gives way to the
 * nearest before it in its enum that is (HDR to SRGB), and pawl_surface_describe tells which. */
typedef struct pawl_surface_desc {
    const char *label;  /**< For messages, and for its textures. */
    pawl_window window; /**< Where to present. */
    /** In pixels, for a window without `measure`. A canvas or PAWL_WINDOW_SDL needs none, and is then followed. */
    uint32_t width;
    uint32_t height;                /**< Likewise. */
    pawl_color_space color_space;   /**< The default is SRGB. */
    pawl_present_mode present_mode; /**< The default is VSYNC. */
    pawl_alpha_mode alpha_mode;     /**< The default is OPAQUE. */
    uint32_t frames_in_flight;      /**< Acquire waits while this many that present it are on the GPU. 0: two. */
    pawl_texture_usage usage;       /**< What its textures need besides TARGET and copying, which they always have. */
    uint64_t reserved[8];           /**< Zeros: room to grow. */
} pawl_surface_desc;

/** What a surface got, and what it could have had. */
typedef struct pawl_surface_info {
    pawl_format format;             /**< Of its textures, for pipelines. It never changes. */
    uint32_t width;                 /**< Of the latest texture acquired; before the first, as last told or measured. */
    uint32_t height;                /**< Likewise. */
    pawl_color_space color_space;   /**< In force. */
    pawl_present_mode present_mode; /**< In force from the next acquire. */
    pawl_alpha_mode alpha_mode;     /**< In force. */
    uint32_t frames_in_flight;      /**< In force. */
    pawl_texture_usage usage;       /**< Of its textures. */
    uint32_t color_spaces;          /**< On offer: `1 << value` for each. */
    uint32_t present_modes;         /**< Likewise. */
    uint32_t alpha_modes;           /**< Likewise. */
    uint64_t reserved[4];           /**< Zeros: room to grow. */
} pawl_surface_info;

/** Makes a surface. A device may have many, and a window one at a time. */
PAWL_API pawl_surface pawl_surface_create(pawl_device device, const pawl_surface_desc *desc);
/** Waits for the GPU and lets go of the window, which may then be closed. The device goes on working. An open frame
 * that has acquired from the surface can only be discarded: submit refuses it. */
PAWL_API pawl_status pawl_surface_destroy(PAWL_ENDED pawl_surface surface);
/** What the surface is now. */
PAWL_API pawl_surface_info pawl_surface_describe(pawl_surface surface);
/** For a window without `measure`: its new size in pixels, from the next acquire on. A side of 0 means minimised. */
PAWL_API pawl_status pawl_surface_resize(pawl_surface surface, uint32_t width, uint32_t height);
/** Wishes for another present mode, from the next acquire on. */
PAWL_API pawl_status pawl_surface_set_present_mode(pawl_surface surface, pawl_present_mode mode);

/** Borrows a texture that is presented when `frame` is submitted. It serves that frame alone, ends with it, and has no
 * views. Its size may differ from the last one's: ask pawl_texture_describe. It starts as zeros, so PAWL_LOAD_KEEP
 * needs pixels from this frame. One frame at a time may hold a surface's texture, and may hold those of several.
 *
 * PAWL_PENDING, and no texture, when there is nothing to draw on: the window is minimised, or no image came free in
 * time. That can happen with PAWL_FOREVER too, after a short rest, so that the program goes on handling its events.
 * The frame can still be submitted then, and can still be discarded after a success. */
PAWL_API pawl_status pawl_surface_acquire(pawl_surface surface, pawl_frame frame, uint64_t timeout,
                                          PAWL_BORROWED pawl_texture *texture);

#endif
