#version 450
layout(location = 0, component = 2) out vec2 high;
void main() { high = vec2(1); gl_Position = vec4(0); }
