#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) in Passed { f16mat2 tints; flat int16_t levels[2]; float plain; } passed;
layout(location = 5) in float16_t whole;
layout(location = 0) out f16vec4 color;

void main() {
    const f16mat2 tints = passed.tints;
    color.rg = tints[1];
    color.b = float16_t(passed.levels[int(whole)] / -255.0);
    color.a = float16_t(passed.plain) + color.g;
}
