/** @file
 * A surface from a window of GLFW 3.4 or later. All of it is in this header: the program links GLFW, and makes the
 * window after `glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API)`. */
#ifndef PAWL_GLFW_H
#define PAWL_GLFW_H

#ifndef GLFW_INCLUDE_NONE
/** GLFW would otherwise include OpenGL's header. */
#define GLFW_INCLUDE_NONE
#endif
#include <GLFW/glfw3.h>
#include <pawl/cxx.h>
#include <pawl/extend.h>
#include <pawl/surface.h>
#include <string.h>

/** @cond */
#if defined(_WIN32)
#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3native.h>

static inline void pawl_glfw_find_native(GLFWwindow *window, pawl_window *native) {
    native->kind = PAWL_WINDOW_WIN32;
    native->handle = glfwGetWin32Window(window);
}
#elif defined(__APPLE__)
#define GLFW_EXPOSE_NATIVE_COCOA
#include <GLFW/glfw3native.h>
#include <objc/message.h>
#include <objc/runtime.h>

static inline void pawl_glfw_find_native(GLFWwindow *window, pawl_window *native) {
    id view = glfwGetCocoaView(window);
    id layer = ((id (*)(Class, SEL))objc_msgSend)(objc_getClass("CAMetalLayer"), sel_getUid("layer"));
    float scale = 1;
    glfwGetWindowContentScale(window, &scale, NULL);
    ((void (*)(id, SEL, double))objc_msgSend)(layer, sel_getUid("setContentsScale:"), scale);
    ((void (*)(id, SEL, id))objc_msgSend)(view, sel_getUid("setLayer:"), layer);
    ((void (*)(id, SEL, BOOL))objc_msgSend)(view, sel_getUid("setWantsLayer:"), YES);
    native->kind = PAWL_WINDOW_METAL;
    native->handle = layer;
}
#else
/* As in glfw3native.h, which needs the headers of both window systems. Weak, since GLFW may be built for only one. */
#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming) */
__attribute__((weak)) struct _XDisplay *glfwGetX11Display(void);
__attribute__((weak)) unsigned long glfwGetX11Window(GLFWwindow *window);
__attribute__((weak)) struct wl_display *glfwGetWaylandDisplay(void);
__attribute__((weak)) struct wl_surface *glfwGetWaylandWindow(GLFWwindow *window);
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */
#ifdef __cplusplus
}
#endif

static inline void pawl_glfw_find_native(GLFWwindow *window, pawl_window *native) {
    if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) {
        native->kind = PAWL_WINDOW_WAYLAND;
        native->display = glfwGetWaylandDisplay();
        native->handle = glfwGetWaylandWindow(window);
    } else {
        native->kind = PAWL_WINDOW_X11;
        native->display = glfwGetX11Display();
        native->number = glfwGetX11Window(window);
    }
}
#endif
/** @endcond */

/** The pawl_measure_fn of a `GLFWwindow *`. GLFW wants it called on the main thread. */
static inline void pawl_glfw_measure(void *user, uint32_t *width, uint32_t *height) {
    GLFWwindow *window = (GLFWwindow *)user;
    int w = 0, h = 0;
    if (glfwGetWindowAttrib(window, GLFW_VISIBLE) && !glfwGetWindowAttrib(window, GLFW_ICONIFIED))
        glfwGetFramebufferSize(window, &w, &h);
    *width = (uint32_t)w;
    *height = (uint32_t)h;
}

/** Describes a GLFW window, for a program that fills in pawl_surface_desc itself: one whose device is not on the main
 * thread clears `measure` and calls pawl_surface_resize. GLFW's null platform gives a headless one. */
static inline pawl_window pawl_glfw_window(GLFWwindow *window) {
    pawl_window native = {PAWL_WINDOW_HEADLESS, NULL, NULL, 0, NULL, NULL, pawl_glfw_measure, window};
    if (glfwGetPlatform() != GLFW_PLATFORM_NULL) pawl_glfw_find_native(window, &native);
    return native;
}

/** Makes a surface that follows `window` as it is resized, minimised and restored. `desc` may be NULL, and its
 * `window` is not read. Destroy the surface, or its device, before the window. */
static inline pawl_surface pawl_glfw_surface_create(pawl_device device, GLFWwindow *window,
                                                    const pawl_surface_desc *desc) {
    const pawl_frame no_frame = {0};
    const pawl_surface none = {0};
    if (!window) {
        pawl_report(__func__, no_frame, "argument.null", "`window` is NULL.");
        return none;
    }
    if (glfwGetWindowAttrib(window, GLFW_CLIENT_API) != GLFW_NO_API) {
        pawl_report(__func__, no_frame, "surface.window",
                    "the window has an OpenGL context, since GLFW_CLIENT_API was not hinted as GLFW_NO_API.");
        return none;
    }
    pawl_surface_desc full;
    memset(&full, 0, sizeof full);
    if (desc) full = *desc;
    full.window = pawl_glfw_window(window);
    if (!full.label) full.label = glfwGetWindowTitle(window);
    return pawl_surface_create(device, &full);
}

/** @cond */
PAWL_BY_REFERENCE(pawl_glfw_surface_create)
/** @endcond */

#endif
