#version 450
layout(binding = 0) uniform Moment { float phase, aspect; };
layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 color;

// A Julia set, lit by the distance to it.
void main() {
    vec2 c = vec2(-0.77, 0.16) + 0.03 * vec2(-cos(phase), sin(phase)), z = clip * vec2(aspect, 1) * 0.95;
    float slope = 1, steps = 0;
    for (; steps < 120 && dot(z, z) < 256; steps++) {
        slope *= 2 * length(z);
        z = vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    }
    float size = max(length(z), 1), away = size * log(size) / max(slope, 1e-20);
    vec3 light = vec3(1, 0.5, 0.14) / (1 + away * 1500) + vec3(0.01, 0.1, 0.22) / (1 + away * 40);
    color = vec4(light, 1);
}
