#version 450
layout(binding = 0) uniform Place { vec2 screen, corner, size; float radius; };
layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec3 shape;

void main() {
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    shape = vec3(size, radius);
    gl_Position = vec4(((corner + uv * size) / screen * 2 - 1) * vec2(1, -1), 0, 1);
}
