/* A Gaussian blur of any PNG, as two dispatches. It mixes light, not encoded samples, weighted by alpha. */
#include "blur_across.h"
#include "blur_down.h"
#include "blur_png.h"
#include "common/app.h"

enum { RUN = BLUR_ACROSS_WORKGROUP_X }; /* pixels of a line that one workgroup does */

static pawl_texture storage(pawl_device gpu, const struct image *image, const char *label, pawl_format format) {
    return pawl_texture_create(gpu, &(pawl_texture_desc){.label = label,
                                                         .format = format,
                                                         .width = image->width,
                                                         .height = image->height,
                                                         .usage = PAWL_TEXTURE_STORAGE});
}

static bool blur(pawl_device gpu, struct image *image) {
    const pawl_texture samples = storage(gpu, image, "samples", PAWL_FORMAT_RGBA16_UINT);
    const pawl_texture light = storage(gpu, image, "light", PAWL_FORMAT_RGBA32_FLOAT);
    const pawl_pipeline across = app_compute(gpu, &blur_across), down = app_compute(gpu, &blur_down);
    const blur_across_curve curve = {.gamma = image->gamma};
    if (!samples.id || !light.id) return false;

    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, "upload") {
        pawl_write_texture(pass, pawl_whole(samples, 0),
                           (pawl_pixels){.data = image->pixels, .size = image_size(image)});
    }
    PAWL_COMPUTE(pass, frame, "blur") {
        pawl_bind_pipeline(pass, across);
        pawl_set_uniforms(pass, BLUR_ACROSS_SLOT_CURVE, &curve, sizeof curve);
        pawl_bind_texture(pass, BLUR_ACROSS_SLOT_SAMPLES, samples, (pawl_sampler){0});
        pawl_bind_texture(pass, BLUR_ACROSS_SLOT_LIGHT, light, (pawl_sampler){0});
        pawl_dispatch(pass, (image->width + RUN - 1) / RUN, image->height, 1);

        pawl_bind_pipeline(pass, down);
        pawl_bind_texture(pass, BLUR_DOWN_SLOT_SAMPLES, samples, (pawl_sampler){0});
        pawl_bind_texture(pass, BLUR_DOWN_SLOT_LIGHT, light, (pawl_sampler){0});
        pawl_dispatch(pass, (image->height + RUN - 1) / RUN, image->width, 1);
    }
    const pawl_ticket result = pawl_read_texture(frame, pawl_whole(samples, 0));
    return pawl_frame_submit(frame, NULL) == PAWL_OK &&
           pawl_ticket_read(result, image->pixels, image_size(image), PAWL_FOREVER) == PAWL_OK;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("Usage: blur IN.png OUT.png\n", stderr);
        return 2;
    }
    const pawl_device gpu = pawl_device_create(NULL);
    if (!gpu.id) return 1;
    struct image image;
    const bool done = image_read(&image, argv[1], pawl_device_limit(gpu, PAWL_LIMIT_MAX_TEXTURE_2D),
                                 pawl_device_limit(gpu, PAWL_LIMIT_MAX_BUFFER_SIZE)) &&
                      blur(gpu, &image) && image_write(&image, argv[2]);
    image_free(&image);
    pawl_device_destroy(gpu);
    return !done;
}
