#version 450
// Each column shows the entry of its number.
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 1) uniform sampler2D textures[];
layout(location = 0) out vec4 result;

void main() { result = textureLod(textures[nonuniformEXT(int(gl_FragCoord.x))], vec2(0.5), 0); }
