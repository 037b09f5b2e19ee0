/* Times the viewer example's frame on a model, with every texture loaded. The camera goes once around it. */
#include "common/app.h"
#include "common/matrix.h"
#include "common/output.h"
#include "viewer/render.h"

#include <stdlib.h>
#include <string.h>

enum { WARM_UP = 2, MOST_PASSES = 32 };
#define FORMAT PAWL_FORMAT_RGBA8_SRGB

static const char usage[] =
    "usage: bench --model [--plain] [--frames N] [--size WIDTH HEIGHT] [--png FILE] [FILE.glb]\n";
static uint32_t frames = 200, width = 1920, height = 1080;
static const char *path, *png;
static bool plain;

static bool parse(char **argv) {
    for (; *argv; argv++) {
        if (strcmp(*argv, "--frames") == 0 && argv[1] && app_parse_count(argv[1], &frames)) argv++;
        else if (strcmp(*argv, "--size") == 0 && argv[1] && argv[2] && app_parse_count(argv[1], &width) &&
                 app_parse_count(argv[2], &height))
            argv += 2;
        else if (strcmp(*argv, "--png") == 0 && argv[1]) png = *++argv;
        else if (strcmp(*argv, "--plain") == 0) plain = true;
        else if (**argv != '-' && !path) path = *argv;
        else return false;
    }
    return true;
}

/* Each frame finishes before the next begins, so that the CPU's time holds no wait. The times are in milliseconds. */
static bool time_frame(pawl_device gpu, pawl_texture screen, uint32_t number, double *cpu_time, double *gpu_time) {
    struct orbit orbit = FIRST_ORBIT;
    orbit.yaw += TAU * (float)(number + 1) / (float)frames;
    const bool timed = pawl_device_features(gpu) & PAWL_FEATURE_TIMINGS;
    const double start = app_clock();
    const pawl_frame frame = pawl_frame_begin(gpu);
    render_frame(frame, screen, orbit, number / 60.0);
    const pawl_ticket ticket = timed ? pawl_read_timings(frame) : (pawl_ticket){0};
    pawl_fence fence;
    if (pawl_frame_submit(frame, &fence) != PAWL_OK) return false;
    *cpu_time = (app_clock() - start) * 1e3;

    pawl_timing passes[MOST_PASSES] = {0};
    if (pawl_fence_wait(fence, PAWL_FOREVER) != PAWL_OK) return false;
    if (timed && pawl_ticket_read(ticket, passes, sizeof passes, PAWL_FOREVER) != PAWL_OK) return false;
    uint64_t end = 0;
    for (int i = 0; i < MOST_PASSES; i++) end = passes[i].end_ns > end ? passes[i].end_ns : end;
    *gpu_time = (double)end * 1e-6;
    return true;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times) {
    qsort(times, frames, sizeof *times, ascending);
    return times[frames / 2];
}

static bool measure(pawl_device gpu, pawl_texture screen) {
    double *times = calloc((size_t)frames * 2, sizeof *times);
    bool ok = times != NULL;
    for (uint32_t i = 0; ok && i < WARM_UP + frames; i++) {
        const uint32_t number = i < WARM_UP ? 0 : i - WARM_UP;
        ok = time_frame(gpu, screen, number, &times[number], &times[frames + number]);
    }
    if (ok) {
        const pawl_adapter adapter = pawl_device_adapter(gpu);
        printf("%s at %u by %u on %s (%s): CPU %.3f ms", path ? path : "The viewer's scene", width, height,
               adapter.name, pawl_backend_name(adapter.backend), median(times));
        if (adapter.features & PAWL_FEATURE_TIMINGS) printf(", GPU %.3f ms", median(times + frames));
        puts(" a frame");
    }
    free(times);
    return ok;
}

static bool save(pawl_device gpu, pawl_texture screen) {
    const size_t size = (size_t)width * height * 4;
    void *texels = malloc(size);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_ticket ticket = pawl_read_texture(frame, pawl_whole(screen, 0));
    const bool ok = pawl_frame_submit(frame, NULL) == PAWL_OK &&
                    pawl_ticket_read(ticket, texels, size, PAWL_FOREVER) == PAWL_OK &&
                    output_png(png, texels, FORMAT, width, height);
    free(texels);
    return ok;
}

int main(int argc, char **argv) {
    if (argc < 1 || !parse(argv + 1)) {
        fputs(usage, stderr);
        return 2;
    }
    const pawl_device gpu = pawl_device_create(&(pawl_device_desc){.shared = true});
    bool ok = gpu.id && render_start(gpu, FORMAT, path, plain);
    if (ok) {
        const pawl_texture screen = pawl_texture_create(
            gpu,
            &(pawl_texture_desc){.format = FORMAT, .width = width, .height = height, .usage = PAWL_TEXTURE_TARGET});
        render_wait();
        ok = screen.id && measure(gpu, screen) && (!png || save(gpu, screen));
    }
    render_stop();
    pawl_device_destroy(gpu);
    return !ok;
}
