/* Draws one model. */
#ifndef VIEWER_RENDER_H
#define VIEWER_RENDER_H

#include <pawl/pawl.h>

/* The eye looks at the model's middle. */
struct orbit {
    float yaw, pitch, distance;
};
#define FIRST_ORBIT ((struct orbit){.yaw = 0.5f, .pitch = 0.35f, .distance = 13})

/* Loads a file, or with NULL the viewer's own scene, for a shared device. With `plain` it culls nothing and binds
 * textures for each draw, as it must on a device without tables. Says why, if it fails. */
bool render_start(pawl_device gpu, pawl_format screen, const char *path, bool plain);
/* Frames show the textures that have arrived. This waits for the rest. */
void render_wait(void);
void render_frame(pawl_frame frame, pawl_texture screen, struct orbit orbit, double seconds);
/* Before the device is destroyed, with all that was made on it; even if the start failed. */
void render_stop(void);

#endif
