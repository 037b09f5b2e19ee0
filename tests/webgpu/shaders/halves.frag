#version 450
layout(binding = 0) buffer To { uint word; } to;
layout(binding = 1) uniform From { uint word; } from;
layout(location = 0) out vec4 color;

void main() {
    to.word = from.word + 1u;
    color = vec4(1);
}
