#version 450
// Each channel comes from another texture. The separate pair lies between the others, but takes SDL's last slot.
layout(binding = 0) uniform sampler2D red;
layout(binding = 1) uniform texture2D green;
layout(binding = 2) uniform sampler any;
layout(binding = 3) uniform sampler2D blue;
layout(location = 0) out vec4 pixel;

void main() {
    vec2 at = vec2(0.5);
    pixel = vec4(texture(red, at).r, texture(sampler2D(green, any), at).g, texture(blue, at).b, 1);
}
