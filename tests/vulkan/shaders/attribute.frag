#version 450
layout(location = 0) flat in uvec4 shown;
layout(location = 0) out uvec4 pixel;

void main() { pixel = shown; }
