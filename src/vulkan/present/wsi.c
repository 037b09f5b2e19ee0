#include "vulkan/present/wsi.h"

/* Declares `name`, which is NULL unless the instance has its extension. */
#define LOAD(instance, name) \
    const PFN_##name name = (PFN_##name)(instance)->vk.GetInstanceProcAddr((instance)->handle, #name)

static bool has_swapchains(const struct physical *p) { return vk_uses(p, EXTENSION_SWAPCHAIN); }

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <vulkan/vulkan_win32.h>

uint32_t vk_window_extensions(const char **names) {
    names[0] = VK_KHR_WIN32_SURFACE_EXTENSION_NAME;
    return 1;
}

void vk_find_presenters(struct backend_instance *instance) {
    LOAD(instance, vkGetPhysicalDeviceWin32PresentationSupportKHR);
    for (uint32_t i = 0; vkGetPhysicalDeviceWin32PresentationSupportKHR && i < instance->count; i++) {
        const struct physical *p = &instance->physicals[i];
        instance->adapters[i].is.presents =
            has_swapchains(p) && vkGetPhysicalDeviceWin32PresentationSupportKHR(p->handle, p->family);
    }
}

VkResult vk_window_open(const struct backend_instance *instance, const pawl_window *window, VkSurfaceKHR *surface) {
    LOAD(instance, vkCreateWin32SurfaceKHR);
    if (window->kind != PAWL_WINDOW_WIN32 || !vkCreateWin32SurfaceKHR) return VK_ERROR_EXTENSION_NOT_PRESENT;
    if (!IsWindow(window->handle)) return VK_ERROR_SURFACE_LOST_KHR;
    const VkWin32SurfaceCreateInfoKHR info = {TYPE(WIN32_SURFACE_CREATE_INFO_KHR), .hwnd = window->handle,
                                              .hinstance = GetModuleHandleW(NULL)};
    return vkCreateWin32SurfaceKHR(instance->handle, &info, NULL, surface);
}

#elif defined(__APPLE__)

#include <vulkan/vulkan_metal.h>

uint32_t vk_window_extensions(const char **names) {
    names[0] = VK_EXT_METAL_SURFACE_EXTENSION_NAME;
    return 1;
}

/* Every adapter can present to every layer. */
void vk_find_presenters(struct backend_instance *instance) {
    for (uint32_t i = 0; i < instance->count; i++)
        instance->adapters[i].is.presents = has_swapchains(&instance->physicals[i]);
}

VkResult vk_window_open(const struct backend_instance *instance, const pawl_window *window, VkSurfaceKHR *surface) {
    LOAD(instance, vkCreateMetalSurfaceEXT);
    if (window->kind != PAWL_WINDOW_METAL || !vkCreateMetalSurfaceEXT) return VK_ERROR_EXTENSION_NOT_PRESENT;
    const VkMetalSurfaceCreateInfoEXT info = {TYPE(METAL_SURFACE_CREATE_INFO_EXT), .pLayer = window->handle};
    return vkCreateMetalSurfaceEXT(instance->handle, &info, NULL, surface);
}

#else

#include "util/process.h"

#include <dlfcn.h>

/* As much of Xlib and XCB as is used here, so that building needs neither's headers. */
typedef struct xlib_display Display;
typedef unsigned long Window, VisualID;
typedef struct xcb_connection xcb_connection_t;
typedef uint32_t xcb_window_t, xcb_visualid_t;
struct xcb_screens {
    const struct {
        uint32_t before[8];
        xcb_visualid_t root_visual;
    } *first;
    int count, index;
};

#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

/* Declares `name`, which every version of the library has. */
#define IMPORT(library, result, name, ...) \
    result (*const name)(__VA_ARGS__) = (result (*)(__VA_ARGS__))dlsym(library, #name)

uint32_t vk_window_extensions(const char **names) {
    uint32_t count = 0;
    if (process_variable("DISPLAY")) {
        names[count++] = VK_KHR_XLIB_SURFACE_EXTENSION_NAME;
        names[count++] = VK_KHR_XCB_SURFACE_EXTENSION_NAME;
    }
    if (process_variable("WAYLAND_DISPLAY") || process_variable("WAYLAND_SOCKET"))
        names[count++] = VK_KHR_WAYLAND_SURFACE_EXTENSION_NAME;
    return count;
}

/* A driver may keep pointers into the library, so it is never unloaded. */
static void *open_library(const char *name) { return dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE); }

/* Through XCB, which unlike Xlib is safe on any thread and never ends the process. */
static void ask_x11(struct backend_instance *instance) {
    LOAD(instance, vkGetPhysicalDeviceXcbPresentationSupportKHR);
    void *library = vkGetPhysicalDeviceXcbPresentationSupportKHR ? open_library("libxcb.so.1") : NULL;
    if (!library) return;
    IMPORT(library, xcb_connection_t *, xcb_connect, const char *, int *);
    IMPORT(library, int, xcb_connection_has_error, xcb_connection_t *);
    IMPORT(library, const void *, xcb_get_setup, xcb_connection_t *);
    IMPORT(library, struct xcb_screens, xcb_setup_roots_iterator, const void *);
    IMPORT(library, void, xcb_disconnect, xcb_connection_t *);
    xcb_connection_t *connection = xcb_connect(NULL, NULL);
    for (uint32_t i = 0; !xcb_connection_has_error(connection) && i < instance->count; i++) {
        const struct physical *p = &instance->physicals[i];
        const xcb_visualid_t visual = xcb_setup_roots_iterator(xcb_get_setup(connection)).first->root_visual;
        if (has_swapchains(p) && vkGetPhysicalDeviceXcbPresentationSupportKHR(p->handle, p->family, connection, visual))
            instance->adapters[i].is.presents = true;
    }
    xcb_disconnect(connection);
    dlclose(library);
}

static void ask_wayland(struct backend_instance *instance) {
    LOAD(instance, vkGetPhysicalDeviceWaylandPresentationSupportKHR);
    if (!vkGetPhysicalDeviceWaylandPresentationSupportKHR) return;
    /* Connecting would use up the one socket that the program was handed. */
    if (process_variable("WAYLAND_SOCKET")) {
        for (uint32_t i = 0; i < instance->count; i++)
            instance->adapters[i].is.presents = has_swapchains(&instance->physicals[i]);
        return;
    }
    void *library = open_library("libwayland-client.so.0");
    if (!library) return;
    IMPORT(library, struct wl_display *, wl_display_connect, const char *);
    IMPORT(library, void, wl_display_disconnect, struct wl_display *);
    struct wl_display *display = wl_display_connect(NULL);
    for (uint32_t i = 0; display && i < instance->count; i++) {
        const struct physical *p = &instance->physicals[i];
        if (has_swapchains(p) && vkGetPhysicalDeviceWaylandPresentationSupportKHR(p->handle, p->family, display))
            instance->adapters[i].is.presents = true;
    }
    if (display) wl_display_disconnect(display);
    dlclose(library);
}

void vk_find_presenters(struct backend_instance *instance) {
    ask_wayland(instance);
    ask_x11(instance);
}

VkResult vk_window_open(const struct backend_instance *instance, const pawl_window *window, VkSurfaceKHR *surface) {
    LOAD(instance, vkCreateXlibSurfaceKHR);
    LOAD(instance, vkCreateWaylandSurfaceKHR);
    if (window->kind == PAWL_WINDOW_X11 && vkCreateXlibSurfaceKHR) {
        const VkXlibSurfaceCreateInfoKHR info = {TYPE(XLIB_SURFACE_CREATE_INFO_KHR), .dpy = window->display,
                                                 .window = (Window)window->number};
        return vkCreateXlibSurfaceKHR(instance->handle, &info, NULL, surface);
    }
    if (window->kind == PAWL_WINDOW_WAYLAND && vkCreateWaylandSurfaceKHR) {
        const VkWaylandSurfaceCreateInfoKHR info = {TYPE(WAYLAND_SURFACE_CREATE_INFO_KHR), .display = window->display,
                                                    .surface = window->handle};
        return vkCreateWaylandSurfaceKHR(instance->handle, &info, NULL, surface);
    }
    return VK_ERROR_EXTENSION_NOT_PRESENT;
}

#endif
