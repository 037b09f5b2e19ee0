#include "common/app.h"

#include "common/output.h"
#include "common/window.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1280, HEIGHT = 720, MOST_FRAMES = 1000000 };

static const struct app_desc *example;
static struct app app;
static const char *png;
static pawl_surface surface;
static pawl_ring ring; /* when headless, every frame comes back through it */
static pawl_fence latest;
static uint32_t frames_read;
static double started, previous;
static bool failed;
static volatile sig_atomic_t interrupted;

bool app_parse_count(const char *text, uint32_t *count) {
    char *end;
    const long value = strtol(text, &end, 10);
    *count = (uint32_t)value;
    return !*end && value >= 1 && value <= MOST_FRAMES;
}

static bool parse(int argc, char **argv) {
    bool window = !example->default_png;
    for (int i = 1; i < argc; i++) {
        const bool has_value = i + 1 < argc;
        if (strcmp(argv[i], "--frames") == 0 && has_value && app_parse_count(argv[i + 1], &app.frames)) i++;
        else if (strcmp(argv[i], "--png") == 0 && has_value) png = argv[++i];
        else if (strcmp(argv[i], "--window") == 0 && example->default_png) window = true;
        else if (argv[i][0] != '-' && example->default_png && !png) png = argv[i];
        else if (argv[i][0] != '-' && example->argument && !app.argument) app.argument = argv[i];
        else return false;
    }
    if (!png && !window) png = example->default_png;
    app.headless = png != NULL;
    return !(png && window && example->default_png);
}

static void print_usage(FILE *to) {
    fprintf(to, "Usage: %s [--frames N] [--png FILE]", example->name);
    if (example->argument) fprintf(to, " [%s]", example->argument);
    if (example->default_png) fputs(" [OUT.png | --window]", to);
    fprintf(to,
            "\n  --frames N  Stop after N frames, from 1 to %d, or at Ctrl-C.\n"
            "  --png FILE  Open no window, and save the last frame.\n",
            MOST_FRAMES);
}

static void take_frame(pawl_status status, const void *texels, size_t size, void *user) {
    (void)size, (void)user;
    failed |= status != PAWL_OK;
    if (failed || ++frames_read < app.frames) return;
    failed = !output_png(png, texels, app.format, app.width, app.height);
}

static void draw(pawl_frame frame, pawl_texture screen) {
    const pawl_texture_desc size = pawl_texture_describe(screen);
    const double now = app_clock();
    app.width = size.width;
    app.height = size.height;
    app.step = app.headless || !app.frame ? 1.0f / 60 : fminf((float)(now - previous), 0.25f);
    app.time = app.headless ? (float)app.frame / 60 : (float)(now - started);
    previous = now;
    example->draw(&app, frame, screen);
    app.frame++;
}

static void interrupt(int number) {
    signal(number, SIG_DFL);
    interrupted = 1;
}

static bool step(void) {
    pawl_ticket ticket = {0};
    const bool last = interrupted; /* even if the window is minimised, and so no frame is drawn */
    if (last) app.frames = app.frame + 1;
    if (app.headless) failed |= pawl_ring_acquire(ring, PAWL_FOREVER, &ticket) != PAWL_OK;
    pawl_device_poll(app.gpu);

    PAWL_FRAME(frame, app.gpu) {
        pawl_texture screen;
        if (pawl_surface_acquire(surface, frame, PAWL_FOREVER, &screen) == PAWL_OK) draw(frame, screen);
        if (app.headless && pawl_ticket_copy_texture(ticket, frame, pawl_whole(screen, 0)) == PAWL_OK)
            pawl_ticket_then(ticket, take_frame, NULL);
        failed |= pawl_frame_submit(frame, &latest) != PAWL_OK;
    }
    return !failed && !last && (!app.frames || app.frame < app.frames);
}

static bool open_screen(void) {
    const pawl_surface_desc desc = {
        .label = example->name, .width = WIDTH, .height = HEIGHT, .color_space = example->color_space};
    surface = app.headless ? pawl_surface_create(app.gpu, &desc) : window_open(app.gpu, &desc);
    if (!surface.id) return false;
    if (app.headless)
        ring = pawl_ring_create(app.gpu, &(pawl_ring_desc){.label = "frames", .size = WIDTH * HEIGHT * 4});
    app.format = pawl_surface_describe(surface).format;
    app.width = WIDTH;
    app.height = HEIGHT;
    return true;
}

static void run_frames(void) {
    signal(SIGINT, interrupt);
    const pawl_adapter adapter = pawl_device_adapter(app.gpu);
    if (app.headless && !app.frames) app.frames = adapter.kind == PAWL_ADAPTER_SOFTWARE ? 10 : 280;
    printf("%s on %s (%s)\n", example->name, adapter.name, pawl_backend_name(adapter.backend));
    fflush(stdout);
    started = app_clock();
    if (app.headless)
        while (step()) continue;
    else window_loop(step, &app.pointer, example->event);
    if (failed || !app.frame) return;

    failed = pawl_fence_wait(latest, PAWL_FOREVER) != PAWL_OK;
    const double ended = app_clock(); /* before the poll, which saves the picture */
    pawl_device_poll(app.gpu);
    if (failed) return;
    printf("%u frames, %.2f ms a frame\n", app.frame, (ended - started) * 1000 / app.frame);
    if (png) printf("Wrote %s\n", png);
}

int app_run(int argc, char **argv, const struct app_desc *desc) {
    example = desc;
    if (!parse(argc, argv)) {
        const bool asked = strcmp(argv[1], "--help") == 0;
        print_usage(asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    app.gpu = pawl_device_create(&(pawl_device_desc){.shared = example->shared});
    failed = !app.gpu.id || !open_screen() || !example->start(&app);
    if (!failed) run_frames();
    if (example->quit) example->quit();
    pawl_device_destroy(app.gpu);
    if (example->stop) example->stop();
    window_close();
    return failed;
}

pawl_pipeline app_pipeline(pawl_device gpu, const pawl_shader_desc *vertex, const pawl_shader_desc *fragment,
                           pawl_pipeline_desc state) {
    state.vertex = pawl_shader_create(gpu, vertex);
    state.fragment = pawl_shader_create(gpu, fragment);
    const pawl_pipeline pipeline = pawl_pipeline_create(gpu, &state);
    pawl_shader_destroy(state.vertex);
    pawl_shader_destroy(state.fragment);
    return pipeline;
}

pawl_pipeline app_compute(pawl_device gpu, const pawl_shader_desc *shader) {
    const pawl_pipeline_desc state = {.compute = pawl_shader_create(gpu, shader)};
    const pawl_pipeline pipeline = pawl_pipeline_create(gpu, &state);
    pawl_shader_destroy(state.compute);
    return pipeline;
}
