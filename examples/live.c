/* Shows a fragment shader, and loads it again when it, or a file that it includes, is saved. While the new one fails,
 * the last good one stays. */
#include "common/app.h"
#include "cover.vert.h"

#include <pawl/glsl.h>
#include <stdio.h>

static const float CHECK_SECONDS = 0.25f;

static pawl_glsl_desc source;
static pawl_glsl_result compiled;
static pawl_pipeline good;
static pawl_texture trial_target;
static float checked;

static void record(const struct app *app, pawl_frame frame, pawl_texture target, pawl_pipeline pipeline) {
    const float inputs[4] = {app->time, (float)app->width / (float)app->height,
                             app->pointer.x / (float)app->width * 2 - 1, 1 - app->pointer.y / (float)app->height * 2};
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.label = "live", .colors = {{.texture = target}}}) {
        if (!pipeline.id) break;
        const uint32_t slot = pawl_pipeline_slot(pipeline, "Inputs");
        pawl_bind_pipeline(pass, pipeline);
        if (slot != PAWL_SLOT_NONE) pawl_set_uniforms(pass, slot, inputs, sizeof inputs);
        pawl_draw(pass, 3, 1, 0, 0);
    }
}

/* A shader can compile and still want what this program does not bind. A frame that is thrown away finds out. */
static bool draws(const struct app *app, pawl_pipeline pipeline) {
    const pawl_frame trial = pawl_frame_begin(app->gpu);
    record(app, trial, trial_target, pipeline);
    const pawl_status status = pawl_frame_status(trial);
    pawl_frame_discard(trial);
    return status == PAWL_OK;
}

static void reload(const struct app *app) {
    pawl_pipeline fresh = {0};
    pawl_glsl_free(&compiled);
    if (pawl_glsl_compile(&source, &compiled) == PAWL_OK)
        fresh = app_pipeline(app->gpu, &cover_vert, &compiled.shader,
                             (pawl_pipeline_desc){.colors = {{.format = app->format}}});
    if (fresh.id && draws(app, fresh)) {
        pawl_pipeline_destroy(good); /* frames on the GPU keep it */
        good = fresh;
        printf("Loaded %s. Edit it and save.\n", source.path);
    } else {
        pawl_pipeline_destroy(fresh);
        if (good.id) puts("Keeping the last good shader.");
    }
    fflush(stdout);
}

static bool start(const struct app *app) {
    source.path = app->argument ? app->argument : DEFAULT_SHADER;
    source.stage = PAWL_GLSL_FRAGMENT;
    trial_target = pawl_texture_create(
        app->gpu, &(pawl_texture_desc){.format = app->format, .width = 1, .height = 1, .usage = PAWL_TEXTURE_TARGET});
    reload(app);
    return good.id || !app->headless; /* a window can wait for the fix */
}

static void draw(const struct app *app, pawl_frame frame, pawl_texture screen) {
    if (app->time - checked >= CHECK_SECONDS) {
        checked = app->time;
        if (pawl_glsl_changed(&compiled)) reload(app);
    }
    record(app, frame, screen, good);
}

static void stop(void) { pawl_glsl_free(&compiled); }

int main(int argc, char **argv) {
    const struct app_desc live = {
        .name = "live", .argument = "SHADER.frag", .start = start, .draw = draw, .stop = stop};
    return app_run(argc, argv, &live);
}
