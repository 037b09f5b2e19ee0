#include "window/toolkit.h"

#include <pawl/sdl3.h>

bool toolkit_start(void) { return SDL_Init(SDL_INIT_VIDEO); }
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
