#include "bar.frag.h"
#include "bar.vert.h"
#include "wave.comp.h"
#include <pawl/pawl.h>
#include <stdio.h>

enum { BARS = 16, WIDTH = 48, HEIGHT = 4, FRAMES = 3 };

struct chart {
    pawl_buffer heights;
    pawl_texture picture;
    pawl_pipeline wave, bars;
};

static struct chart make_chart(pawl_device gpu) {
    const pawl_buffer_desc heights = {
        .label = "heights", .size = BARS * sizeof(float), .usage = PAWL_BUFFER_STORAGE | PAWL_BUFFER_VERTEX};
    const pawl_texture_desc picture = {.label = "picture",
                                       .format = PAWL_FORMAT_R8_UNORM,
                                       .width = WIDTH,
                                       .height = HEIGHT,
                                       .usage = PAWL_TEXTURE_TARGET};
    const pawl_pipeline_desc wave = {.compute = pawl_shader_create(gpu, &wave_comp)};
    const pawl_pipeline_desc bars = {.vertex = pawl_shader_create(gpu, &bar_vert),
                                     .fragment = pawl_shader_create(gpu, &bar_frag),
                                     .buffers = {{.per_instance = true}},
                                     .colors = {{.format = picture.format}},
                                     .topology = PAWL_TRIANGLE_STRIP};
    return (struct chart){pawl_buffer_create(gpu, &heights), pawl_texture_create(gpu, &picture),
                          pawl_pipeline_create(gpu, &wave), pawl_pipeline_create(gpu, &bars)};
}

static void record(pawl_frame frame, const struct chart *chart, int shift) {
    PAWL_COMPUTE(pass, frame, "wave") {
        const wave_comp_params params = {.shift = shift};
        pawl_bind_pipeline(pass, chart->wave);
        pawl_bind_buffer(pass, WAVE_COMP_SLOT_HEIGHTS, chart->heights, 0, PAWL_WHOLE);
        pawl_set_uniforms(pass, WAVE_COMP_SLOT_PARAMS, &params, sizeof params);
        pawl_dispatch(pass, BARS / WAVE_COMP_WORKGROUP_X, 1, 1);
    }
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.label = "bars", .colors = {{.texture = chart->picture}}}) {
        pawl_bind_pipeline(pass, chart->bars);
        pawl_bind_vertices(pass, 0, chart->heights, 0);
        pawl_draw(pass, 4, BARS, 0, 0);
    }
}

static pawl_status show(pawl_ticket ticket) {
    uint8_t pixels[HEIGHT][WIDTH];
    const pawl_status status = pawl_ticket_read(ticket, pixels, sizeof pixels, PAWL_FOREVER);
    if (status != PAWL_OK) return status;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) putchar(pixels[y][x] ? '#' : '.');
        putchar('\n');
    }
    putchar('\n');
    return PAWL_OK;
}

int main(void) {
    const pawl_device gpu = pawl_device_create(NULL);
    if (!gpu.id) return 1;
    const struct chart chart = make_chart(gpu);

    pawl_ticket tickets[FRAMES];
    pawl_status status = PAWL_OK;
    for (int i = 0; i < FRAMES && status == PAWL_OK; i++) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        record(frame, &chart, i);
        tickets[i] = pawl_read_texture(frame, pawl_whole(chart.picture, 0));
        status = pawl_frame_submit(frame, NULL);
    }
    for (int i = 0; i < FRAMES && status == PAWL_OK; i++) status = show(tickets[i]);

    pawl_device_destroy(gpu);
    return status != PAWL_OK;
}
