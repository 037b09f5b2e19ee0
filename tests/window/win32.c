/* Windows of Win32's own, on the desktop that the program was started on. */
#include "window/desktop.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { STYLE = WS_POPUP | WS_MINIMIZEBOX | WS_SYSMENU }; /* with no frame, a window's size is that of its inside */

bool toolkit_start(void) {
    return RegisterClassW(&(WNDCLASSW){.lpfnWndProc = DefWindowProcW, .lpszClassName = L"view"});
}
void toolkit_stop(void) { UnregisterClassW(L"view", NULL); }

void *toolkit_open(pawl_rect rect) {
    HWND window = CreateWindowExW(WS_EX_APPWINDOW, L"view", L"picture", (DWORD)STYLE | WS_VISIBLE, rect.x, rect.y,
                                  rect.width, rect.height, NULL, NULL, NULL, NULL);
    assert_non_null(window);
    return window;
}

pawl_rect toolkit_rect(void *window) {
    RECT rect = {0};
    if (!IsIconic(window)) GetWindowRect(window, &rect);
    return (pawl_rect){rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top};
}

static void measure(void *window, uint32_t *width, uint32_t *height) {
    const pawl_rect rect = toolkit_rect(window);
    *width = (uint32_t)rect.width;
    *height = (uint32_t)rect.height;
}

pawl_window toolkit_describe(void *window) {
    return (pawl_window){.kind = PAWL_WINDOW_WIN32, .handle = window, .measure = measure, .user = window};
}

pawl_surface toolkit_surface(pawl_device gpu, void *window, const pawl_surface_desc *desc) {
    pawl_surface_desc own = desc ? *desc : (pawl_surface_desc){0};
    own.label = "picture";
    own.window = toolkit_describe(window);
    return pawl_surface_create(gpu, &own);
}

void toolkit_close(void *window) { DestroyWindow(window); }
void toolkit_minimise(void *window) { ShowWindow(window, SW_MINIMIZE); }
void toolkit_restore(void *window) { ShowWindow(window, SW_RESTORE); }

void toolkit_resize(void *window, int width, int height) {
    SetWindowPos(window, NULL, 0, 0, width, height, SWP_NOMOVE | SWP_NOZORDER);
}

void toolkit_pump(void) {
    for (MSG message; PeekMessageW(&message, NULL, 0, 0, PM_REMOVE);) DispatchMessageW(&message);
}

pawl_window_kind desktop_kind(void) { return PAWL_WINDOW_WIN32; }

const uint32_t *desktop_screenshot(void) {
    static uint32_t pixels[SCREEN_WIDTH * SCREEN_HEIGHT];
    BITMAPINFO top_down = {.bmiHeader = {sizeof top_down.bmiHeader, SCREEN_WIDTH, -SCREEN_HEIGHT, 1, 32}};
    HDC screen = GetDC(NULL), memory = CreateCompatibleDC(screen);
    HBITMAP copy = CreateCompatibleBitmap(screen, SCREEN_WIDTH, SCREEN_HEIGHT);
    SelectObject(memory, copy);
    assert_true(BitBlt(memory, 0, 0, SCREEN_WIDTH, SCREEN_HEIGHT, screen, 0, 0, SRCCOPY));
    DeleteDC(memory);
    assert_int_equal(GetDIBits(screen, copy, 0, SCREEN_HEIGHT, pixels, &top_down, DIB_RGB_COLORS), SCREEN_HEIGHT);
    DeleteObject(copy);
    ReleaseDC(NULL, screen);
    return pixels;
}

int main(int argc, char **argv) { return run_on_desktop(argc, argv); }
