#version 450
// Each texel plus twice another, as bytes. The sampler repeats.
layout(set = 2, binding = 0) uniform sampler2D before;
layout(set = 3, binding = 0, std140) uniform Post { ivec4 offset; };
layout(location = 0) out vec4 pixel;

uvec4 bytes_at(vec2 at) { return uvec4(round(textureLod(before, at / textureSize(before, 0), 0) * 255)); }

void main()
{
    pixel = vec4(bytes_at(gl_FragCoord.xy) + 2 * bytes_at(gl_FragCoord.xy + offset.xy) & 255) / 255;
}
