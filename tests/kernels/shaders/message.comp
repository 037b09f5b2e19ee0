#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 64) in;
layout(binding = 0) devicecoherent buffer Mail { uint posted, sum; uvec2 letters[64]; };
shared uint untouched[64];

// The last invocation to post reads all the letters.
void main() {
    const uint i = gl_LocalInvocationIndex;
    letters[i] = uvec2(i, 1 + untouched[63 - i]);
    if (atomicAdd(posted, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease) < 63) return;
    for (uint j = 0; j < 64; j++) sum += letters[j].x + letters[j].y;
}
