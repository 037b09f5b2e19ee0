#version 450
// Replaces each index with what it finds in the table.
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 4) in;
layout(binding = 0, std430) buffer Words { uint words[]; };
#if defined(BUFFERS)
layout(binding = 1, std430) readonly buffer Member { uint first; } members[];
#elif defined(SEPARATE)
layout(binding = 1) uniform texture2D textures[];
layout(binding = 2) uniform sampler samplers[];
#else
layout(binding = 1) uniform sampler2D textures[];
#endif

void main() {
    uint at = gl_GlobalInvocationID.x, index = words[at];
#if defined(BUFFERS)
    words[at] = members[nonuniformEXT(index)].first;
#elif defined(SEPARATE)
    words[at] = packUnorm4x8(textureLod(nonuniformEXT(sampler2D(textures[min(index + 1, 1)], samplers[index])), vec2(1.25, 0.5), 0));
#else
    words[at] = packUnorm4x8(textureLod(textures[nonuniformEXT(index)], vec2(0.5), 0));
#endif
}
