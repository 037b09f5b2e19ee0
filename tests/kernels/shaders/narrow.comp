#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;
struct Item { int8_t a; uint8_t b; int16_t c; f16vec3 d; u8vec2 e; uint f; };
layout(binding = 0) buffer Items { Item items[4]; };
layout(push_constant) uniform Step { uint8_t unused; int8_t by; };

void main() {
    const uint i = gl_LocalInvocationIndex;
    items[i].a += by;
    items[i].c = int16_t(items[i].a) * int16_t(items[i].b);
    items[i].d = items[i].d.zxy * 2.0hf;
    items[i].e[i % 2] = uint8_t(items[i].f++);
}
