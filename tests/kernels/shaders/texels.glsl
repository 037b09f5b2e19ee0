#version 460
// Copies texels to plain vectors, and other vectors to texels.
layout(local_size_x = 4) in;
layout(binding = 0) buffer Values { VECTOR read[4], written[4]; int count; };
layout(binding = 1, FORMAT) uniform IMAGE texels;

void main() {
    const int i = int(gl_LocalInvocationIndex);
    read[i] = imageLoad(texels, i);
    imageStore(texels, 4 + i, written[i]);
    count = imageSize(texels);
}
