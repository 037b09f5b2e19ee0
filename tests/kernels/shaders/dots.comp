#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require
layout(binding = 0) buffer Dots { uint a, b; int sum, packed, saturated, of_vectors; };

void main() {
    packed = dotPacked4x8EXT(int(a), int(b));
    saturated = dotPacked4x8AccSatEXT(a, int(b), sum);
    of_vectors = dotEXT(ivec2(a & 0xff, 2), ivec2(-3, b & 0xff));
}
