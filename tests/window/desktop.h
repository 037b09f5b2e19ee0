/* An X server and a window manager of the program's own. desktop.c has its main. */
#ifndef PAWL_TESTS_WINDOW_DESKTOP_H
#define PAWL_TESTS_WINDOW_DESKTOP_H

#include "window/view.h"

/* Whether a screenshot has the picture where the window is, in every pixel. */
bool screen_shows(const struct view *view);
/* Whether it has this one colour there. */
bool screen_is(const struct view *view, uint32_t color);

/* Runs the program's loop until the screen shows the picture. */
#define assert_appears(view) UNTIL(screen_shows(view)) show_frame(view)

#endif
