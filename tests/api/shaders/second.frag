#version 450
// The second source has the channels in reverse.
layout(binding = 0) uniform Paint { vec4 color; } paint;
layout(location = 0, index = 0) out vec4 first;
layout(location = 0, index = 1) out vec4 second;

void main() {
    first = paint.color;
    second = paint.color.abgr;
}
