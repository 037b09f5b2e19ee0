#version 450
// The harness puts another number in place of MARK for each pipeline, so each has to be compiled.
const uint MARK = 0x5a17c0deu;
layout(location = 0) flat in vec4 color;
layout(location = 1) flat in float tint;
layout(location = 0) out vec4 pixel;

void main()
{
    uint x = uint(round((color.r + tint) * 255)) ^ MARK;
    for (uint i = 0; i < 16; i++) {
        x = (x + i + 1) * 0x9e3779b1u;
        x = (x ^ x >> 15) * 0x2c9277b5u;
        x ^= x >> 13;
    }
    pixel = unpackUnorm4x8(x);
}
