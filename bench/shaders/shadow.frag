#version 450
// Depth only. SDL_GPU wants a fragment shader all the same, so every peer gets this one.
void main() {}
