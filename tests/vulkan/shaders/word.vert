#version 450
// A point in a target of 16 by 1, at the column that the block and the instance give, showing the vertex's word.
layout(location = 0) in uint word;
layout(binding = 0) uniform Place { uint column; };
layout(location = 0) flat out uint shown;

void main() {
    gl_Position = vec4((float(column + gl_InstanceIndex) + 0.5) / 8 - 1, 0, 0, 1);
    shown = word;
}
