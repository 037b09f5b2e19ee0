#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer To { uint word; } to;
layout(binding = 1) uniform From { uint word; } from;

void main() { to.word = from.word + 1u; }
