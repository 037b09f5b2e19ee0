#version 460
// As word.vert, plus the draw's number, which merging would change.
layout(location = 0) in uint word;
layout(binding = 0) uniform Place { uint column; };
layout(location = 0) flat out uint shown;

void main() {
    gl_Position = vec4((float(column) + 0.5) / 8 - 1, 0, 0, 1);
    shown = word + gl_DrawID;
}
