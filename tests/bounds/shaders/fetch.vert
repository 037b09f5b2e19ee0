#version 450
// A point that lights red for a word that is the draw's own, and green for any other but 0.
layout(location = 0) in uint word;
layout(location = 0) out vec4 color;

void main() {
    gl_Position = vec4(0, 0, 0, 1);
    color = vec4(word == 1, word > 1, 0, 0);
}
