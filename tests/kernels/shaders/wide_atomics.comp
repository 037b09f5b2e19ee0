#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Totals { uint64_t sum, shared_sum; int64_t least; };
shared uint64_t partial;

void main() {
    const uint64_t own = uint64_t(gl_LocalInvocationIndex) << 30;
    atomicAdd(sum, own);
    atomicAdd(partial, own);
    atomicMin(least, -int64_t(own));
    barrier();
    if (gl_LocalInvocationIndex == 0) shared_sum = partial;
}
