#version 450
// Each load must stay before the barrier that follows it.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Result { uint values[64]; } result;
shared uint tile[64];

void main() {
    uint i = gl_LocalInvocationIndex;
    tile[i] = i;
    barrier();
    uint opposite = tile[63u - i];
    barrier();
    tile[i] = 100u;
    barrier();
    result.values[i] = opposite + tile[63u - i];
}
