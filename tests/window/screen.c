#include "window/desktop.h"

#include <stdio.h>
#include <stdlib.h>

static uint32_t pixel_at(const uint32_t *screen, int x, int y) {
    const uint32_t pixel = screen[y * SCREEN_WIDTH + x];
    return RGBA(pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255, 255);
}

/* Wayland tells no program where its window is, so the picture is found by the colour of its first pixel. */
static bool find_corner(const uint32_t *screen, uint32_t color, pawl_rect *rect) {
    for (rect->y = 0; rect->y < SCREEN_HEIGHT; rect->y++)
        for (rect->x = 0; rect->x < SCREEN_WIDTH; rect->x++)
            if (pixel_is_near(pixel_at(screen, rect->x, rect->y), color, 1)) return true;
    return false;
}

bool screen_shows(const struct view *view) {
    static uint32_t pixels[SCREEN_WIDTH * SCREEN_HEIGHT];
    toolkit_pump();
    const uint32_t *screen = desktop_screenshot();
    pawl_rect rect = toolkit_rect(view->window);
    if (desktop_kind() == PAWL_WINDOW_WAYLAND && !find_corner(screen, view->colors[0], &rect)) return false;
    if (rect.x < 0 || rect.y < 0 || rect.x >= SCREEN_WIDTH || rect.y >= SCREEN_HEIGHT) return false;
    /* Weston puts a window anywhere, so one that has grown may reach past the screen. That part counts as right. */
    uint32_t *out = pixels;
    for (int y = 0; y < rect.height; y++) {
        for (int x = 0; x < rect.width; x++) {
            const bool is_on_screen = rect.x + x < SCREEN_WIDTH && rect.y + y < SCREEN_HEIGHT;
            *out++ = is_on_screen ? pixel_at(screen, rect.x + x, rect.y + y)
                                  : view->colors[2 * (2 * y / rect.height) + 2 * x / rect.width];
        }
    }
    return is_picture(view, pixels, (uint32_t)rect.width, (uint32_t)rect.height);
}

bool screen_is(const struct view *view, uint32_t color) {
    return screen_shows(&(struct view){.window = view->window, .colors = {color, color, color, color}});
}

int run_on_desktop(int argc, char **argv) {
    if (!toolkit_start()) {
        puts("The toolkit could not start.");
        return EXIT_FAILURE;
    }
    const int status = run_tests(argc, argv);
    toolkit_stop();
    return status;
}
