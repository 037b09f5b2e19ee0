#version 450
// A texture, and a buffer in each of SDL's slots.
layout(local_size_x = 1) in;
#define BLOCK(n) layout(binding = n) readonly buffer In##n { uint in##n; };
BLOCK(0) BLOCK(1) BLOCK(2) BLOCK(3) BLOCK(4) BLOCK(5) BLOCK(6)
layout(binding = 7) uniform Last { uint in7; };
layout(binding = 8) uniform sampler2D image;
layout(binding = 9) buffer Out { uint sum; };

void main() { sum = in0 + in1 + in2 + in3 + in4 + in5 + in6 + in7 + packUnorm4x8(texelFetch(image, ivec2(0), 0)); }
