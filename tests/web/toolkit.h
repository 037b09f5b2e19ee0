/* What the page can see of a canvas from toolkit_open. */
#ifndef PAWL_TESTS_WEB_TOOLKIT_H
#define PAWL_TESTS_WEB_TOOLKIT_H

#include "window/toolkit.h"

const char *canvas_selector(void *window);
/* As RGBA bytes in scratch memory. Call it between a present and the next wait. */
const uint32_t *canvas_pixels(void *window, uint32_t width, uint32_t height);
bool canvas_is_configured(void *window);

#endif
