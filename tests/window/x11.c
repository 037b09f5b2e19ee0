/* An X server and a window manager of the program's own. */
#include "window/servers.h"

#include "support/system.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

const char desktop_needs[] = "Xvfb and openbox (on Debian and Ubuntu, the packages xvfb and openbox)";

static const uint32_t *screen; /* the server's own pixels */

pawl_window_kind desktop_kind(void) { return PAWL_WINDOW_X11; }
const uint32_t *desktop_screenshot(void) { return screen; }

/* Xvfb keeps its screen in an XWD file, whose pixels come last. */
static bool map_screen(const char *folder) {
    char path[256];
    snprintf(path, sizeof path, "%s/Xvfb_screen0", folder);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    const size_t size = (size_t)lseek(file, 0, SEEK_END);
    const char *bytes = mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    if (bytes == MAP_FAILED) return false;
    screen = (const uint32_t *)(bytes + size - sizeof(uint32_t[SCREEN_HEIGHT][SCREEN_WIDTH]));
    return true;
}

bool desktop_start(char *folder) {
    char display[16] = ":", size[32], line[16];
    snprintf(size, sizeof size, "%dx%dx24", SCREEN_WIDTH, SCREEN_HEIGHT);
    char *const server[] = {"Xvfb", "-displayfd", "3",        "-screen",   "0",   size, "-fbdir",
                            folder, "-nocursor",  "-noreset", "-nolisten", "tcp", NULL};
    if (!start_server(server, display + 1, sizeof display - 1) || !map_screen(folder)) return false;
    set_variable("DISPLAY", display);
    set_variable("WAYLAND_DISPLAY", NULL);
    set_variable("XDG_SESSION_TYPE", "x11");
    set_variable("SDL_VIDEO_DRIVER", "x11");
    char *const manager[] = {
        "openbox", "--sm-disable", "--config-file", OPENBOX_CONFIG, "--startup", "sh -c 'echo ready >/proc/$PPID/fd/3'",
        NULL};
    return start_server(manager, line, sizeof line);
}
