/* Runs an example: in a window, or with `--frames N --png FILE` without a display.
 *
 * An example checks few calls. A failure gives a handle of none, which spoils the frame that uses it, and the first
 * frame that cannot be submitted ends the program. What it uses outside a frame, such as a ring or a buffer that it
 * maps, would spoil none, so `start` checks those. */
#ifndef EXAMPLES_APP_H
#define EXAMPLES_APP_H

#include <pawl/pawl.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pointer {
    float x, y; /* in pixels from the top left */
    bool down;
};

struct app {
    pawl_device gpu;
    pawl_format format;     /* of the screen */
    uint32_t width, height; /* of the screen, in this frame */
    const char *argument;   /* from the command line, or NULL */
    bool headless;
    uint32_t frame, frames; /* this one's number, and how many there will be; 0: until the window is closed */
    float time, step;       /* in seconds. When headless, a frame is 1/60 of one, so every run gives the same picture */
    struct pointer pointer;
};

union SDL_Event;

struct app_desc {
    const char *name;
    const char *argument; /* how the usage line names the example's one optional argument, if it has one */
    /* For an example that is headless unless it gets --window. Its argument names the picture. */
    const char *default_png;
    pawl_color_space color_space;
    bool (*start)(const struct app *app); /* says why, if it fails */
    void (*draw)(const struct app *app, pawl_frame frame, pawl_texture screen);
    void (*event)(const union SDL_Event *event); /* optional, like the next */
    void (*stop)(void); /* after the device is destroyed, with all that it held, even if `start` failed */
    void (*quit)(void); /* optional; the same, but before the device is destroyed */
    bool shared;        /* other threads use the device too */
};

/* Returns the exit status. */
int app_run(int argc, char **argv, const struct app_desc *desc);

/* A pipeline from two shaders and the rest of its state. */
pawl_pipeline app_pipeline(pawl_device gpu, const pawl_shader_desc *vertex, const pawl_shader_desc *fragment,
                           pawl_pipeline_desc state);
pawl_pipeline app_compute(pawl_device gpu, const pawl_shader_desc *shader);

/* Seconds since some moment. */
double app_clock(void);
/* Reads a count from 1 to a million. */
bool app_parse_count(const char *text, uint32_t *count);

#ifdef __cplusplus
}
#endif

#endif
