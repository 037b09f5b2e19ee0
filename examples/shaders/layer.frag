#version 450
layout(binding = 1) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec3 shape; // width, height and the corners' radius
layout(location = 0) out vec4 color;

void main() {
    float radius = max(shape.z, 0.5);
    float outside = length(max((abs(uv - 0.5) - 0.5) * shape.xy + radius, 0)) - radius;
    color = texture(image, uv) * clamp(0.5 - outside, 0, 1);
}
