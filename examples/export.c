/* Renders an animation and writes every frame. It waits for a ring's slots, so the GPU draws the next frames while the
 * CPU encodes this one, and memory stays flat however many there are. */
#include "common/app.h"
#include "common/matrix.h"
#include "common/output.h"
#include "cover.vert.h"
#include "julia.frag.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { WIDTH = 960, HEIGHT = 540 };
static const pawl_format FORMAT = PAWL_FORMAT_RGBA8_SRGB;

struct job {
    const char *folder;
    uint32_t frames, written;
    bool failed;
};

static void write_frame(pawl_status status, const void *texels, size_t size, void *user) {
    struct job *job = user;
    char path[FILENAME_MAX];
    (void)size;
    snprintf(path, sizeof path, "%s/%06u.png", job->folder, job->written);
    job->failed = job->failed || status != PAWL_OK || !output_png(path, texels, FORMAT, WIDTH, HEIGHT);
    if (job->failed) return;
    printf("\r%u of %u frames", ++job->written, job->frames);
    fflush(stdout);
}

static void render(pawl_device gpu, struct job *job) {
    const pawl_texture target = pawl_texture_create(
        gpu, &(pawl_texture_desc){.format = FORMAT, .width = WIDTH, .height = HEIGHT, .usage = PAWL_TEXTURE_TARGET});
    const pawl_pipeline julia =
        app_pipeline(gpu, &cover_vert, &julia_frag, (pawl_pipeline_desc){.colors = {{.format = FORMAT}}});
    const pawl_ring ring = pawl_ring_create(gpu, &(pawl_ring_desc){.size = WIDTH * HEIGHT * 4, .slots = 3});

    pawl_fence last = {0};
    for (uint32_t n = 0; n < job->frames && !job->failed; n++) {
        pawl_ticket ticket;
        job->failed |= pawl_ring_acquire(ring, PAWL_FOREVER, &ticket) != PAWL_OK; /* write_frame runs in here */
        if (job->failed) return;

        const julia_frag_moment moment = {.phase = TAU * (float)n / (float)job->frames,
                                          .aspect = (float)WIDTH / (float)HEIGHT};
        const pawl_frame frame = pawl_frame_begin(gpu);
        PAWL_RENDER(pass, frame, &(pawl_render_desc){.colors = {{.texture = target}}}) {
            pawl_bind_pipeline(pass, julia);
            pawl_set_uniforms(pass, JULIA_FRAG_SLOT_MOMENT, &moment, sizeof moment);
            pawl_draw(pass, 3, 1, 0, 0);
        }
        pawl_ticket_copy_texture(ticket, frame, pawl_whole(target, 0));
        pawl_ticket_then(ticket, write_frame, job);
        job->failed |= pawl_frame_submit(frame, &last) != PAWL_OK;
    }
    if (!job->failed && pawl_fence_wait(last, PAWL_FOREVER) == PAWL_OK) pawl_device_poll(gpu);
}

static bool parse(int argc, char **argv, struct job *job) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--frames") == 0 && i + 1 < argc && app_parse_count(argv[i + 1], &job->frames)) i++;
        else if (argv[i][0] != '-' && !job->folder) job->folder = argv[i];
        else return false;
    }
    if (!job->folder) job->folder = "frames";
    return true;
}

int main(int argc, char **argv) {
    struct job job = {.frames = 60};
    if (!parse(argc, argv, &job)) {
        fputs("Usage: export [--frames N] [FOLDER]\n"
              "Writes N frames, from 1 to 1000000, as FOLDER/000000.png and so on.\n",
              stderr);
        return 2;
    }
    if (mkdir(job.folder, 0777) != 0 && errno != EEXIST) {
        fprintf(stderr, "Cannot make %s: %s.\n", job.folder, strerror(errno));
        return 1;
    }
    const pawl_device gpu = pawl_device_create(NULL);
    if (!gpu.id) return 1;
    render(gpu, &job);
    const pawl_stats stats = pawl_device_stats(gpu);
    if (job.written)
        printf(" written to %s, with %.1f MB on the device.\n", job.folder,
               (double)(stats.buffer_bytes + stats.texture_bytes + stats.staging_bytes) / 1e6);
    pawl_device_destroy(gpu);
    return job.written != job.frames;
}
