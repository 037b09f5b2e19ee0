/* The functions of browser.js. */
#ifndef PAWL_WEBGPU_BROWSER_H
#define PAWL_WEBGPU_BROWSER_H

#include "webgpu/browser_api.h"

#include <stdbool.h>

void pawl_js_extend(uint32_t first_value);

/* ---- Waiting. Callbacks come only while the program is suspended here, or has returned to the browser. ---- */

/* Until some callback has come, or for `milliseconds`, which may be infinite. */
void pawl_js_wait(double milliseconds);
/* The first follows each call that waits. The second tells whether it has since the browser last called the program,
 * which shows that the program can be suspended here. */
void pawl_js_resumed(void);
bool pawl_js_may_wait(void);

/* ---- These three wait. On failure they give nothing, and say why in `text`. ---- */

WGPUAdapter pawl_js_request_adapter(void);
WGPUDevice pawl_js_request_device(WGPUAdapter adapter, const char *label, const WGPUFeatureName *features, size_t count,
                                  char *text, size_t size);
WGPUErrorType pawl_js_await_scopes(WGPUDevice device, char *text, size_t size);

/* ---- Each `callback` has the type that webgpu.h gives it. ---- */

void pawl_js_pop_scopes(WGPUDevice device, void *callback, void *first, void *second);
void pawl_js_on_loss(WGPUDevice device, void *callback, void *first, void *second);
void pawl_js_on_error(WGPUDevice device, void *callback, void *first, void *second);
void pawl_js_on_work_done(WGPUQueue queue, void *callback, void *first, void *second);
void pawl_js_map(WGPUBuffer buffer, uint32_t mode, size_t offset, size_t size, void *callback, void *first,
                 void *second);

/* ---- Resources ---- */

bool pawl_js_is_software(WGPUAdapter adapter);
bool pawl_js_read_mapped(WGPUBuffer buffer, void *to); /* false after a loss */
/* Zero stands for the default, in all. */
WGPUTextureView pawl_js_create_view(WGPUTexture texture, const char *label, uint32_t format, uint32_t dimension,
                                    uint32_t aspect, uint32_t usage, uint32_t level, uint32_t levels, uint32_t layer,
                                    uint32_t layers);

/* ---- Canvases ---- */

/* False when the selector names no canvas. */
bool pawl_js_measure(const char *selector, uint32_t *width, uint32_t *height);
WGPUSurface pawl_js_surface(const char *selector);
void pawl_js_present(WGPUSurface surface);
/* From a present until the browser's next animation frame. */
bool pawl_js_is_showing(WGPUSurface surface);

#endif
