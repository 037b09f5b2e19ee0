/** @file
 * A surface from an SDL3 window. All of it is in this header: the program links SDL3, and makes the window with no
 * graphics flag. */
#ifndef PAWL_SDL3_H
#define PAWL_SDL3_H

#include <SDL3/SDL.h>
#include <pawl/cxx.h>
#include <pawl/extend.h>
#include <pawl/surface.h>

/** The pawl_measure_fn of an `SDL_Window *`. SDL wants it called on the main thread. */
static inline void pawl_sdl3_measure(void *user, uint32_t *width, uint32_t *height) {
    SDL_Window *window = (SDL_Window *)user;
    int w = 0, h = 0;
    if (!(SDL_GetWindowFlags(window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN | SDL_WINDOW_OCCLUDED)))
        SDL_GetWindowSizeInPixels(window, &w, &h);
    *width = (uint32_t)w;
    *height = (uint32_t)h;
}

/** @cond */
static inline void SDLCALL pawl_sdl3_drop_view(void *user, void *view) {
    (void)user;
    SDL_Metal_DestroyView(view);
}

/* The window owns the view, and ends it with itself. */
static inline void *pawl_sdl3_metal_layer(SDL_Window *window) {
    const SDL_PropertiesID properties = SDL_GetWindowProperties(window);
    if (!SDL_HasProperty(properties, "pawl.view"))
        SDL_SetPointerPropertyWithCleanup(properties, "pawl.view", SDL_Metal_CreateView(window), pawl_sdl3_drop_view,
                                          NULL);
    void *view = SDL_GetPointerProperty(properties, "pawl.view", NULL);
    return view ? SDL_Metal_GetLayer(view) : NULL;
}

static inline bool pawl_sdl3_runs_on(const char *driver) {
    const char *current = SDL_GetCurrentVideoDriver();
    return current && SDL_strcmp(current, driver) == 0;
}
/** @endcond */

/** Describes an SDL window, for a program that fills in pawl_surface_desc itself: one whose device is not on the main
 * thread clears `measure` and calls pawl_surface_resize. SDL's offscreen and dummy drivers give a headless one. */
static inline pawl_window pawl_sdl3_window(SDL_Window *window) {
    const SDL_PropertiesID properties = SDL_GetWindowProperties(window);
    pawl_window native = {PAWL_WINDOW_SDL, NULL, NULL, 0, NULL, window, pawl_sdl3_measure, window};
    if (pawl_sdl3_runs_on("x11")) {
        native.kind = PAWL_WINDOW_X11;
        native.display = SDL_GetPointerProperty(properties, SDL_PROP_WINDOW_X11_DISPLAY_POINTER, NULL);
        native.number = (uint64_t)SDL_GetNumberProperty(properties, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0);
    } else if (pawl_sdl3_runs_on("wayland")) {
        native.kind = PAWL_WINDOW_WAYLAND;
        native.display = SDL_GetPointerProperty(properties, SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER, NULL);
        native.handle = SDL_GetPointerProperty(properties, SDL_PROP_WINDOW_WAYLAND_SURFACE_POINTER, NULL);
    } else if (pawl_sdl3_runs_on("windows")) {
        native.kind = PAWL_WINDOW_WIN32;
        native.handle = SDL_GetPointerProperty(properties, SDL_PROP_WINDOW_WIN32_HWND_POINTER, NULL);
    } else if (pawl_sdl3_runs_on("cocoa") || pawl_sdl3_runs_on("uikit")) {
        native.kind = PAWL_WINDOW_METAL;
        native.handle = pawl_sdl3_metal_layer(window);
    } else if (pawl_sdl3_runs_on("emscripten")) {
        native.kind = PAWL_WINDOW_CANVAS;
        native.selector = SDL_GetStringProperty(properties, "SDL.window.emscripten.canvas_id", "#canvas");
    } else if (pawl_sdl3_runs_on("offscreen") || pawl_sdl3_runs_on("dummy")) {
        native.kind = PAWL_WINDOW_HEADLESS;
    }
    return native;
}

/** Makes a surface that follows `window` as it is resized, minimised and restored. `desc` may be NULL, and its
 * `window` is not read. Destroy the surface, or its device, before the window. */
static inline pawl_surface pawl_sdl3_surface_create(pawl_device device, SDL_Window *window,
                                                    const pawl_surface_desc *desc) {
    if (!window) {
        const pawl_frame no_frame = {0};
        const pawl_surface none = {0};
        pawl_report(__func__, no_frame, "argument.null", "`window` is NULL.");
        return none;
    }
    pawl_surface_desc full;
    SDL_zero(full);
    if (desc) full = *desc;
    full.window = pawl_sdl3_window(window);
    if (!full.label) full.label = SDL_GetWindowTitle(window);
    return pawl_surface_create(device, &full);
}

/** @cond */
PAWL_BY_REFERENCE(pawl_sdl3_surface_create)
/** @endcond */

#endif
