/* A window, from whichever of sdl3.c, glfw.c and headless.c the program links. */
#ifndef PAWL_TESTS_WINDOW_TOOLKIT_H
#define PAWL_TESTS_WINDOW_TOOLKIT_H

#include "support/support.h"

#include <stdlib.h>

/* `rect` is where its inside should lie on the screen. */
void *toolkit_open(pawl_rect rect);
pawl_surface toolkit_surface(pawl_device gpu, void *window, const pawl_surface_desc *desc);
void toolkit_close(void *window);
void toolkit_resize(void *window, int width, int height);
void toolkit_minimise(void *window);
void toolkit_restore(void *window);
/* On Wayland, only the user can. */
static inline bool toolkit_can_restore(void) { return !getenv("PAWL_TEST_WAYLAND"); }
void toolkit_pump(void);

/* The rest is only for real windows. */
bool toolkit_start(void);
void toolkit_stop(void);
pawl_window toolkit_describe(void *window);
pawl_rect toolkit_rect(void *window); /* as far as the toolkit has heard */

#endif
