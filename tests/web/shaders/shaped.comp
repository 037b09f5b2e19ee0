#version 450
layout(local_size_x = 1) in;
layout(constant_id = 7) const uint LENGTH = 2u;
layout(constant_id = 8) const uint WORD = 5u;
layout(binding = 0) buffer Result { uint words[LENGTH]; } result;

void main() { result.words[LENGTH - 1u] = WORD; }
