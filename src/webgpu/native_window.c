/* The program's windows, for wgpu-native. That ends the process over a window that it cannot use, so each is looked at
 * first. */
#include "util/process.h"
#include "webgpu/runtime.h"

#include <stdlib.h>

static WGPUSurface create(WGPUInstance instance, const WGPUChainedStruct *source) {
    return wgpu.InstanceCreateSurface(instance, &(WGPUSurfaceDescriptor){.nextInChain = source});
}

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

bool runtime_has_display(void) { return true; }

WGPUSurface runtime_surface(WGPUInstance instance, WGPUAdapter adapter, const pawl_window *window) {
    (void)adapter;
    const WGPUSurfaceSourceWindowsHWND source = {
        {.sType = WGPUSType_SurfaceSourceWindowsHWND}, GetModuleHandleW(NULL), window->handle};
    return window->kind == PAWL_WINDOW_WIN32 ? create(instance, &source.chain) : NULL;
}

bool runtime_measure(const pawl_window *window, uint32_t *width, uint32_t *height) {
    RECT client;
    if (window->kind != PAWL_WINDOW_WIN32) return true;
    if (!GetClientRect(window->handle, &client)) return false;
    *width = (uint32_t)client.right;
    *height = (uint32_t)client.bottom;
    return true;
}

#elif defined(__APPLE__)

bool runtime_has_display(void) { return true; }

WGPUSurface runtime_surface(WGPUInstance instance, WGPUAdapter adapter, const pawl_window *window) {
    (void)adapter;
    const WGPUSurfaceSourceMetalLayer source = {{.sType = WGPUSType_SurfaceSourceMetalLayer}, window->handle};
    return window->kind == PAWL_WINDOW_METAL ? create(instance, &source.chain) : NULL;
}

bool runtime_measure(const pawl_window *window, uint32_t *width, uint32_t *height) {
    (void)window, (void)width, (void)height;
    return true;
}

#else

#include <dlfcn.h>

bool runtime_has_display(void) {
    return process_variable("DISPLAY") || process_variable("WAYLAND_DISPLAY") || process_variable("WAYLAND_SOCKET");
}

/* As much of Vulkan as is used here. */
struct extension {
    char name[256];
    uint32_t version;
};

static bool vulkan_has(const char *name) {
    void *loader = dlopen("libvulkan.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!loader) return false;
    struct extension all[128];
    uint32_t count = COUNT(all);
    const int result = ((int (*)(const char *, uint32_t *, struct extension *))dlsym(
        loader, "vkEnumerateInstanceExtensionProperties"))(NULL, &count, all);
    dlclose(loader);
    for (uint32_t i = 0; result >= 0 && i < count; i++)
        if (strcmp(all[i].name, name) == 0) return true;
    return false;
}

WGPUSurface runtime_surface(WGPUInstance instance, WGPUAdapter adapter, const pawl_window *window) {
    const bool is_x11 = window->kind == PAWL_WINDOW_X11;
    if (!is_x11 && window->kind != PAWL_WINDOW_WAYLAND) return NULL;
    if (native_is_vulkan(adapter) && !vulkan_has(is_x11 ? "VK_KHR_xlib_surface" : "VK_KHR_wayland_surface"))
        return NULL;
    const WGPUSurfaceSourceXlibWindow x11 = {
        {.sType = WGPUSType_SurfaceSourceXlibWindow}, window->display, window->number};
    const WGPUSurfaceSourceWaylandSurface wayland = {
        {.sType = WGPUSType_SurfaceSourceWaylandSurface}, window->display, window->handle};
    return create(instance, is_x11 ? &x11.chain : &wayland.chain);
}

/* As much of XCB as is used here, which unlike Xlib does not end the process over a window that is gone. */
struct cookie {
    unsigned sequence;
};

struct geometry {
    uint32_t before[4];
    uint16_t width, height;
};

bool runtime_measure(const pawl_window *window, uint32_t *width, uint32_t *height) {
    if (window->kind != PAWL_WINDOW_X11) return true;
    void *library = dlopen("libX11-xcb.so.1", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    void *xcb = library ? dlopen("libxcb.so.1", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE) : NULL;
    bool exists = true;
    if (xcb) {
        void *connection = ((void *(*)(void *))dlsym(library, "XGetXCBConnection"))(window->display), *error = NULL;
        const struct cookie cookie =
            ((struct cookie (*)(void *, uint32_t))dlsym(xcb, "xcb_get_geometry"))(connection, (uint32_t)window->number);
        struct geometry *reply = ((struct geometry * (*)(void *, struct cookie, void **))
                                      dlsym(xcb, "xcb_get_geometry_reply"))(connection, cookie, &error);
        if ((exists = reply)) {
            *width = reply->width;
            *height = reply->height;
        }
        free(reply); /* both are XCB's, from malloc */
        free(error);
        dlclose(xcb);
    }
    if (library) dlclose(library);
    return exists;
}

#endif

bool runtime_pace(WGPUSurface surface, uint64_t timeout) {
    (void)surface, (void)timeout;
    return true;
}

void runtime_present(WGPUSurface surface) { wgpu.SurfacePresent(surface); }
