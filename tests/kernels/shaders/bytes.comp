#version 460
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer Bytes { uint8_t bytes[]; };

void main() {
    const uint i = gl_LocalInvocationIndex;
    if (i < bytes.length()) bytes[i] = uint8_t(uint(bytes[i]) + bytes.length());
}
