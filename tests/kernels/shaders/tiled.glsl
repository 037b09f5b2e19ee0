#version 460
layout(constant_id = 0) const uint SIZE = 1;
layout(binding = 0) buffer Result { uint count; };
shared uint tile[SIZE / 4];

void main() { count = tile.length() + tile[count]; }
