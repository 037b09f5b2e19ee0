#version 450
#extension GL_EXT_debug_printf : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Job { int minus; uint word; float real; };

void main() {
    debugPrintfEXT("%ul %lx %ld %.10f", uint64_t(word) << 32, uint64_t(word) << 36, int64_t(minus) << 32, double(real) / 3);
}
