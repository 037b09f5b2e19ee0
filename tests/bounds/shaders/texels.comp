#version 450
// Notes the colours that it can fetch from wild places and levels, and stores at those places too.
layout(binding = 0) uniform sampler2D sampled;
layout(binding = 1, r32ui) uniform writeonly uimage2D stored;
layout(binding = 2) buffer Seen { uint seen; };

void peek(int i) {
    vec4 texels = texelFetch(sampled, ivec2(i, 0), 0) + texelFetch(sampled, ivec2(0, i), 0) + texelFetch(sampled, ivec2(0), i);
    seen |= uint(texels.r > 0) | uint(texels.g > 0) << 1;
    imageStore(stored, ivec2(i, 0), uvec4(1));
    imageStore(stored, ivec2(0, i), uvec4(1));
}

void main() {
    int zero = int(seen);
    for (int i = zero; i < 300; i++) {
        peek(i);
        peek(-i);
        peek((1 << i % 32) + i / 32);
    }
}
