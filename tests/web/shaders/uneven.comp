#version 450
// naga takes this, and a browser does not: it cannot see that all invocations reach the barrier.
layout(local_size_x = 4) in;
layout(binding = 0) buffer Result { uint words[]; } result;

void main() {
    if (gl_WorkGroupID.x == 0u) barrier();
    result.words[1u + gl_LocalInvocationIndex] = 1u;
}
