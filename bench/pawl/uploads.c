/* upload_small, upload_4k, upload_damage and mipmaps. */
#include "pawl/shared.h"

static void small_setup(void) { buffers[0] = new_buffer(PAWL_BUFFER_STORAGE, WRITE_TARGET_BYTES, NULL); }

static void small_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, "writes");
    for (uint32_t i = 0; i < bench.count; i++)
        pawl_write_buffer(pass, buffers[0], write_offset(n, i), write_data(n, i), WRITE_BYTES);
    pawl_pass_end(pass);
    submit(frame, n);
}

static void upload_setup(void) {
    image = new_texture(PAWL_TEXTURE_SAMPLED, IMAGE_W, IMAGE_H, bench.source[1]);
    for (int i = 0; i < 2 && has(HOST); i++) buffers[i] = over_image(PAWL_BUFFER_MAP_WRITE, bench.source[i]);
}

/* A program would paint between the map and the unmap. */
static pawl_buffer_pixels painted(uint32_t n) {
    void *view;
    pawl_buffer_map(buffers[n % 2], 0, PAWL_WHOLE, PAWL_FOREVER, &view);
    pawl_buffer_unmap(buffers[n % 2]);
    return (pawl_buffer_pixels){.buffer = buffers[n % 2], .row_pitch = IMAGE_PITCH};
}

static void upload_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, "image");
    if (has(HOST)) pawl_copy_to_texture(pass, pawl_whole(image, 0), painted(n));
    else
        pawl_write_texture(pass, pawl_whole(image, 0), (pawl_pixels){.data = bench.source[n % 2], .size = IMAGE_BYTES});
    pawl_pass_end(pass);
    submit(frame, n);
}

static void damage_frame(uint32_t n) {
    pawl_rect rects[RECTS];
    for (uint32_t i = 0; i < RECTS; i++)
        rects[i] = (pawl_rect){(int32_t)rect_origin(n, i).x, (int32_t)rect_origin(n, i).y, RECT_W, RECT_H};
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, "damage");
    if (has(HOST)) {
        pawl_buffer_pixels from = painted(n);
        for (uint32_t i = 0; i < RECTS; i++) {
            from.offset = image_offset(rect_origin(n, i));
            pawl_copy_to_texture(pass,
                                 (pawl_region){.texture = image,
                                               .x = (uint32_t)rects[i].x,
                                               .y = (uint32_t)rects[i].y,
                                               .width = RECT_W,
                                               .height = RECT_H},
                                 from);
        }
    } else {
        pawl_write_damage(pass, image, (pawl_pixels){.data = bench.source[n % 2], .size = IMAGE_BYTES}, rects, RECTS);
    }
    pawl_pass_end(pass);
    submit(frame, n);
}

/* Only level 0 is written, since a texture made with data would have its other levels from the start. */
static void mipmaps_setup(void) {
    struct pixel *chain = allocate(2 * MIP_BYTES);
    make_mip_chain(chain);
    image = pawl_texture_create(gpu, &(pawl_texture_desc){.width = MIP_SIDE, .height = MIP_SIDE, .levels = MIP_LEVELS});
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, "level 0");
    pawl_write_texture(pass, pawl_whole(image, 0), (pawl_pixels){.data = chain, .size = MIP_BYTES});
    pawl_pass_end(pass);
    pawl_frame_submit(frame, NULL);
    free(chain);
}

static void mipmaps_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, "mipmaps");
    pawl_generate_mipmaps(pass, image);
    pawl_pass_end(pass);
    submit(frame, n);
}

static void mipmaps_result(void *out) {
    pawl_buffer gathered = new_buffer(0, mip_offset(MIP_LEVELS), NULL);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_copy_begin(frame, "gather");
    for (uint32_t level = 0; level < MIP_LEVELS; level++)
        pawl_copy_to_buffer(pass, (pawl_buffer_pixels){.buffer = gathered, .offset = mip_offset(level)},
                            pawl_whole(image, level));
    pawl_pass_end(pass);
    finish_gathering(frame, gathered, out);
}

const struct method uploads_methods[] = {
    {UPLOAD_SMALL, PLAIN, "plain", 0, small_setup, small_frame, NULL, buffer_result},
    {UPLOAD_4K, PLAIN, "plain", 0, upload_setup, upload_frame, NULL, image_result},
    {UPLOAD_4K, TUNED, "host", HOST, upload_setup, upload_frame, NULL, image_result},
    {UPLOAD_DAMAGE, PLAIN, "plain", 0, upload_setup, damage_frame, NULL, image_result},
    {UPLOAD_DAMAGE, TUNED, "host", HOST, upload_setup, damage_frame, NULL, image_result},
    {MIPMAPS, PLAIN, "plain", 0, mipmaps_setup, mipmaps_frame, NULL, mipmaps_result},
    {0},
};
