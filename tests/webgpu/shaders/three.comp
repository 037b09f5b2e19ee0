#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Sum { uint sum; };
layout(binding = 1) uniform sampler2D a;
layout(binding = 2) uniform sampler2D b;
layout(binding = 3) uniform sampler2D c;

void main() {
    vec2 at = vec2(0.5);
    sum += uint(textureLod(a, at, 0).r + textureLod(b, at, 0).r + textureLod(c, at, 0).r);
}
