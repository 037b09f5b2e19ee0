#version 450
// A point in a target of 16 by 1 that shows the bits of all four components of an attribute.
#if defined(UINTS)
layout(location = 0) in uvec4 value;
#elif defined(INTS)
layout(location = 0) in ivec4 value;
#else
layout(location = 0) in vec4 floats;
#define value floatBitsToUint(floats)
#endif
layout(binding = 0) uniform Place { uint column; };
layout(location = 0) flat out uvec4 shown;

void main() {
    gl_Position = vec4((float(column) + 0.5) / 8 - 1, 0, 0, 1);
    shown = uvec4(value);
}
