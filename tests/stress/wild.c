/* Calls whose outcome the model does not predict: any format, shape, target and state, close enough to valid that many
 * pass. Each must work or give one named error, and what works must satisfy the back end and the validation layer. They
 * use objects of their own, which nothing compares. */
#include "stress/model.h"

#include "point.frag.h"
#include "point.vert.h"

enum { TEXTURES = 4, BYTES = 1 << 15 };

static _Thread_local struct scene {
    struct frame *frame;
    pawl_texture textures[TEXTURES];
    pawl_buffer buffer;
    pawl_surface surface;
} scene;

static const uint8_t zeros[BYTES];

#define TRY_CALL(...) (tolerate(""), CALL(__VA_ARGS__))

/* Mostly the number itself. */
static uint32_t near(uint32_t number) {
    return one_in(12) ? ONE_OF(0, 1, number + 1, number - 1, number / 2, 2 * number, number + 4, UINT32_MAX) : number;
}

/* Mostly 0, the default. */
static uint32_t seldom(uint32_t count) { return one_in(4) ? below(count) : 0; }

static pawl_format any_format(void) {
    return one_in(3) ? between(PAWL_FORMAT_S8, PAWL_FORMAT_D32_FLOAT_S8)
                     : below(one_in(4) ? PAWL_FORMAT_COUNT : PAWL_FORMAT_S8);
}

/* ---- Textures ---- */

static pawl_texture any_texture(void) { return scene.textures[below(TEXTURES)]; }

static pawl_texture_desc describe(pawl_texture texture) {
    return pawl_handle_device(texture.id).id ? pawl_texture_describe(texture) : (pawl_texture_desc){0};
}

static pawl_texture create_texture(pawl_format format, uint32_t side, uint32_t samples) {
    pawl_texture_desc desc = {
        .label = "wild", .format = one_in(2) ? format : any_format(), .width = near(side), .height = near(side)};
    desc.usage = one_in(2) ? PAWL_TEXTURE_TARGET : below(8);
    desc.samples = one_in(2) ? samples : 1;
    if (desc.samples == 1 || one_in(8)) {
        desc.kind = one_in(2) ? below(PAWL_TEXTURE_3D + 1) : PAWL_TEXTURE_2D;
        desc.depth = near(desc.kind == PAWL_TEXTURE_3D || desc.kind == PAWL_TEXTURE_2D_ARRAY ? 3 : 0);
        desc.levels = ONE_OF(0, 1, 2, PAWL_ALL_LEVELS);
    }
    fit_levels_to_validation(&desc);
    const pawl_format_info info = pawl_format_describe(desc.format);
    const uint64_t first_level =
        (uint64_t)side * side * MAX(desc.depth, 1) * info.block_size / MAX(info.block_width * info.block_height, 1);
    if (one_in(4) && first_level <= BYTES) desc.data = zeros, desc.data_size = first_level;
    note("%s, kind %d, %u x %u x %u, %d levels, %u samples, usage 0x%" PRIx64 ", %zu bytes of data", info.name,
         desc.kind, desc.width, desc.height, desc.depth, (int)desc.levels, desc.samples, desc.usage, desc.data_size);
    if (TRY_CALL(NULL, pawl_texture_create, world.device, &desc)) note("gives 0x%" PRIx64, outcome.value);
    return (pawl_texture){outcome.value};
}

static void replace_by_view(void) {
    pawl_texture *texture = &scene.textures[below(TEXTURES)];
    const pawl_texture_desc of = describe(*texture);
    const pawl_view_desc desc = {.kind = one_in(2) ? of.kind : below(PAWL_TEXTURE_3D + 1),
                                 .format = one_in(4) ? of.format + below(9) - 4 : PAWL_FORMAT_NONE,
                                 .level = seldom(3),
                                 .levels = seldom(3),
                                 .layer = seldom(7),
                                 .layers = seldom(7),
                                 .stencil = one_in(4)};
    note("kind %d, format %d, levels %u+%u, layers %u+%u, stencil %d", desc.kind, desc.format, desc.level, desc.levels,
         desc.layer, desc.layers, desc.stencil);
    if (!TRY_CALL(NULL, pawl_texture_view, *texture, &desc)) return;
    const pawl_texture view = {outcome.value};
    CALL(NULL, pawl_texture_destroy, *texture);
    *texture = view;
}

static void replace_by_surface(void) {
    pawl_texture screen = {0}, *texture = &scene.textures[below(TEXTURES)];
    const pawl_surface_desc desc = {.width = near(8), .height = 8, .color_space = seldom(5), .usage = seldom(8)};
    if (!scene.surface.id && TRY_CALL(NULL, pawl_surface_create, world.device, &desc)) scene.surface.id = outcome.value;
    end_pass(scene.frame);
    if (world.shared) tolerate(NULL);
    if (!TRY_CALL(scene.frame, pawl_surface_acquire, scene.surface, HANDLE(frame, scene.frame), PAWL_FOREVER, &screen))
        return;
    CALL(NULL, pawl_texture_destroy, *texture);
    *texture = screen;
}

/* ---- Copies ---- */

static pawl_region any_region(void) {
    pawl_region region = pawl_whole(any_texture(), seldom(4));
    region.stencil = one_in(2) && pawl_format_describe(describe(region.texture).format).stencil;
    if (one_in(3)) region.z = below(region.depth + 1), region.depth = 1;
    if (one_in(3)) region.x = region.width / 2, region.width -= region.x;
    region.y = near(0);
    region.width = near(region.width);
    region.height = near(region.height);
    return region;
}

static uint64_t any_pitch(uint32_t enough) { return one_in(2) ? 0 : near(enough + 16 * below(3)); }

static void copy_somehow(void) {
    struct frame *f = scene.frame;
    end_pass(f);
    if (!CALL(f, pawl_copy_begin, HANDLE(frame, f), (const char *)NULL)) return;
    pass_began(f, COPY_PASS);
    const pawl_region to = any_region(), from = any_region();
    const pawl_pixels pixels = {zeros, near(BYTES / 2) % (BYTES + 1), any_pitch(208), any_pitch(4096)};
    const pawl_buffer_pixels in_buffer = {scene.buffer, near(16 * below(4)), pixels.row_pitch, pixels.slice_pitch};
    const pawl_rect rect = {(int32_t)near(0), (int32_t)near(4), (int32_t)near(64), (int32_t)near(64)};
    const pawl_blit_desc blit = {to, from, below(2), .flip_x = one_in(2), .flip_y = one_in(2)};
    switch (below(7)) {
    case 0: TRY_CALL(f, pawl_write_texture, PASS(f), to, pixels); break;
    case 1: TRY_CALL(f, pawl_write_damage, PASS(f), to.texture, pixels, &rect, 1u); break;
    case 2: TRY_CALL(f, pawl_copy_to_texture, PASS(f), to, in_buffer); break;
    case 3: TRY_CALL(f, pawl_copy_to_buffer, PASS(f), in_buffer, from); break;
    case 4: TRY_CALL(f, pawl_copy_texture, PASS(f), to, from); break;
    case 5: TRY_CALL(f, pawl_blit, PASS(f), &blit); break;
    default: TRY_CALL(f, pawl_generate_mipmaps, PASS(f), to.texture);
    }
}

/* ---- Passes and pipelines ---- */

static pawl_blend_equation any_equation(void) {
    return (pawl_blend_equation){below(PAWL_FACTOR_ONE_MINUS_CONSTANT + 1), below(PAWL_FACTOR_ONE_MINUS_CONSTANT + 1),
                                 below(PAWL_BLEND_OP_MAX + 1)};
}

static pawl_depth_state any_depth_state(pawl_format format) {
    const pawl_format_info info = pawl_format_describe(format);
    pawl_depth_state state = {.format = format, .clamp = one_in(8)};
    if (info.depth || one_in(16))
        state.compare = below(PAWL_COMPARE_ALWAYS + 1), state.write = one_in(2), state.bias = (int32_t)seldom(3);
    if (info.stencil || one_in(16))
        state.front = (pawl_stencil_face){below(9), below(8), seldom(8), seldom(8)},
        state.masked_write = (uint8_t)near(0);
    return state;
}

static pawl_pipeline create_pipeline(pawl_pass_layout layout) {
    pawl_pipeline_desc desc = {.label = "wild",
                               .vertex = pawl_shader_create(world.device, &point_vert),
                               .fragment = layout.colors[0] || one_in(2) ? pawl_shader_create(world.device, &point_frag)
                                                                         : (pawl_shader){0},
                               .depth = any_depth_state(layout.depth),
                               .topology = below(PAWL_POINTS + 1),
                               .cull = seldom(3),
                               .samples = near(layout.samples),
                               .alpha_to_coverage = one_in(8)};
    for (uint32_t i = 0; i < 2; i++) {
        const pawl_vertex_format format =
            ONE_OF(PAWL_VERTEX_UINT, PAWL_VERTEX_UINT3, PAWL_VERTEX_UINT8, PAWL_VERTEX_UINT16X2);
        desc.attributes[i] = (pawl_attribute){near(format), near(0), near(4 * i)};
        desc.buffers[i] = (pawl_vertex_buffer){near(0), one_in(4)};
    }
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) {
        pawl_color_state *color = &desc.colors[i];
        if (layout.colors[i])
            *color = (pawl_color_state){
                .format = layout.colors[i], .blend = seldom(5), .masked = i ? PAWL_CHANNEL_ALL : seldom(16)};
        if (color->blend == PAWL_BLEND_CUSTOM) color->color = any_equation(), color->alpha = any_equation();
    }
    TRY_CALL(NULL, pawl_pipeline_create, world.device, &desc);
    pawl_shader_destroy(desc.vertex);
    pawl_shader_destroy(desc.fragment);
    return (pawl_pipeline){outcome.value};
}

static void draw_somehow(struct frame *f) {
    const pawl_pipeline pipeline = create_pipeline(pawl_pass_describe(PASS(f)).layout);
    if (!pipeline.id) return;
    TRY_CALL(f, pawl_bind_pipeline, PASS(f), pipeline);
    CALL(NULL, pawl_pipeline_destroy, pipeline);
    CALL(f, pawl_set_stencil_reference, PASS(f), (uint8_t)choose());
    CALL(f, pawl_set_blend_constant, PASS(f), ((pawl_color){0.5, 2, -1, 0}));
    for (uint32_t left = repeats(ONE_OF(1, 3, 12)); left; left--) {
        TRY_CALL(f, pawl_set_uniforms, PASS(f), 0u, &zeros, near(BLOCK_SIZE) % (size_t)BYTES);
        TRY_CALL(f, pawl_set_vertices, PASS(f), 0u, &zeros, (size_t)256);
        /* Billions of vertices are valid where no buffer steps by vertex, and would take hours. */
        TRY_CALL(f, pawl_draw, PASS(f), near(3) % 4096, near(1) % 16, near(0), near(0));
    }
}

static void render_somehow(void) {
    struct frame *f = scene.frame;
    pawl_render_desc desc = {0};
    const uint32_t level = seldom(2);
    for (uint32_t left = between(1, 3), slot = 0; left; left--) {
        const pawl_texture texture = any_texture();
        const pawl_format_info format = pawl_format_describe(describe(texture).format);
        const pawl_texture resolve = describe(texture).samples > 1 && one_in(2) ? any_texture() : (pawl_texture){0};
        const uint32_t layer = seldom(3), load = below(2), store = below(2);
        note("0x%" PRIx64 " at level %u and layer %u, load %u, store %u, resolve 0x%" PRIx64, texture.id, level, layer,
             load, store, resolve.id);
        if (format.depth || format.stencil)
            desc.depth = (pawl_depth_target){texture,
                                             level,
                                             layer,
                                             load,
                                             store,
                                             0.5f,
                                             below(2),
                                             below(2),
                                             1,
                                             one_in(4),
                                             .depth_read_only = one_in(4),
                                             .stencil_read_only = one_in(4)};
        else
            desc.colors[slot += seldom(3)] =
                (pawl_color_target){texture, resolve, level, layer, load, store, .clear = {1, (int32_t)near(0), 0, 1}},
                                slot++;
        slot %= PAWL_MAX_COLOR_TARGETS - 2;
    }
    end_pass(f);
    if (!TRY_CALL(f, pawl_render_begin, HANDLE(frame, f), &desc)) return;
    pass_began(f, RENDER_PASS);
    if (one_in(2)) draw_somehow(f);
}

/* ---- The scene ---- */

void op_improvise(void) {
    static void (*const moves[])(void) = {copy_somehow,   copy_somehow,    copy_somehow,
                                          copy_somehow,   render_somehow,  render_somehow,
                                          render_somehow, replace_by_view, replace_by_surface};
    if (world.lost || settings.valid_only) return;
    behave();
    const pawl_format format = any_format();
    const uint32_t side = ONE_OF(1, 4, 8, 8, 12, 13), samples = ONE_OF(1, 1, 1, 2, 4, 4, 8);
    scene = (struct scene){.buffer = pawl_buffer_create(world.device, &(pawl_buffer_desc){.size = BYTES / 2})};
    for (size_t i = 0; i < TEXTURES; i++) {
        const pawl_texture texture = create_texture(format, side, samples);
        scene.textures[i] = texture.id ? texture : create_texture(format, side, 1);
    }
    for (uint32_t left = between(4, 16); left; left--) {
        if (!scene.frame) scene.frame = begin_frame();
        moves[below(COUNT(moves))]();
        if (left > 1 && scene.frame->status == PAWL_OK && one_in(3)) continue;
        submit_frame(scene.frame);
        scene.frame = NULL;
    }
    for (size_t i = 0; i < TEXTURES; i++) CALL(NULL, pawl_texture_destroy, scene.textures[i]);
    CALL(NULL, pawl_buffer_destroy, scene.buffer);
    CALL(NULL, pawl_surface_destroy, scene.surface);
}
