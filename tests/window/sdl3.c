#include "window/toolkit.h"

#include <pawl/sdl3.h>

/* As in Xlib.h, which needs headers that nothing else here does. */
struct x_error {
    int type;
    void *display;
    unsigned long resource, serial;
    unsigned char error, request, minor;
};
typedef int x_error_fn(void *display, struct x_error *event);
enum { X_BAD_WINDOW = 3, X_TRANSLATE_COORDS = 40 };

static x_error_fn *fatal_handler;

/* While SDL before 3.4.18 closes a window, it may ask where the window's frame is just as the window manager destroys
 * that frame. Xlib would end the program. */
static int forgive_lost_frame(void *display, struct x_error *event) {
    return event->error == X_BAD_WINDOW && event->request == X_TRANSLATE_COORDS ? 0 : fatal_handler(display, event);
}

bool toolkit_start(void) {
    if (!SDL_Init(SDL_INIT_VIDEO)) return false;
    if (!pawl_sdl3_runs_on("x11")) return true;
    SDL_SharedObject *xlib = SDL_LoadObject("libX11.so.6");
    x_error_fn *(*set_handler)(x_error_fn *) =
        (x_error_fn * (*)(x_error_fn *)) SDL_LoadFunction(xlib, "XSetErrorHandler");
    if (set_handler) fatal_handler = set_handler(forgive_lost_frame);
    SDL_UnloadObject(xlib); /* SDL keeps it loaded */
    return set_handler != NULL;
}

void toolkit_stop(void) { SDL_Quit(); }

void *toolkit_open(pawl_rect rect) {
    SDL_Window *window = SDL_CreateWindow("picture", rect.width, rect.height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIDDEN);
    if (!window) fail_msg("%s", SDL_GetError());
    SDL_SetWindowPosition(window, rect.x, rect.y);
    SDL_ShowWindow(window);
    return window;
}

pawl_surface toolkit_surface(pawl_device gpu, void *window, const pawl_surface_desc *desc) {
    return pawl_sdl3_surface_create(gpu, window, desc);
}

pawl_window toolkit_describe(void *window) { return pawl_sdl3_window(window); }
void toolkit_close(void *window) { SDL_DestroyWindow(window); }
void toolkit_resize(void *window, int width, int height) { SDL_SetWindowSize(window, width, height); }
void toolkit_minimise(void *window) { SDL_MinimizeWindow(window); }
void toolkit_restore(void *window) { SDL_RestoreWindow(window); }

void toolkit_pump(void) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
    }
}

pawl_rect toolkit_rect(void *window) {
    pawl_rect rect = {0};
    SDL_GetWindowPosition(window, &rect.x, &rect.y);
    SDL_GetWindowSizeInPixels(window, &rect.width, &rect.height);
    return rect;
}
