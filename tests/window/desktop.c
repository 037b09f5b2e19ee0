#define _GNU_SOURCE
#include "window/desktop.h"

#include "support/system.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SCREEN_WIDTH = 640, SCREEN_HEIGHT = 480, EXIT_SKIPPED = 77 };

static const uint32_t *screen; /* the server's own pixels, as 0xRRGGBB */

/* ---- Screenshots ---- */

static const uint32_t *take_screenshot(pawl_rect rect) {
    static uint32_t pixels[SCREEN_WIDTH * SCREEN_HEIGHT];
    if (rect.x < 0 || rect.y < 0 || rect.x + rect.width > SCREEN_WIDTH || rect.y + rect.height > SCREEN_HEIGHT)
        return NULL;
    uint32_t *out = pixels;
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x; x < rect.x + rect.width; x++) {
            const uint32_t pixel = screen[y * SCREEN_WIDTH + x];
            *out++ = RGBA(pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255, 255);
        }
    }
    return pixels;
}

bool screen_shows(const struct view *view) {
    toolkit_pump();
    const pawl_rect rect = toolkit_rect(view->window);
    const uint32_t *pixels = take_screenshot(rect);
    return pixels && is_picture(view, pixels, (uint32_t)rect.width, (uint32_t)rect.height);
}

bool screen_is(const struct view *view, uint32_t color) {
    return screen_shows(&(struct view){.window = view->window, .colors = {color, color, color, color}});
}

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

/* ---- The two programs ---- */

/* Starts a program that writes a line to descriptor 3 once it is ready, and reads that line. */
static bool start_child(pid_t *child, char *const *arguments, char *line, size_t size) {
    int ends[2];
    if (pipe(ends) != 0) return false;
    if ((*child = fork()) == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(ends[1], 3);
        execvp(arguments[0], arguments);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    size_t length = 0;
    while (length + 1 < size && read(ends[0], &line[length], 1) == 1 && line[length] != '\n') length++;
    line[length] = '\0';
    close(ends[0]);
    return length > 0;
}

static void end_child(pid_t child) {
    if (child > 0 && kill(child, SIGTERM) == 0) waitpid(child, NULL, 0);
}

static bool start_server(pid_t *server, char *folder) {
    char display[16] = ":", size[32];
    snprintf(size, sizeof size, "%dx%dx24", SCREEN_WIDTH, SCREEN_HEIGHT);
    char *const arguments[] = {"Xvfb", "-displayfd", "3",        "-screen",   "0",   size, "-fbdir",
                               folder, "-nocursor",  "-noreset", "-nolisten", "tcp", NULL};
    const bool started = start_child(server, arguments, display + 1, sizeof display - 1) && map_screen(folder);
    set_variable("DISPLAY", display);
    set_variable("WAYLAND_DISPLAY", NULL);
    set_variable("XDG_SESSION_TYPE", "x11");
    set_variable("SDL_VIDEO_DRIVER", "x11");
    return started;
}

static bool start_manager(pid_t *manager) {
    char line[16];
    char *const arguments[] = {
        "openbox", "--sm-disable", "--config-file", OPENBOX_CONFIG, "--startup", "sh -c 'echo ready >/proc/$PPID/fd/3'",
        NULL};
    return start_child(manager, arguments, line, sizeof line);
}

/* Only a window can be lost, so the test that every rule is provoked must do without this one. */
static void excuse_rule(void) {
    const char *path = getenv("PAWL_RULE_LOG");
    FILE *log = path ? fopen(path, "w") : NULL;
    if (!log) return;
    fputs("skipped:surface.lost\n", log);
    fclose(log);
}

static int give_up(void) {
    const bool skips = !getenv("PAWL_TEST_NO_SKIPS");
    if (skips) excuse_rule();
    printf("%s: these tests need Xvfb and openbox (on Debian and Ubuntu, the packages xvfb and openbox).\n",
           skips ? "Skipped" : "Failed");
    return skips ? EXIT_SKIPPED : EXIT_FAILURE;
}

static int run_on_desktop(int argc, char **argv) {
    if (!toolkit_start()) {
        puts("The toolkit could not start.");
        return EXIT_FAILURE;
    }
    const int status = run_tests(argc, argv);
    toolkit_stop();
    return status;
}

int main(int argc, char **argv) {
    char folder[] = "/tmp/pawl-screen-XXXXXX";
    if (!mkdtemp(folder)) return EXIT_FAILURE;
    pid_t server = 0, manager = 0;
    const int status =
        start_server(&server, folder) && start_manager(&manager) ? run_on_desktop(argc, argv) : give_up();
    end_child(manager);
    end_child(server);
    rmdir(folder);
    return status;
}
