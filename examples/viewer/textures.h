/* A model's images as textures. Workers decode them and make them on the shared device, while frames are drawn. */
#ifndef VIEWER_TEXTURES_H
#define VIEWER_TEXTURES_H

#include "model.h"

/* Keeps `table`, unless it is none, filled with them. The model must last until textures_stop. Says why, if it fails.
 */
bool textures_start(pawl_device gpu, const struct model *model, pawl_table table);
/* Returns when every image has arrived or failed. */
void textures_wait(void);
/* Binds a material's five. One that has not arrived, or cannot be read, leaves the material's own colour. */
void textures_bind(pawl_pass pass, const material *look);
void textures_stop(void);

#endif
