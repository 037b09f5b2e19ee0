#version 450
layout(binding = 0) uniform View { vec2 scale, shift; uint linear; };
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 texel;
layout(location = 2) in vec4 color;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

void main() {
    vec3 light = mix(color.rgb / 12.92, pow((color.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, color.rgb));
    tint = linear != 0 ? vec4(light, color.a) : color;
    uv = texel;
    gl_Position = vec4(position * scale + shift, 0, 1);
}
