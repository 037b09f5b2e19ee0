#version 450
#extension GL_GOOGLE_include_directive : require
// A point in the middle of one pixel of an 8 by 8 viewport.
#include "slots.glsl"
#ifndef PULL
layout(location = 0) in uint of_vertex;
layout(location = 1) in uint of_instance;
#endif
layout(location = 0) flat out uint word;

void main() {
#ifdef PULL
    uint fetched = read_source(uint(gl_VertexIndex));
#else
    uint fetched = of_vertex + 3u * of_instance;
#endif
#ifdef LONE
    fetched += read_list(uniforms.words.y);
#endif
#ifndef LONE // a back end may take the instance for its own ends where a shader does not see it
    fetched += 64u * uint(gl_InstanceIndex);
#endif
    uint mixed = (fetched + uniforms.words.x + uint(gl_VertexIndex)) * 0x9e3779b1u;
    vec2 pixel = vec2(mixed >> 29, mixed >> 26 & 7u) + 0.5;
    word = mixed;
    gl_Position = vec4(pixel.x / 4.0 - 1.0, 1.0 - pixel.y / 4.0, float((mixed >> 22 & 7u) * 2u + 1u) / 16.0, 1.0);
}
