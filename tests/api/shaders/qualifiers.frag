#version 450
// Writes the input that `shown` chooses.
#ifndef SAMPLING
#define SAMPLING centroid
#endif
layout(location = 0) in vec2 plain;
layout(location = 1) SAMPLING in vec2 variable;
layout(location = 2) SAMPLING noperspective in vec2 linear;
layout(location = 3) in Block { SAMPLING vec2 member; flat vec2 held; } block;
layout(location = 5) SAMPLING in float elements[2];
layout(location = 7) SAMPLING in mat2 matrix;
layout(location = 9, component = 1) SAMPLING in float low;
layout(location = 9, component = 3) SAMPLING in float high;
layout(location = 10) in vec2 overruled;
layout(binding = 0) uniform Choice { uint shown; };
layout(location = 0) out vec4 color;

void main() {
    const vec2 inputs[] = {variable, block.member, vec2(elements[0], elements[1]), vec2(matrix[0][0], matrix[1][1]),
                           vec2(low, high), linear, block.held, plain, overruled};
    color = vec4(inputs[shown], 0, 1);
}
