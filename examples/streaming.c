/* A wall of pictures that worker threads load while the main thread draws. The device is `shared`, so a worker simply
 * makes a texture with its contents, and any later frame may use it. */
#include "common/app.h"
#include "common/layer.h"
#include "common/matrix.h"

#include <SDL3/SDL.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

enum { COLUMNS = 7, ROWS = 4, TILES = COLUMNS * ROWS, SIDE = 256, STEPS = 48, WORKERS = 3, PAGE_SECONDS = 2 };

static pawl_device gpu;
static SDL_Thread *workers[WORKERS];
static SDL_Semaphore *wanted, *loaded; /* each counts pictures */
static atomic_uint next_picture;
static atomic_bool quitting;
static _Atomic uint64_t arrived[TILES]; /* the ids of textures that the main thread has yet to take */

/* Only the main thread uses these. */
static pawl_pipeline pipeline;
static pawl_texture shown[TILES];
static uint32_t pending;
static float page_time;

/* Stands in for reading and decoding a file: a Julia set for each number. */
static void decode(uint32_t number, uint8_t (*texels)[4]) {
    const float angle = TAU * (float)number / ((float)TILES + 0.3f), cx = 0.7885f * cosf(angle),
                cy = 0.7885f * sinf(angle);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int column = i % SIDE, row = i / SIDE;
        float x = 3.2f * (float)column / (float)SIDE - 1.6f, y = 3.2f * (float)row / (float)SIDE - 1.6f;
        int step = 0;
        for (; step < STEPS && x * x + y * y < 4; step++) {
            const float next_x = x * x - y * y + cx;
            y = 2 * x * y + cy;
            x = next_x;
        }
        const float heat = sqrtf((float)(step + 1) / (STEPS + 1));
        for (int c = 0; c < 3; c++)
            texels[i][c] = (uint8_t)(255 * heat * (0.7f + 0.3f * cosf(angle + 2 * (float)c + 4 * heat)));
        texels[i][3] = 255;
    }
}

static int work(void *user) {
    static uint8_t buffers[WORKERS][SIDE * SIDE][4];
    uint8_t (*texels)[4] = buffers[(SDL_Thread **)user - workers];
    for (SDL_WaitSemaphore(wanted); !quitting; SDL_WaitSemaphore(wanted)) {
        const uint32_t number = next_picture++;
        decode(number, texels);
        const pawl_texture_desc desc = {.format = PAWL_FORMAT_RGBA8_SRGB,
                                        .width = SIDE,
                                        .height = SIDE,
                                        .levels = PAWL_ALL_LEVELS,
                                        .data = texels,
                                        .data_size = sizeof *buffers};
        arrived[number % TILES] = pawl_texture_create(gpu, &desc).id;
        SDL_SignalSemaphore(loaded);
    }
    return 0;
}

static void turn_page(float time) {
    page_time = time;
    for (; pending < TILES; pending++) SDL_SignalSemaphore(wanted);
}

static bool start(const struct app *app) {
    gpu = app->gpu;
    pipeline = layer_pipeline(gpu, app->format);
    bool ok = (wanted = SDL_CreateSemaphore(0)) && (loaded = SDL_CreateSemaphore(0));
    for (int i = 0; ok && i < WORKERS; i++) ok = (workers[i] = SDL_CreateThread(work, "loader", &workers[i])) != NULL;
    if (ok) turn_page(0);
    else fprintf(stderr, "Cannot start the workers: %s\n", SDL_GetError());
    return ok;
}

/* A frame shows what has arrived, and does not wait. Only a picture that is saved waits for the whole page. */
static void take_arrivals(const struct app *app) {
    const bool is_saved = app->headless && app->frame + 1 == app->frames;
    while (pending && SDL_WaitSemaphoreTimeout(loaded, is_saved ? -1 : 0)) pending--;
    for (int i = 0; i < TILES; i++) {
        const pawl_texture fresh = {atomic_exchange(&arrived[i], 0)};
        if (!fresh.id) continue;
        pawl_texture_destroy(shown[i]); /* frames on the GPU keep it */
        shown[i] = fresh;
    }
    if (!pending && !app->headless && app->time - page_time > (float)PAGE_SECONDS) turn_page(app->time);
}

static void draw(const struct app *app, pawl_frame frame, pawl_texture screen) {
    take_arrivals(app);
    const float cell = fminf((float)app->width / (float)COLUMNS, (float)app->height / (float)ROWS), gap = cell / 30;
    const float left = ((float)app->width - (float)COLUMNS * cell) / 2,
                top = ((float)app->height - (float)ROWS * cell) / 2;
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.colors = {{.texture = screen, .clear = {0.008, 0.01, 0.02, 1}}}}) {
        for (int i = 0; i < TILES; i++) {
            const int column = i % COLUMNS, row = i / COLUMNS;
            const float x = left + (float)column * cell + gap, y = top + (float)row * cell + gap;
            if (shown[i].id)
                layer_draw(pass, pipeline, (struct layer){shown[i], x, y, cell - 2 * gap, cell - 2 * gap, 2 * gap});
        }
    }
}

static void quit(void) {
    quitting = true;
    for (int i = 0; i < WORKERS; i++) SDL_SignalSemaphore(wanted);
    for (int i = 0; i < WORKERS; i++) SDL_WaitThread(workers[i], NULL);
    SDL_DestroySemaphore(wanted);
    SDL_DestroySemaphore(loaded);
}

int main(int argc, char **argv) {
    return app_run(argc, argv,
                   &(struct app_desc){.name = "streaming", .start = start, .draw = draw, .quit = quit, .shared = true});
}
