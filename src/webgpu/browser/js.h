/* The functions of browser.js, and the values that C passes to them. A handle is an index in its table of objects. */
#ifndef PAWL_WEBGPU_BROWSER_JS_H
#define PAWL_WEBGPU_BROWSER_JS_H

#include "webgpu/functions.h"

#include <stdbool.h>

/* ---- Values. Every `name`, `method` and `type` is a literal, which is decoded once. ---- */

enum js_kind {
    JS_END,
    JS_NUMBER,
    JS_NAME,   /* NULL is undefined */
    JS_OBJECT, /* likewise */
    JS_MOVED,  /* a handle that is released as it is read */
};

struct js {
    const char *name; /* in a record */
    enum js_kind kind;
    double value;
};

void pawl_js_add_ref(const void *object);
void pawl_js_release(const void *object); /* it may be NULL */
/* These two give a number, NaN for undefined, or else a new handle. */
double pawl_js_call(const void *object, const char *method, const struct js *arguments);
double pawl_js_get(const void *object, const char *name);
void pawl_js_get_text(const void *object, const char *name, char *text, size_t size);
void *pawl_js_array(void);
void *pawl_js_record(const struct js *fields);
void *pawl_js_text(const char *text, size_t length);
void *pawl_js_bytes(const void *bytes, size_t size); /* a view of the heap, good until that grows */

static inline struct js js_number(double number) { return (struct js){NULL, JS_NUMBER, number}; }
static inline struct js js_size(uint64_t size) { return js_number((double)size); }
static inline struct js js_name(const char *name) { return (struct js){NULL, JS_NAME, (uintptr_t)name}; }
static inline struct js js_object(const void *object) { return (struct js){NULL, JS_OBJECT, (uintptr_t)object}; }
static inline struct js js_moved(void *object) { return (struct js){NULL, JS_MOVED, (uintptr_t)object}; }
static inline struct js js_named(const char *name, struct js v) { return (struct js){name, v.kind, v.value}; }
// NOLINTNEXTLINE(performance-no-int-to-ptr)
static inline void *js_handle(double result) { return (void *)(uintptr_t)result; }

static inline struct js js_text(WGPUStringView text) {
    return js_moved(text.data ? pawl_js_text(text.data, text.length) : NULL);
}

#define UNDEFINED js_object(NULL)
#define CALL(object, method, ...) pawl_js_call(object, method, (const struct js[]){__VA_ARGS__, {0}})
#define CALL_PLAIN(object, method) pawl_js_call(object, method, &(const struct js){0})
#define MAKE(object, method, ...) js_handle(CALL(object, method, __VA_ARGS__))
#define RECORD(...) js_moved(pawl_js_record((const struct js[]){__VA_ARGS__, {0}}))

/* An array of what `convert` makes of each item. */
#define ARRAY(items, count, convert) js_array(items, count, sizeof(__typeof__(*(items))), convert)
static inline struct js js_array(const void *items, size_t count, size_t size, struct js (*convert)(const void *)) {
    void *array = pawl_js_array();
    for (size_t i = 0; i < count; i++) CALL(array, "push", convert((const char *)items + i * size));
    return js_moved(array);
}

static inline struct js js_object_at(const void *handle) { return js_object(*(void *const *)handle); }

/* A record's field from the member of a struct, which has the same name. */
#define NUMBER(from, name) js_named(#name, js_number((double)(from)->name))
#define HANDLE(from, name) js_named(#name, js_object((from)->name))
#define TEXT(from, name) js_named(#name, js_text((from)->name))
#define ENUM(from, name, type) js_named(#name, js_name(name_of_##type((from)->name)))
#define STRUCT(from, name, convert) js_named(#name, convert(&(from)->name))
#define OPTIONAL(from, name, convert) js_named(#name, (from)->name ? convert((from)->name) : UNDEFINED)
#define ITEMS(from, name, count, convert) js_named(#name, ARRAY((from)->name, (from)->count, convert))

static inline struct js js_extent(const WGPUExtent3D *e) {
    return RECORD(NUMBER(e, width), NUMBER(e, height), NUMBER(e, depthOrArrayLayers));
}

/* ---- What each draw calls, which would be slow through pawl_js_call. Any kind of encoder will do. ---- */

void pawl_js_set_bind_group(const void *encoder, uint32_t index, WGPUBindGroup group, size_t count,
                            const uint32_t *offsets);
void pawl_js_draw(const void *encoder, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
                  uint32_t first_instance);
void pawl_js_draw_indexed(const void *encoder, uint32_t indices, uint32_t instances, uint32_t first_index,
                          int32_t base_vertex, uint32_t first_instance);

/* ---- Waiting. Callbacks come only while the program is suspended here, or has returned to the browser. ---- */

/* Until some callback has come, or for `milliseconds`, which may be infinite. */
void pawl_js_wait(double milliseconds);
/* The first follows each call that waits. The second tells whether it has since the browser last called the program,
 * which shows that the program can be suspended here. */
void pawl_js_resumed(void);
bool pawl_js_may_wait(void);

/* ---- These three wait. On failure they give nothing, and say why in `text`. ---- */

WGPUAdapter pawl_js_request_adapter(WGPUInstance instance);
/* With all of the adapter's limits. */
WGPUDevice pawl_js_request_device(WGPUAdapter adapter, const struct js *desc, char *text, size_t size);
WGPUErrorType pawl_js_await_scopes(WGPUDevice device, char *text, size_t size);

/* ---- Each `callback` has the type that webgpu.h gives it. ---- */

void pawl_js_pop_scopes(WGPUDevice device, void *callback, void *first, void *second);
void pawl_js_on_loss(WGPUDevice device, void *callback, void *first, void *second);
void pawl_js_on_error(WGPUDevice device, void *callback, void *first, void *second);
void pawl_js_on_work_done(WGPUQueue queue, bool takes_message, void *callback, void *first, void *second);
void pawl_js_map(WGPUBuffer buffer, uint32_t mode, size_t offset, size_t size, void *callback, void *first,
                 void *second);

/* ---- Objects ---- */

WGPUInstance pawl_js_instance(void);                   /* NULL in a browser without WebGPU */
bool pawl_js_read_mapped(WGPUBuffer buffer, void *to); /* false after a loss */
/* See interop/webgpu_handles.h. */
void *pawl_js_import(const char *type, void *theirs, void *add_ref, void *release);
void *pawl_js_export(const char *type, void *ours, void *create_instance, void *release);

/* ---- Canvases ---- */

/* False when the selector names no canvas. */
bool pawl_js_measure(const char *selector, uint32_t *width, uint32_t *height);
WGPUSurface pawl_js_surface(const char *selector);
bool pawl_js_prefers_bgra(void);
void pawl_js_resize(WGPUSurface surface, uint32_t width, uint32_t height);
WGPUTexture pawl_js_current_texture(WGPUSurface surface); /* NULL if the page has unconfigured it */
void pawl_js_present(WGPUSurface surface);
/* From a present until the browser's next animation frame. */
bool pawl_js_is_showing(WGPUSurface surface);

#endif
