#include "common/matrix.h"

#include <math.h>
#include <string.h>

void matrix_camera(float out[4][4], const float eye[3], const float target[3], float fov, float aspect) {
    const float nearest = 0.5f, zoom = 1 / tanf(fov / 2); /* there is no far plane */
    const float x = target[0] - eye[0], y = target[1] - eye[1], z = target[2] - eye[2];
    const float level = hypotf(x, z), distance = hypotf(level, y);
    const float ahead[3] = {x / distance, y / distance, z / distance};
    const float right[3] = {-z / level, 0, x / level};
    const float up[3] = {-right[2] * ahead[1], level / distance, right[0] * ahead[1]};

    memcpy(out[3], (float[4]){0, 0, -nearest, 0}, sizeof out[3]);
    for (int i = 0; i < 3; i++) {
        memcpy(out[i], (float[4]){right[i] * zoom / aspect, up[i] * zoom, ahead[i], ahead[i]}, sizeof out[i]);
        for (int row = 0; row < 4; row++) out[3][row] -= out[i][row] * eye[i];
    }
}

void matrix_turn(float out[4][4], float yaw, float pitch) {
    const float cy = cosf(yaw), sy = sinf(yaw), cp = cosf(pitch), sp = sinf(pitch);
    const float turn[4][4] = {{cy, sy * sp, -sy * cp, 0}, {0, cp, sp, 0}, {sy, -cy * sp, cy * cp, 0}, {0, 0, 0, 1}};
    memcpy(out, turn, sizeof turn);
}
