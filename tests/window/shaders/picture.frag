#version 450
// Each quarter of the target gets one texel of the palette.
layout(binding = 0) uniform sampler2D palette;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() { color = textureLod(palette, floor(place * 2.0) * 0.5 + 0.25, 0.0); }
