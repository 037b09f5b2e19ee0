#include "window/toolkit.h"

#include <pawl/glfw.h>

bool toolkit_start(void) { return glfwInit(); }
void toolkit_stop(void) { glfwTerminate(); }

void *toolkit_open(pawl_rect rect) {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_POSITION_X, rect.x);
    glfwWindowHint(GLFW_POSITION_Y, rect.y);
    GLFWwindow *window = glfwCreateWindow(rect.width, rect.height, "picture", NULL, NULL);
    assert_non_null(window);
    return window;
}

pawl_surface toolkit_surface(pawl_device gpu, void *window, const pawl_surface_desc *desc) {
    return pawl_glfw_surface_create(gpu, window, desc);
}

pawl_window toolkit_describe(void *window) { return pawl_glfw_window(window); }
void toolkit_close(void *window) { glfwDestroyWindow(window); }
void toolkit_resize(void *window, int width, int height) { glfwSetWindowSize(window, width, height); }
void toolkit_minimise(void *window) { glfwIconifyWindow(window); }
void toolkit_restore(void *window) { glfwRestoreWindow(window); }
void toolkit_pump(void) { glfwPollEvents(); }

pawl_rect toolkit_rect(void *window) {
    pawl_rect rect = {0};
    glfwGetWindowPos(window, &rect.x, &rect.y);
    glfwGetFramebufferSize(window, &rect.width, &rect.height);
    return rect;
}
