/* A galaxy of a million stars. A compute pass moves them, lists those in view and counts them for an indirect draw. */
#include "common/app.h"
#include "common/matrix.h"
#include "common/random.h"
#include "cover.vert.h"
#include "particles.comp.h"
#include "particles.frag.h"
#include "particles.vert.h"
#include "particles_glow.frag.h"

#include <math.h>

enum { COUNT = 1000000 };
_Static_assert(COUNT % PARTICLES_COMP_WORKGROUP_X == 0, "the dispatch covers whole workgroups only");

static pawl_buffer stars, sparks, arguments;
static pawl_pipeline move, splat, glow;
static pawl_framebuffer light;

static pawl_buffer make_stars(pawl_device gpu) {
    static particles_comp_star all[COUNT];
    uint64_t seed = 1;
    for (particles_comp_star *star = all; star < all + COUNT; star++) {
        const float kind = random_unit(&seed);
        const bool bulge = kind < 0.14f, halo = kind > 0.99f;
        star->radius = -logf(random_unit(&seed));
        star->radius -= logf(random_unit(&seed));
        star->radius *= bulge ? 0.1f : halo ? 2.5f : 0.42f;
        star->angle = TAU * random_unit(&seed);
        star->height = random_normal(&seed) * (bulge ? 0.1f : halo ? 2 : 0.02f);
        star->heat = random_unit(&seed);
    }
    return pawl_buffer_create(
        gpu, &(pawl_buffer_desc){.label = "stars", .size = sizeof all, .usage = PAWL_BUFFER_STORAGE, .data = all});
}

static bool start(const struct app *app) {
    stars = make_stars(app->gpu);
    sparks = pawl_buffer_create(app->gpu, &(pawl_buffer_desc){.label = "sparks",
                                                              .size = COUNT * sizeof(particles_comp_sparks_sparks),
                                                              .usage = PAWL_BUFFER_STORAGE | PAWL_BUFFER_VERTEX});
    arguments = pawl_buffer_create(app->gpu, &(pawl_buffer_desc){.label = "arguments",
                                                                 .size = sizeof(pawl_draw_args),
                                                                 .usage = PAWL_BUFFER_STORAGE | PAWL_BUFFER_INDIRECT});
    light =
        pawl_framebuffer_create(app->gpu, &(pawl_framebuffer_desc){.label = "light",
                                                                   .width = app->width,
                                                                   .height = app->height,
                                                                   .colors = {{.format = PAWL_FORMAT_RGBA16_FLOAT}}});
    const pawl_pipeline_desc points = {.topology = PAWL_POINTS,
                                       .colors = {{.format = PAWL_FORMAT_RGBA16_FLOAT, .blend = PAWL_BLEND_ADD}}};
    move = app_compute(app->gpu, &particles_comp);
    splat = app_pipeline(app->gpu, &particles_vert, &particles_frag, points);
    glow = app_pipeline(app->gpu, &cover_vert, &particles_glow_frag,
                        (pawl_pipeline_desc){.colors = {{.format = app->format}}});
    return true;
}

static void draw(const struct app *app, pawl_frame frame, pawl_texture screen) {
    const float height = (float)app->height, eye[3] = {0, 3.2f + 1.1f * sinf(app->time * 0.2f), 4.2f};
    particles_comp_view view = {.seconds = app->step, .exposure = height * height / (720 * 720)};
    matrix_camera(view.camera, eye, (float[]){0, -0.15f, 0}, 0.6f, (float)app->width / height);

    PAWL_COPY(pass, frame, "reset") {
        pawl_write_buffer(pass, arguments, 0, &(pawl_draw_args){.instances = 1}, sizeof(pawl_draw_args));
    }
    PAWL_COMPUTE(pass, frame, "move") {
        pawl_bind_pipeline(pass, move);
        pawl_set_uniforms(pass, PARTICLES_COMP_SLOT_VIEW, &view, sizeof view);
        pawl_bind_buffer(pass, PARTICLES_COMP_SLOT_STARS, stars, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, PARTICLES_COMP_SLOT_SPARKS, sparks, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, PARTICLES_COMP_SLOT_ARGUMENTS, arguments, 0, PAWL_WHOLE);
        pawl_dispatch(pass, COUNT / PARTICLES_COMP_WORKGROUP_X, 1, 1);
    }

    pawl_framebuffer_resize(light, app->width, app->height);
    const pawl_render_desc desc = pawl_framebuffer_pass(light, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP);
    PAWL_RENDER(pass, frame, &desc) {
        pawl_bind_pipeline(pass, splat);
        pawl_bind_vertices(pass, 0, sparks, 0);
        pawl_draw_indirect(pass, arguments, 0, 1);
    }
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.label = "glow", .colors = {{.texture = screen}}}) {
        pawl_bind_pipeline(pass, glow);
        pawl_bind_texture(pass, PARTICLES_GLOW_FRAG_SLOT_LIGHT, pawl_framebuffer_color(light, 0), (pawl_sampler){0});
        pawl_draw(pass, 3, 1, 0, 0);
    }
}

int main(int argc, char **argv) {
    return app_run(argc, argv, &(struct app_desc){.name = "particles", .start = start, .draw = draw});
}
