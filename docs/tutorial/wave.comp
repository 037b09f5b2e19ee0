#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Heights { float heights[]; };
layout(binding = 1) uniform Params { int shift; };

void main() {
    int bar = int(gl_GlobalInvocationID.x);
    heights[bar] = float(abs((bar + shift) % 8 - 4)) / 4;
}
