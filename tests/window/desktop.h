/* A desktop with a screen to look at, from whichever of x11.c, weston.c and win32.c the program links. */
#ifndef PAWL_TESTS_WINDOW_DESKTOP_H
#define PAWL_TESTS_WINDOW_DESKTOP_H

#include "window/view.h"

enum { SCREEN_WIDTH = 640, SCREEN_HEIGHT = 480 };

pawl_window_kind desktop_kind(void);
/* The whole screen, as 0xRRGGBB. */
const uint32_t *desktop_screenshot(void);
/* Starts the toolkit, and runs the tests. */
int run_on_desktop(int argc, char **argv);

/* Whether a screenshot has the picture where the window is, in every pixel. */
bool screen_shows(const struct view *view);
/* Whether it has this one colour there. */
bool screen_is(const struct view *view, uint32_t color);

/* Runs the program's loop until the screen shows the picture. */
#define assert_appears(view) UNTIL(screen_shows(view)) show_frame(view)

#endif
