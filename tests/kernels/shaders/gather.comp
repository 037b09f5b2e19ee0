#version 460
layout(binding = 0) buffer Values { vec4 four, moved; ivec2 offset; };
layout(binding = 1) uniform sampler2D image;

void main() {
    const ivec2 offsets[] = {{0, 0}, {2, 0}, {0, 3}, {3, 1}};
    four = textureGatherOffsets(image, vec2(0.25), offsets);
    moved = textureGatherOffset(image, vec2(0.25), offset);
}
