#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) in f16vec2 tint;
layout(location = 1) in int16_t level;
layout(location = 0) out Passed { f16mat2 tints; flat int16_t levels[2]; float plain; } passed;
layout(location = 5) out float16_t whole;

void main() {
    gl_Position = vec4(gl_VertexIndex / 2 * 4 - 1, gl_VertexIndex % 2 * 4 - 1, 0, 1);
    passed.tints = f16mat2(tint.yx, tint);
    passed.levels = int16_t[](0s, level);
    passed.plain = modf(tint.x + 1.0hf, whole);
}
