#version 450
layout(location = 0) in float height;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    vec2 place = vec2((gl_InstanceIndex + corner.x) / 16, corner.y * height);
    gl_Position = vec4(place * 2 - 1, 0, 1);
}
