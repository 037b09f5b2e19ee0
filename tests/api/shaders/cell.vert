#version 450
// Any three vertices in a row cover one pixel of a target 64 by 1: `place.cell` plus the instance.
layout(binding = 1) uniform Place { uint cell; uint tag; } place;
layout(location = 0) flat out uvec4 bits;

void main() {
    int corner = gl_VertexIndex % 3;
    float x = float(place.cell + uint(gl_InstanceIndex)) + (corner == 1 ? 1.4 : 0.0);
    bits = uvec4(place.tag, gl_VertexIndex / 3, gl_InstanceIndex, 1);
    gl_Position = vec4(x / 32.0 - 1.0, corner == 2 ? 3.0 : -1.0, 0.5, 1.0);
}
