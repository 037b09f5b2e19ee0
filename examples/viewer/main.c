/* A glTF viewer. Drag to turn the model, and scroll to come closer. Start reading at render_frame in render.c. */
#include "common/app.h"
#include "render.h"

#include <SDL3/SDL.h>
#include <math.h>

static struct orbit orbit;

static bool start(const struct app *app) {
    orbit = FIRST_ORBIT;
    return render_start(app->gpu, app->format, app->argument, false);
}

static void draw(const struct app *app, pawl_frame frame, pawl_texture screen) {
    if (app->headless && app->frame + 1 == app->frames) render_wait();
    render_frame(frame, screen, orbit, app->time);
}

static void event(const SDL_Event *e) {
    if (e->type == SDL_EVENT_MOUSE_MOTION && e->motion.state & SDL_BUTTON_LMASK) {
        orbit.yaw -= e->motion.xrel / 200;
        orbit.pitch = SDL_clamp(orbit.pitch + e->motion.yrel / 200, -1.5f, 1.5f);
    }
    if (e->type == SDL_EVENT_MOUSE_WHEEL) orbit.distance = SDL_clamp(orbit.distance * powf(0.9f, e->wheel.y), 0.6f, 60);
    if (e->type == SDL_EVENT_KEY_DOWN && e->key.key == SDLK_ESCAPE) SDL_PushEvent(&(SDL_Event){.type = SDL_EVENT_QUIT});
}

int main(int argc, char **argv) {
    return app_run(argc, argv,
                   &(struct app_desc){.name = "viewer",
                                      .argument = "FILE.glb",
                                      .start = start,
                                      .draw = draw,
                                      .event = event,
                                      .quit = render_stop,
                                      .shared = true});
}
