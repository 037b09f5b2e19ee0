#version 450
// Each variant asks for something that some device on SDL lacks.
layout(local_size_x = 1) in;
struct Pair { uint a, b; };
layout(binding = 0) buffer Out { Pair pairs[2]; };

#if defined(NINE)
#define BLOCK(n) layout(binding = n) readonly buffer In##n { uint in##n; };
BLOCK(1) BLOCK(2) BLOCK(3) BLOCK(4) BLOCK(5) BLOCK(6) BLOCK(7)
layout(binding = 8) uniform Eighth { uint in8; };
layout(binding = 9) uniform Ninth { uint in9; };
void main() { pairs[0].a = in1 + in2 + in3 + in4 + in5 + in6 + in7 + in8 + in9; }
#elif defined(LAYERS)
layout(binding = 1, r32ui) readonly uniform uimage2DArray layers;
void main() { pairs[0].a = imageLoad(layers, ivec3(0)).x; }
#elif defined(ARRAY)
layout(binding = 1) readonly buffer In { uint word; } given[2];
void main() { pairs[0].a = given[0].word + given[1].word; }
#else
void main() {
    Pair copy = pairs[0];
    pairs[1] = copy;
}
#endif
