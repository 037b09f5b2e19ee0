#include "effects.h"

#include "bloom.frag.h"
#include "common/app.h"
#include "cover.vert.h"
#include "environment.frag.h"
#include "tone.frag.h"

enum { CUBE_SIDE = 128, CUBE_LEVELS = 5, REFLECTANCE_SIDE = 32 };

static void draw_environment(pawl_frame frame, pawl_pipeline pipeline, pawl_texture to, uint32_t face, uint32_t level) {
    const environment_frag_target target = {.face = face, .level = level};
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.colors = {{.texture = to, .level = level, .layer = face}}}) {
        pawl_bind_pipeline(pass, pipeline);
        pawl_set_uniforms(pass, ENVIRONMENT_FRAG_SLOT_TARGET, &target, sizeof target);
        pawl_draw(pass, 3, 1, 0, 0);
    }
}

struct environment environment_create(pawl_device gpu) {
    pawl_pipeline_desc state = {.colors = {{.format = LIGHT_FORMAT}}};
    const pawl_pipeline sky = app_pipeline(gpu, &cover_vert, &environment_frag, state);
    state.constants = &(pawl_constant){ENVIRONMENT_FRAG_CONSTANT_REFLECTANCE, 1};
    state.constant_count = 1;
    const pawl_pipeline reflectance = app_pipeline(gpu, &cover_vert, &environment_frag, state);

    const pawl_texture_usage usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET;
    const pawl_texture_desc cube = {"sky",     PAWL_TEXTURE_CUBE,     LIGHT_FORMAT,  CUBE_SIDE,
                                    CUBE_SIDE, .levels = CUBE_LEVELS, .usage = usage};
    const pawl_texture_desc square = {"reflectance",    PAWL_TEXTURE_2D,  LIGHT_FORMAT,
                                      REFLECTANCE_SIDE, REFLECTANCE_SIDE, .usage = usage};
    struct environment made = {pawl_texture_create(gpu, &cube), pawl_texture_create(gpu, &square)};
    PAWL_FRAME(frame, gpu) {
        for (uint32_t i = 0; i < 6 * CUBE_LEVELS; i++) draw_environment(frame, sky, made.cube, i % 6, i / 6);
        draw_environment(frame, reflectance, made.reflectance, 0, 0);
        if (pawl_frame_submit(frame, NULL) != PAWL_OK) made = (struct environment){0};
    }
    pawl_pipeline_destroy(sky);
    pawl_pipeline_destroy(reflectance);
    return made;
}

static pawl_pipeline cover(pawl_device gpu, const pawl_shader_desc *fragment, pawl_format format, pawl_blend blend) {
    return app_pipeline(gpu, &cover_vert, fragment,
                        (pawl_pipeline_desc){.colors = {{.format = format, .blend = blend}}});
}

struct finish finish_create(pawl_device gpu, pawl_format screen) {
    struct finish made = {.down = cover(gpu, &bloom_frag, LIGHT_FORMAT, PAWL_BLEND_NONE),
                          .up = cover(gpu, &bloom_frag, LIGHT_FORMAT, PAWL_BLEND_ALPHA),
                          .tone = cover(gpu, &tone_frag, screen, PAWL_BLEND_NONE)};
    const pawl_framebuffer_desc level = {
        .label = "bloom", .width = 1, .height = 1, .colors = {{.format = LIGHT_FORMAT}}};
    for (int i = 0; i < BLOOM_LEVELS; i++) made.levels[i] = pawl_framebuffer_create(gpu, &level);
    return made;
}

/* Returns the result. */
static pawl_texture blur(pawl_frame frame, pawl_pipeline pipeline, pawl_texture from, pawl_framebuffer to,
                         pawl_load load) {
    const pawl_render_desc desc = pawl_framebuffer_pass(to, load, PAWL_STORE_KEEP);
    PAWL_RENDER(pass, frame, &desc) {
        pawl_bind_pipeline(pass, pipeline);
        pawl_bind_texture(pass, BLOOM_FRAG_SLOT_SOURCE, from, (pawl_sampler){0});
        pawl_draw(pass, 3, 1, 0, 0);
    }
    return pawl_framebuffer_color(to, 0);
}

void finish_draw(const struct finish *finish, pawl_frame frame, pawl_texture light, pawl_texture screen) {
    pawl_texture bloom = light;
    for (int i = 0; i < BLOOM_LEVELS; i++) {
        const pawl_texture_desc larger = pawl_texture_describe(bloom);
        pawl_framebuffer_resize(finish->levels[i], (larger.width + 1) / 2, (larger.height + 1) / 2);
        bloom = blur(frame, finish->down, bloom, finish->levels[i], PAWL_LOAD_CLEAR);
    }
    for (int i = BLOOM_LEVELS - 2; i >= 0; i--)
        bloom = blur(frame, finish->up, bloom, finish->levels[i], PAWL_LOAD_KEEP);

    PAWL_RENDER(pass, frame, &(pawl_render_desc){.label = "tone", .colors = {{.texture = screen}}}) {
        pawl_bind_pipeline(pass, finish->tone);
        pawl_bind_texture(pass, TONE_FRAG_SLOT_SHARP, light, (pawl_sampler){0});
        pawl_bind_texture(pass, TONE_FRAG_SLOT_BLOOM, bloom, (pawl_sampler){0});
        pawl_draw(pass, 3, 1, 0, 0);
    }
}
