/* A glTF viewer. Drag to turn the model, and scroll to come closer. Start reading at render_frame in render.c. */
#include "common/app.h"
#include "file.h"
#include "render.h"

#include <SDL3/SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { REFUSED = 3 }; /* the exit status of `viewer --try FILE`, once it has said why */

static const char *program;
static struct orbit orbit;

/* assimp crashes on some files, such as one whose skin has no inverse bind matrices, so a child process goes first. */
static bool can_read(const char *path) {
    SDL_Process *child = SDL_CreateProcess((const char *[]){program, "--try", path, NULL}, false);
    int status = -1;
    if (child) SDL_WaitProcess(child, true, &status);
    if (status && status != REFUSED)
        fprintf(stderr, "Cannot load %s: %s\n", path, child ? "assimp crashed on it." : SDL_GetError());
    SDL_DestroyProcess(child);
    return !status;
}

static bool start(const struct app *app) {
    orbit = FIRST_ORBIT;
    if (app->argument && !can_read(app->argument)) return false;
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
    if (argc == 3 && SDL_strcmp(argv[1], "--try") == 0) _Exit(file_read(argv[2]) ? 0 : REFUSED);
    program = argv[0];
    return app_run(argc, argv,
                   &(struct app_desc){.name = "viewer",
                                      .argument = "FILE.glb",
                                      .start = start,
                                      .draw = draw,
                                      .event = event,
                                      .quit = render_stop,
                                      .shared = true});
}
