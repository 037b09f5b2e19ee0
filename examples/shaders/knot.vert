#version 450
// A tube along a trefoil, made from the vertex's number: two triangles for each cell of a grid.
const int ALONG = 256, AROUND = 16;
const float TAU = 6.2831853;
layout(binding = 0) uniform Scene { mat4 camera, model; };
layout(location = 0) out vec3 facing;

vec3 ring(float t) { return vec3(cos(2 * t), sin(2 * t), 0); }
vec3 curve(float t) { return ring(t) * (1.9 + 0.85 * cos(3 * t)) + vec3(0, 0, sin(3 * t)); }

void main() {
    int cell = gl_VertexIndex / 6, corner = gl_VertexIndex % 3 + gl_VertexIndex % 6 / 3;
    float t = TAU * (cell / AROUND + corner / 2) / ALONG, angle = TAU * (cell % AROUND + corner % 2) / AROUND;
    vec3 ahead = normalize(curve(t + 0.01) - curve(t - 0.01)), side = normalize(cross(ahead, ring(t)));
    vec3 normal = side * cos(angle) + cross(ahead, side) * sin(angle);
    facing = (model * vec4(normal, 0)).xyz;
    gl_Position = camera * model * vec4(curve(t) + 0.55 * normal, 1);
}
