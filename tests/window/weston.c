/* A headless Weston of the program's own. */
#include "window/servers.h"

#include "support/system.h"

#include <glob.h>
#include <png.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

const char desktop_needs[] = "Weston (on Debian and Ubuntu, the package weston)";

static char shots[256]; /* the pattern of their paths */

pawl_window_kind desktop_kind(void) { return PAWL_WINDOW_WAYLAND; }

const uint32_t *desktop_screenshot(void) {
    static uint32_t pixels[SCREEN_WIDTH * SCREEN_HEIGHT];
    char *const arguments[] = {"weston-screenshooter", NULL};
    pid_t child;
    assert_int_equal(posix_spawnp(&child, arguments[0], NULL, NULL, arguments, environ), 0);
    waitpid(child, NULL, 0);
    glob_t found;
    assert_int_equal(glob(shots, 0, NULL, &found), 0);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, found.gl_pathv[0]));
    assert_true(image.width == SCREEN_WIDTH && image.height == SCREEN_HEIGHT);
    image.format = PNG_FORMAT_BGRA;
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    remove(found.gl_pathv[0]);
    globfree(&found);
    return pixels;
}

bool desktop_start(char *folder) {
    char width[32], height[32], line[16];
    snprintf(width, sizeof width, "--width=%d", SCREEN_WIDTH);
    snprintf(height, sizeof height, "--height=%d", SCREEN_HEIGHT);
    snprintf(shots, sizeof shots, "%s/*.png", folder);
    set_variable("XDG_RUNTIME_DIR", folder);
    set_variable("XDG_PICTURES_DIR", folder);
    set_variable("PAWL_TEST_WAYLAND", "1");
    set_variable("DISPLAY", NULL);
    set_variable("WAYLAND_DISPLAY", "pawl");
    set_variable("XDG_SESSION_TYPE", "wayland");
    set_variable("SDL_VIDEO_DRIVER", "wayland");
    /* Weston has no way to say that it is ready, but a client may connect once the socket is there. --debug allows
     * screenshots. */
    char script[] = "command -v weston >/dev/null || exit; "
                    "(until [ -S $XDG_RUNTIME_DIR/pawl ] || ! kill -0 $$; do sleep 0.02; done; echo ready >&3) & "
                    "exec weston --backend=headless-backend.so --use-pixman --debug --socket=pawl --log=/dev/null "
                    "\"$@\" 3>&-";
    char *const arguments[] = {"sh", "-c", script, "weston", "--config", WESTON_CONFIG, width, height, NULL};
    return start_server(arguments, line, sizeof line);
}
