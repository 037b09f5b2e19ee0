#version 450
// Twelve texels and the layer's colour, added up as bytes.
layout(set = 2, binding = 0) uniform sampler2D noise;
layout(location = 0) flat in vec4 color;
layout(location = 1) flat in float tint;
layout(location = 0) out vec4 pixel;

void main()
{
    vec4 sum = round((color + tint) * 255);
    for (int tap = 0; tap < 12; tap++) sum += round(textureLod(noise, (gl_FragCoord.xy + tap * vec2(5, 3)) / 1024, 0) * 255);
    pixel = vec4(uvec4(sum) & 255) / 255;
}
