#version 450
layout(binding = 0) buffer Given { uint given; };
layout(location = 0) out vec4 color;

void main() {
#ifdef WRITES
    given = 1;
#endif
    color = unpackUnorm4x8(given);
    gl_Position = vec4((gl_VertexIndex & 2) * 2 - 1, (gl_VertexIndex & 1) * 4 - 1, 0, 1);
}
