#version 450
// A vertex may be shaded more than once, so each writes a word of its own.
layout(binding = 1) uniform Stamp { uint first, word; } stamp;
layout(binding = 2) buffer Stamps { uint words[]; } stamps;

void main() {
    stamps.words[stamp.first + gl_VertexIndex] = stamp.word + gl_VertexIndex;
    gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex >> 1, 0.5, 1.0);
}
