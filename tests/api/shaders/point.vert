#version 450
// A white point on pixel (2, 1) of a target 8 by 4.
layout(constant_id = 0) const float SIZE = 1;
layout(location = 0) out vec4 color;

void main() {
    gl_Position = vec4(-0.375, 0.25, 0, 1);
    gl_PointSize = SIZE;
    color = vec4(1);
}
