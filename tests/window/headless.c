/* A window that is only a size. */
#include "window/toolkit.h"

struct pretence {
    pawl_rect rect;
    bool minimised;
};

static void measure(void *user, uint32_t *width, uint32_t *height) {
    const struct pretence *window = user;
    *width = window->minimised ? 0 : (uint32_t)window->rect.width;
    *height = window->minimised ? 0 : (uint32_t)window->rect.height;
}

void *toolkit_open(pawl_rect rect) {
    struct pretence *window = scratch(sizeof *window);
    window->rect = rect;
    return window;
}

pawl_surface toolkit_surface(pawl_device gpu, void *window, const pawl_surface_desc *desc) {
    pawl_surface_desc full = desc ? *desc : (pawl_surface_desc){.label = "picture"};
    full.window = (pawl_window){.measure = measure, .user = window};
    return pawl_surface_create(gpu, &full);
}

void toolkit_close(void *window) { *(struct pretence *)window = (struct pretence){0}; }
void toolkit_resize(void *window, int width, int height) {
    ((struct pretence *)window)->rect = (pawl_rect){0, 0, width, height};
}
void toolkit_minimise(void *window) { ((struct pretence *)window)->minimised = true; }
void toolkit_restore(void *window) { ((struct pretence *)window)->minimised = false; }
void toolkit_pump(void) {}
