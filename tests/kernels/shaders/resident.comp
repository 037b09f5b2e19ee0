#version 460
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) buffer Result { uint texel, is_resident; };
layout(binding = 1) uniform sampler2D image;

void main() {
    vec4 color;
    is_resident = uint(sparseTexelsResidentARB(sparseTexelFetchARB(image, ivec2(1), 0, color)));
    texel = packUnorm4x8(color);
}
