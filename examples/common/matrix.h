/* Matrices by column, as shaders take them. */
#ifndef EXAMPLES_MATRIX_H
#define EXAMPLES_MATRIX_H

#define TAU 6.2831853f

/* From the world to clip space, for an upright camera. `fov` is the vertical angle of view. */
void matrix_camera(float out[4][4], const float eye[3], const float target[3], float fov, float aspect);
/* A turn about y, then one about x. */
void matrix_turn(float out[4][4], float yaw, float pitch);

#endif
