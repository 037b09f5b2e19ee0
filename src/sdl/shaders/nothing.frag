#version 450
// SDL wants a fragment shader in every pipeline.
void main() {}
