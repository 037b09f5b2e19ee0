#version 450
#extension GL_EXT_debug_printf : require
layout(binding = 0) uniform Job { ivec4 asked; vec4 colors[2]; };
layout(location = 0) out vec4 color;

void main() {
    const bool is_chosen = ivec2(gl_FragCoord.xy) == ivec2(3, 1);
    if (is_chosen && asked.y != 0) debugPrintfEXT("at %.1v2f", gl_FragCoord.xy);
    color = colors[is_chosen ? asked.y : 0];
}
