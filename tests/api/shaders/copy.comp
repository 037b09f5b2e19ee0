#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer To { uint words[]; } to;
layout(binding = 1) readonly buffer From { uint words[]; } from;

void main() { to.words[gl_GlobalInvocationID.x] = from.words[gl_GlobalInvocationID.x]; }
