#version 460
#extension GL_EXT_shader_atomic_float : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Totals { float sum, shared_sum, swapped, was; };
shared float partial;

void main() {
    atomicAdd(sum, gl_LocalInvocationIndex * 0.5);
    atomicAdd(partial, gl_LocalInvocationIndex * 0.25);
    barrier();
    if (gl_LocalInvocationIndex > 0) return;
    shared_sum = partial;
    was = atomicExchange(swapped, 2.5);
}
