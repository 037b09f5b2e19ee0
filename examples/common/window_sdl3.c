#include "common/window.h"

#include <pawl/sdl3.h>
#include <stdio.h>

static SDL_Window *window;

pawl_surface window_open(pawl_device gpu, const pawl_surface_desc *desc) {
    if (SDL_Init(SDL_INIT_VIDEO))
        window = SDL_CreateWindow(desc->label, (int)desc->width, (int)desc->height, SDL_WINDOW_RESIZABLE);
    if (window && pawl_sdl3_window(window).kind != PAWL_WINDOW_HEADLESS)
        return pawl_sdl3_surface_create(gpu, window, desc);
    fprintf(stderr, "Cannot open a window: %s. With --frames N --png FILE, none is needed.\n",
            window ? "there is no display" : SDL_GetError());
    return (pawl_surface){0};
}

void window_loop(bool (*step)(void), struct pointer *pointer, void (*event)(const SDL_Event *event)) {
    if (event) SDL_StartTextInput(window);
    do {
        for (SDL_Event e; SDL_PollEvent(&e);) {
            if (e.type == SDL_EVENT_QUIT) return;
            if (event) event(&e);
            else if (e.type == SDL_EVENT_KEY_DOWN && e.key.key == SDLK_ESCAPE) return;
        }
        pointer->down = SDL_GetMouseState(&pointer->x, &pointer->y) & SDL_BUTTON_LMASK;
    } while (step());
}

void window_close(void) {
    if (window) SDL_DestroyWindow(window);
    SDL_Quit();
}

double app_clock(void) { return (double)SDL_GetTicksNS() * 1e-9; }
