#version 450
layout(binding = 1) uniform Red { uint red; };
layout(binding = 2) readonly buffer Green { uint green; };
layout(location = 0) in vec2 position;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(red, green, 0, 255) / 255.0;
    gl_Position = vec4(position, 0, 1);
}
