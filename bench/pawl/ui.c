/* ui. */
#include "pawl/shared.h"

#include "harness/scenes.h"

static pawl_texture atlases[ATLASES];

static void ui_setup(void) {
    image = new_texture(PAWL_TEXTURE_TARGET, TARGET, TARGET, NULL);
    for (uint32_t i = 0; i < ATLASES; i++) atlases[i] = new_numbered_texture(i);
    pipelines[0] = pawl_pipeline_create(
        gpu, &(pawl_pipeline_desc){.vertex = SHADER(vert_ui),
                                   .fragment = SHADER(frag_ui),
                                   .attributes = {{PAWL_VERTEX_FLOAT2, 0, offsetof(struct glyph_vertex, x)},
                                                  {PAWL_VERTEX_FLOAT2, 0, offsetof(struct glyph_vertex, u)},
                                                  {PAWL_VERTEX_UNORM8X4, 0, offsetof(struct glyph_vertex, color)}},
                                   .colors[0] = {.format = PAWL_FORMAT_RGBA8_UNORM, .blend = PAWL_BLEND_ALPHA}});
}

static void draw_window(pawl_pass pass, uint32_t n, uint32_t first, uint32_t widgets) {
    pawl_set_vertices(pass, 0, &scenes.glyphs[n % 2][first * WIDGET_VERTICES], widgets * WIDGET_VERTEX_BYTES);
    pawl_set_indices(pass, &scenes.glyph_indices[first * WIDGET_INDICES], widgets * WIDGET_INDEX_BYTES, PAWL_INDEX_16);
    for (uint32_t i = 0; i < widgets; i++) {
        struct clip clip = widget_clip(first + i);
        pawl_set_scissor(pass, (pawl_rect){clip.x, clip.y, clip.width, clip.height});
        pawl_bind_texture(pass, PAWL_SLOT(2, 0), atlases[widget_atlas(first + i)], (pawl_sampler){0});
        pawl_draw_indexed(pass, WIDGET_INDICES, 1, i * WIDGET_INDICES, 0, 0);
    }
}

static void ui_frame(uint32_t n) {
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = begin_pass(frame, n);
    pawl_bind_pipeline(pass, pipelines[0]);
    pawl_set_uniforms(pass, PAWL_SLOT(1, 0), ui_projection, sizeof ui_projection);
    for (uint32_t first = 0; first < bench.count; first += WINDOW_WIDGETS)
        draw_window(pass, n, first, bench.count - first < WINDOW_WIDGETS ? bench.count - first : WINDOW_WIDGETS);
    pawl_pass_end(pass);
    submit(frame, n);
}

const struct method ui_methods[] = {
    {UI, PLAIN, "plain", 0, ui_setup, ui_frame, NULL, image_result},
    {0},
};
