#version 450
layout(location = 0) out float ink;

void main() { ink = 1; }
