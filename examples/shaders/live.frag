#version 450
// Run `live`, change something here, and save.
layout(binding = 0) uniform Inputs { float time, aspect; vec2 pointer; };
layout(location = 0) in vec2 clip; // from -1 to 1 with y up, as the pointer is
layout(location = 0) out vec4 color;

const int THREADS = 24;

void main() {
    vec2 p = clip * vec2(aspect, 1);
    vec3 light = vec3(0.002, 0.003, 0.012);
    for (int i = 0; i < THREADS; i++) {
        float k = float(i) / THREADS;
        float y = 0.4 * sin(p.x * 1.3 + time * 0.6 + k * 2.2) + 0.25 * sin(p.x * 2.3 - time * 0.4 + k * 5);
        vec3 hue = 0.55 + 0.45 * cos(k * 3 + p.x * 0.6 + vec3(4, 2.2, 1));
        light += hue * hue * 0.7 / (1 + pow(abs(p.y - y) * 260, 1.5));
    }
    color = vec4(1 - exp(-light), 1);
}
