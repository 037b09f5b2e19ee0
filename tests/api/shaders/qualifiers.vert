#version 450
// Passes one value on in every shape. Only the fragment shader says how to interpolate it, and that is what counts.
layout(location = 0) in vec4 position;
layout(location = 1) in vec2 value;

layout(location = 0) out vec2 plain;
layout(location = 1) out vec2 variable;
layout(location = 2) out vec2 linear;
layout(location = 3) out Block { vec2 member; vec2 held; } block;
layout(location = 5) out float elements[2];
layout(location = 7) out mat2 matrix;
layout(location = 9, component = 1) out float low;
layout(location = 9, component = 3) out float high;
layout(location = 10) centroid noperspective out vec2 overruled;
invariant gl_Position;

void main() {
    gl_Position = position;
    plain = variable = linear = block.member = block.held = overruled = value;
    elements[0] = low = value.x;
    elements[1] = high = value.y;
    matrix = mat2(value.x, 0, 0, value.y);
}
