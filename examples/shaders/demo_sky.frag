#version 450
#include "demo.glsl"
layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 color;

void main() {
    // The camera's rows are its axes, scaled by its zoom.
    mat4 rows = transpose(camera);
    vec3 right = rows[0].xyz, up = rows[1].xyz;
    color = expose(sky(normalize(rows[3].xyz + right * clip.x / dot(right, right) + up * clip.y / dot(up, up))));
}
