#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Counter { uint total; };

void main() {
    debugPrintfEXT("id %u", gl_GlobalInvocationID.x);
    atomicAdd(total, 1);
}
