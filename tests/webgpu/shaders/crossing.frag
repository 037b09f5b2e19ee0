#version 450
layout(location = 0) in Parts { vec2 column; float list[2]; } parts;
layout(location = 3, component = 0) in float low;
layout(location = 3, component = 2) in vec2 high;
layout(location = 4) flat in float corner;
layout(location = 0) out vec4 colors[2];

void main() {
    if (gl_FragCoord.x > 1) discard;
    colors[0] = vec4(parts.list[0], parts.list[1], parts.column) / 255;
    colors[1] = vec4(low, high, corner) / 255;
}
