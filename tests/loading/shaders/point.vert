#version 450
layout(location = 0) in vec3 position;
layout(location = 0) out vec4 color;

void main() { gl_Position = color = vec4(position, 1); }
