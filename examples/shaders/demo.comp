#version 450
#include "demo.glsl"
layout(local_size_x = 100) in;
layout(binding = 1) readonly buffer Places { vec2 places[]; };
layout(binding = 2) buffer Columns { Column columns[]; };

// Rings that spread from one spot, on a slow swell that grows into hills far away.
float height(vec2 at) {
    float r = distance(at, vec2(3, -27));
    float rings = 2.6 * cos(r * 0.46 - time * 1.4 + 0.3) / (1 + r * r * 0.0016) + 3 * exp(-r * r * 0.05);
    float swell = sin(at.x * 0.13 + at.y * 0.07 + time * 0.5 + 2.5) * sin(at.y * 0.15 - at.x * 0.04 + time * 0.3);
    return rings + swell * (0.8 + r * 0.05);
}

void main() {
    vec2 at = places[gl_GlobalInvocationID.x];
    float ground = height(at), jitter = 0.22 * sin(at.x * 12.9 + at.y * 7.3) * sin(at.x * 5.1 - at.y * 9.7);
    float shadow = -100, around = 0;
    for (int i = 1; i <= 16; i++) {
        shadow = max(shadow, height(at + SUN.xz * i * 1.3) - SUN.y * i * 1.3);
        around += height(at + vec2(cos(i * 2.4), sin(i * 2.4)) * i * 0.35) / 16;
    }
    float lowest = ground, top = ground + jitter;
    for (int i = 0; i < 6; i++) lowest = min(lowest, height(at + vec2(cos(i * 1.0472), sin(i * 1.0472))));
    columns[gl_GlobalInvocationID.x] = Column(vec3(at.x, top, at.y), top - lowest + 0.45, shadow, around - top);
}
