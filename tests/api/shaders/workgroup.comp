#version 450
// Reads shared memory that it has not written, and then leaves rubbish there.
layout(local_size_x = 16) in;
layout(binding = 0) buffer Seen { uint words[]; } seen;
shared uint memory[16];

void main() {
    seen.words[gl_GlobalInvocationID.x] = memory[15u - gl_LocalInvocationIndex];
    barrier();
    memory[gl_LocalInvocationIndex] = 0xdeadu;
}
