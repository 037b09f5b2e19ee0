/* A canvas for a window. */
#include "web/toolkit.h"

#include <emscripten.h>
#include <stdio.h>

struct canvas {
    char selector[16];
    pawl_rect rect;
};

EM_JS_DEPS(toolkit, "$UTF8ToString");

static void set_size(const struct canvas *canvas, int width, int height) {
    EM_ASM(
        { Object.assign(document.querySelector(UTF8ToString($0)), {width: $1, height: $2}); }, canvas->selector, width,
        height);
}

void *toolkit_open(pawl_rect rect) {
    static unsigned count;
    struct canvas *canvas = scratch(sizeof *canvas);
    snprintf(canvas->selector, sizeof canvas->selector, "#c%u", count++);
    EM_ASM(
        { document.body.appendChild(document.createElement("canvas")).id = UTF8ToString($0); }, canvas->selector + 1);
    toolkit_resize(canvas, rect.width, rect.height);
    return canvas;
}

const char *canvas_selector(void *window) { return ((struct canvas *)window)->selector; }

pawl_surface toolkit_surface(pawl_device gpu, void *window, const pawl_surface_desc *desc) {
    pawl_surface_desc full = desc ? *desc : (pawl_surface_desc){.label = "picture"};
    full.window = (pawl_window){.kind = PAWL_WINDOW_CANVAS, .selector = canvas_selector(window)};
    return pawl_surface_create(gpu, &full);
}

void toolkit_close(void *window) {
    EM_ASM({ document.querySelector(UTF8ToString($0)).remove(); }, canvas_selector(window));
}

void toolkit_resize(void *window, int width, int height) {
    ((struct canvas *)window)->rect = (pawl_rect){0, 0, width, height};
    set_size(window, width, height);
}

void toolkit_minimise(void *window) { set_size(window, 0, 0); }

void toolkit_restore(void *window) {
    const pawl_rect rect = ((struct canvas *)window)->rect;
    set_size(window, rect.width, rect.height);
}

void toolkit_pump(void) { emscripten_sleep(0); }

const uint32_t *canvas_pixels(void *window, uint32_t width, uint32_t height) {
    uint32_t *pixels = scratch(sizeof *pixels * width * height);
    EM_ASM(
        {
            const copy = new OffscreenCanvas($2, $3).getContext("2d");
            copy.drawImage(document.querySelector(UTF8ToString($0)), 0, 0);
            HEAPU8.set(copy.getImageData(0, 0, $2, $3).data, $1);
        },
        canvas_selector(window), pixels, width, height);
    return pixels;
}

bool canvas_is_configured(void *window) {
    return EM_ASM_INT(
        { return !!document.querySelector(UTF8ToString($0)).getContext("webgpu").getConfiguration(); },
        canvas_selector(window));
}
