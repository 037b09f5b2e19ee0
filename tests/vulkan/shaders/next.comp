#version 450
layout(binding = 0) readonly buffer From { uint from; };
layout(binding = 1) writeonly buffer To { uint to; };

void main() { to = from + 1; }
