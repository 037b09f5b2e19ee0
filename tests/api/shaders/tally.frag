#version 450
layout(binding = 0) buffer Tally { uint pixels; } tally;
layout(location = 0) out vec4 result;

void main() {
    atomicAdd(tally.pixels, 1u);
    result = vec4(1.0);
}
