#version 450
// Leaves target 1 out, and gives target 2 the channels in reverse.
layout(binding = 0) uniform Paint { vec4 color; } paint;
layout(location = 0) out vec4 first;
layout(location = 2) out vec4 third;

void main() {
    first = paint.color;
    for (int i = 0; i < 4; i++) third[i] = first[3 - i];
}
