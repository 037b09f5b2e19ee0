#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { ivec4 sizes[5]; float diagonal; } result;
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2) uniform samplerCubeArray cubes;
layout(binding = 3) uniform sampler2DArray only_sides;
layout(binding = 4, rgba8) uniform writeonly image2DArray stored;

ivec3 size_of(sampler2DArray image, int level) { return textureSize(image, level); }

void main() {
    result.sizes[0] = ivec4(size_of(layers, 1), 0);
    result.sizes[1] = ivec4(textureSize(cubes, 0), textureSize(layers, 0).z);
    result.sizes[2] = textureSize(only_sides, 0).yxxy;
    result.sizes[3] = textureSize(layers, 0).zyxz;
    result.sizes[4] = imageSize(stored).xyzz;
    imageStore(stored, ivec3(0), vec4(1));
    result.diagonal = length(vec3(textureSize(layers, 0)));
}
