#version 450
#extension GL_EXT_debug_printf : require
layout(binding = 0) uniform Job { ivec4 asked; vec4 colors[2]; };

void main() {
    const bool is_chosen = gl_VertexIndex == 2 && gl_InstanceIndex == 1;
    if (is_chosen && asked.x != 0) debugPrintfEXT("corner %d", asked.x);
    gl_Position = vec4(gl_VertexIndex / 2 * 4 - 1, gl_VertexIndex % 2 * 4 - 1, colors[is_chosen ? asked.x : 0].b, 1);
}
