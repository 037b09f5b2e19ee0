#version 450
// Each point is one triangle around a disc.
struct Point { vec2 place; float density; int cluster; };
layout(binding = 0) uniform Style { vec2 screen; float radius, hollow; uint listed; };
layout(binding = 1) readonly buffer Points { Point points[]; };
layout(binding = 2) readonly buffer Marks { uint marks[]; }; // which points to draw, if they are listed
layout(location = 0) out vec2 offset;
layout(location = 1) flat out vec4 paint; // and whether it is hollow
layout(location = 2) flat out ivec2 identity;

void main() {
    uint n = uint(gl_VertexIndex) / 3, corner = uint(gl_VertexIndex) % 3;
    uint index = listed != 0 ? marks[n] : n;
    Point point = points[index];
    vec3 hue = 0.55 + 0.45 * cos(point.cluster * 0.63 + vec3(0, 2.1, 4.2));
    paint = vec4(mix(hue * hue * (0.35 + point.density), vec3(1), 0.3 * pow(point.density, 4)), hollow);
    identity = ivec2(index, point.cluster);
    offset = corner == 0 ? vec2(0, 2) : vec2(corner == 1 ? -1.732 : 1.732, -1);
    gl_Position = vec4(point.place + offset * radius * 2 / screen, 0, 1);
}
