#version 450
// One triangle over the whole target.
layout(location = 0) out vec2 clip;

void main() {
    clip = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1;
    gl_Position = vec4(clip, 1, 1);
}
