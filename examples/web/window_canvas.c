/* The page's canvas as the examples' window. Their loop runs as it does anywhere: pawl_surface_acquire lets the
 * browser have its turn. */
#include "common/output.h"
#include "common/window.h"

#include <emscripten.h>
#include <emscripten/html5.h>

static const char canvas[] = "#screen";

static void measure(void *user, uint32_t *width, uint32_t *height) {
    (void)user;
    double across = 0, down = 0;
    emscripten_get_element_css_size(canvas, &across, &down);
    *width = (uint32_t)(across * emscripten_get_device_pixel_ratio());
    *height = (uint32_t)(down * emscripten_get_device_pixel_ratio());
}

pawl_surface window_open(pawl_device gpu, const pawl_surface_desc *desc) {
    pawl_surface_desc on_canvas = *desc;
    on_canvas.window = (pawl_window){.kind = PAWL_WINDOW_CANVAS, .selector = canvas, .measure = measure};
    return pawl_surface_create(gpu, &on_canvas);
}

static bool follow(int kind, const EmscriptenMouseEvent *mouse, void *pointer) {
    (void)kind;
    const float scale = (float)emscripten_get_device_pixel_ratio();
    *(struct pointer *)pointer =
        (struct pointer){(float)mouse->targetX * scale, (float)mouse->targetY * scale, mouse->buttons & 1};
    return false;
}

void window_loop(bool (*step)(void), struct pointer *pointer, void (*event)(const union SDL_Event *event)) {
    (void)event;
    emscripten_set_mousemove_callback(canvas, pointer, false, follow);
    emscripten_set_mousedown_callback(canvas, pointer, false, follow);
    emscripten_set_mouseup_callback(canvas, pointer, false, follow);
    while (step()) continue;
}

void window_close(void) { emscripten_html5_remove_all_event_listeners(); }

double app_clock(void) { return emscripten_get_now() * 1e-3; }

bool output_png(const char *path, const void *texels, pawl_format format, uint32_t width, uint32_t height) {
    (void)texels, (void)format, (void)width, (void)height;
    fprintf(stderr, "A page cannot write %s. ./run web-demo --png FILE takes a screenshot.\n", path);
    return false;
}
