#version 450
// Adds to each byte of the source, modulo 256.
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform Effect { uint add; } effect;
layout(location = 0) out vec4 color;

void main() {
    uvec4 bytes = uvec4(round(texelFetch(source, ivec2(gl_FragCoord.xy), 0) * 255.0));
    color = vec4((bytes + effect.add) & 255u) / 255.0;
}
