#version 450
// Constants that size the workgroup and two arrays, bound a loop around a barrier, and feed other constants.
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int ROUNDS = 1;
layout(constant_id = 2) const float SCALE = 1.0;
layout(constant_id = 3) const bool REVERSED = false;
const int TWICE = 2 * ROUNDS + 1;
const ivec2 PAIR = ivec2(ROUNDS, 100);

layout(binding = 0) buffer Result { int words[]; } result;
shared int tile[2][gl_WorkGroupSize.x];

int sum(int seed) {
    int own[TWICE], total = 0;
    for (int i = 0; i < TWICE; i++) own[i] = seed + i;
    for (int i = 0; i < own.length(); i++) total += own[i];
    return total;
}

void main() {
    const uvec2 at = gl_LocalInvocationID.xy;
    for (int i = 0; i < ROUNDS; i++) {
        tile[at.y][at.x] += int(gl_LocalInvocationIndex);
        barrier();
    }
    const int seen = tile[at.y][REVERSED ? gl_WorkGroupSize.x - 1u - at.x : at.x];
    result.words[gl_LocalInvocationIndex] = int(SCALE * float(sum(seen))) + PAIR[at.y];
}
