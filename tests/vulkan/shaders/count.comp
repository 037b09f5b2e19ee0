#version 450
// Adds the number of workgroups to a word.
layout(binding = 0) buffer Total { uint total; };

void main() { atomicAdd(total, 1); }
