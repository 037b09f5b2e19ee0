/* All that app.c needs from the platform. */
#ifndef EXAMPLES_WINDOW_H
#define EXAMPLES_WINDOW_H

#include "common/app.h"

/* Opens the one window. On failure it says why and gives none. */
pawl_surface window_open(pawl_device gpu, const pawl_surface_desc *desc);
/* Calls `step` for each frame, with the pointer up to date, until it returns false or the window is closed. */
void window_loop(bool (*step)(void), struct pointer *pointer, void (*event)(const union SDL_Event *event));
/* After its surface is gone. */
void window_close(void);

#endif
