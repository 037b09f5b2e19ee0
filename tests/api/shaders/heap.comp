#version 450
// Replaces each index with the sum of what it finds in the heaps.
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 4) in;
layout(binding = 0, std430) buffer Words { uint words[]; };
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap) uniform sampler samplers[];
layout(descriptor_heap) readonly buffer Member { uint first; } members[];

void main() {
    uint at = gl_GlobalInvocationID.x, index = words[at];
    words[at] = packUnorm4x8(textureLod(sampler2D(textures[index], samplers[index]), vec2(1.25, 0.5), 0)) + members[index].first;
}
