#version 450
// Covers the viewport with the bits of one attribute, of type TYPE.
layout(location = 3) in TYPE value;
layout(location = 0) flat out uvec4 bits;

void main() {
    bits = TO_BITS(value);
    gl_Position = vec4((gl_VertexIndex & 2) * 2 - 1, (gl_VertexIndex & 1) * 4 - 1, 0.5, 1.0);
}
