#version 450
layout(binding = 0) readonly buffer Stored { vec4 color; } stored;
layout(location = 0) out vec4 result;

void main() { result = stored.color; }
