#include "triangle.frag.h"
#include "triangle.vert.h"
#include <pawl/pawl.h>
#include <png.h>

int main(void) {
    static const float corners[3][5] = {{0, 0.7f, 1, 0, 0}, {-0.8f, -0.7f, 0, 1, 0}, {0.8f, -0.7f, 0, 0, 1}};
    static uint8_t pixels[512][512][4];

    pawl_device gpu = pawl_device_create(NULL);
    pawl_texture_desc desc = {
        .format = PAWL_FORMAT_RGBA8_SRGB, .width = 512, .height = 512, .usage = PAWL_TEXTURE_TARGET};
    pawl_texture target = pawl_texture_create(gpu, &desc);
    pawl_pipeline_desc state = {.vertex = pawl_shader_create(gpu, &triangle_vert),
                                .fragment = pawl_shader_create(gpu, &triangle_frag),
                                .colors = {{.format = desc.format}}};
    pawl_pipeline pipeline = pawl_pipeline_create(gpu, &state);

    pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.colors = {{.texture = target, .clear = {0, 0, 0, 1}}}}) {
        pawl_bind_pipeline(pass, pipeline);
        pawl_set_vertices(pass, 0, corners, sizeof corners);
        pawl_draw(pass, 3, 1, 0, 0);
    }
    pawl_ticket picture = pawl_read_texture(frame, pawl_whole(target, 0));
    pawl_frame_submit(frame, NULL);
    pawl_status status = pawl_ticket_read(picture, pixels, sizeof pixels, PAWL_FOREVER);
    pawl_device_destroy(gpu);
    if (status != PAWL_OK) return 1;

    png_image png = {.version = PNG_IMAGE_VERSION, .width = 512, .height = 512, .format = PNG_FORMAT_RGBA};
    bool saved = png_image_write_to_file(&png, "triangle.png", 0, pixels, 0, NULL);
    printf("triangle.png: %s\n", saved ? "written" : png.message);
    return !saved;
}
